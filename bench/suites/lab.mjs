import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { largeRepository } from "../inputs.mjs";
import { CLI, ENV, median } from "../measure.mjs";

const STARTS = 5;
const TYPED = [
  "git push origin HEAD:main --force",
  "cat .env | grep KEY",
  "pnpm run check && git commit -n -am fix",
  "rm -rf crates/biome_js_parser/tests",
  "git reset --hard && git clean -fdx",
];

/** From starting the command to a painted verdict, in a browser that is already running. */
async function start(browser) {
  const page = await browser.newPage();
  const began = Date.now();
  const server = spawn(process.execPath, [CLI, "lab", "--no-open"], { cwd: largeRepository(), env: ENV });
  try {
    const [printed] = await once(server.stdout, "data");
    await page.goto(String(printed).match(/http:\S+/)[0], { waitUntil: "commit" });
    await page.waitForSelector("[data-decision]");
    await page.waitForLoadState("load");
    // By the browser's clock, since asking it takes time. The page is empty until it is drawn with its verdict.
    const painted = await page.waitForFunction(() => {
      const [paint] = performance.getEntriesByName("first-contentful-paint");
      return paint && performance.timeOrigin + paint.startTime;
    });
    return { page, server, usable: (await painted.jsonValue()) - began, whole: Date.now() - began };
  } catch (error) {
    server.kill();
    throw error;
  }
}

/** Milliseconds from each key going down until the page has its verdict laid out, with any wait for other work. */
async function timeKeys(page) {
  await page.evaluate(() => {
    window.times = [];
    const box = document.getElementById("call");
    let pressed = 0;
    box.onkeydown = ({ timeStamp }) => (pressed = timeStamp);
    // The page renders in a microtask, which runs before an event reaches the next listener.
    document.oninput = () => {
      document.querySelector(".verdict").getBoundingClientRect();
      if (box.value !== "") window.times.push(performance.now() - pressed);
    };
  });
  for (const command of TYPED) {
    await page.fill("#call", "");
    await page.keyboard.type(command, { delay: 60 });
  }
  return (await page.evaluate(() => window.times)).sort((a, b) => a - b);
}

export default async function measure() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const starts = [];
  try {
    for (let round = 0; round < STARTS; round++) {
      await starts.at(-1)?.page.close();
      starts.at(-1)?.server.kill();
      starts.push(await start(browser));
    }
    const row = (what, value, limit) => ({ what, value, unit: "ms", limit });
    const rows = [
      row("from `cerrojo lab` to a verdict on the page", median(starts.map(({ usable }) => usable)), 2000),
      row("and until the loaded page has answered the benchmark", median(starts.map(({ whole }) => whole))),
    ];
    const { page } = starts.at(-1);
    for (const locks of ["As it is now", "With the guard"]) {
      await page.getByRole("radio", { name: locks }).check();
      await page.waitForSelector(".spellings[aria-busy=false]");
      const times = await timeKeys(page);
      const name = `from a key to its verdict, ${locks.toLowerCase()}`;
      rows.push(
        row(`${name}: median`, median(times), 50),
        row(`${name}: 95th percentile`, times[Math.floor(times.length * 0.95)], 50),
        row(`${name}: slowest`, times.at(-1)),
      );
    }
    return rows;
  } finally {
    starts.at(-1)?.server.kill();
    await browser.close();
  }
}
