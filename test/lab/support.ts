import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CLI } from "../support/scratch.ts";

/** Starts the built `cerrojo lab`, which ends with the test. */
export async function serve(repo, args = ["--no-open"], env = {}) {
  const child = spawn(process.execPath, [CLI, "lab", ...args], { cwd: repo.root, env: { ...repo.env, ...env } });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (text) => (output += text));
  await once(child.stdout, "data");
  await expect.poll(() => output, { timeout: 60_000 }).toContain("http://");
  return { address: output.match(/http:\S+/)[0], output: () => output };
}

export function exported(repo, ...args) {
  const file = `${repo.top}/lab.html`;
  const { status, stderr } = repo.cerrojo(["lab", "--export", file, ...args]);
  expect(status, stderr).toBe(0);
  return { url: pathToFileURL(file).href, html: repo.read(file) };
}

export const dataIn = (html, id) => JSON.parse(html.match(new RegExp(`id="${id}">(.*)</script>`))[1]);

export const launchBrowser = () =>
  chromium.launch({ executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim() });

/** The test fails if the page logs a problem, opens a dialog, or asks for anything but itself and its server. */
export async function visit(browser, url, options = {}) {
  const context = await browser.newContext({ reducedMotion: "reduce", offline: url.startsWith("file:"), ...options });
  const page = await context.newPage();
  const problems = [];
  const isOwn = (asked) => asked.startsWith(url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`);
  page.setDefaultTimeout(90_000);
  page.on("console", (message) => /error|warning/.test(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => isOwn(request.url()) || problems.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Types each `[kind, text]` into the call box, and reads the verdict off the page. */
export const verdictsOn = (page, calls) =>
  page.evaluate(async (all) => {
    const enter = async (field, value, event) => {
      if (field.value === value) return;
      field.value = value;
      field.dispatchEvent(new Event(event, { bubbles: true }));
      await new Promise((rendered) => scheduler.postTask(rendered));
    };
    const verdicts = [];
    for (const [kind, text] of all) {
      await enter(document.querySelector(".line select"), kind, "change");
      await enter(document.getElementById("call"), text, "input");
      const { decision, certain } = document.querySelector(".verdict").dataset;
      verdicts.push({ decision, certain: certain === "true" });
    }
    return verdicts;
  }, calls);
