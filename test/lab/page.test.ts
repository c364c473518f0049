import fs from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bash, claudeTranscript, HOUR } from "../review/support.ts";
import { policyWith } from "../support/guard.ts";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { dataIn, exported, launchBrowser, serve, verdictsOn, visit } from "./support.ts";

const POLICY = policyWith({ "no-force-push": 'deny = [{ effect = "push", force = true }]' }, 'agents = ["claude"]');
const VIEWS = ["Try a call", "Build the locks", "See the context", "Findings"];

const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 20 });
const textOf = (page, selector) => eventually(() => page.locator(selector).first().innerText());
const settled = (page) => page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
const rung = (page, name) => page.locator(`[data-rung=${name}]`);

async function open(page, title) {
  await page.getByRole("link", { name: title }).click();
  await page.locator("nav [aria-current]", { hasText: title }).waitFor();
}

async function expectAccessible(page) {
  await settled(page);
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return fs.readFileSync(await download.path(), "utf8");
}

describe.runIf(hasProgram("chromium"))("in a browser", () => {
  let [browser, example] = [];
  beforeAll(async () => {
    browser = await launchBrowser();
    example = exported(scratch({}, { git: false })).url;
  });
  afterAll(() => browser?.close());

  test("try a call: the ladder follows the typing, and an escaping spelling loads with a click", async () => {
    const page = await visit(browser, example);
    await page.getByLabel("Shell command").fill("git push --force origin main");
    await textOf(page, ".verdict h2").toBe("Refused");
    expect(await rung(page, "permission").innerText()).toMatch(/stops it[\s\S]*\.claude\/settings\.json:10/);

    await page.locator(".spellings .runs").getByRole("button", { name: "npm run release" }).click();
    await textOf(page, ".verdict h2").toBe("Gets through");
    expect(await page.getByLabel("Shell command").inputValue()).toBe("npm run release");
    expect(await page.locator(".effects").innerText()).toMatch(/force-push release[\s\S]*scripts\/release\.sh:3/);
    expect(await rung(page, "instruction").innerText()).toContain("CLAUDE.md:5");

    await page.getByRole("button", { name: "Try it with the guard" }).click();
    await textOf(page, "[data-rung=guard]").toMatch(/stops it[\s\S]*no-force-push[\s\S]*cerrojo\.toml:\d+/);
    await textOf(page, ".score").toContain("None escapes");

    await page.getByRole("radio", { name: "As it is now" }).check();
    await page.getByRole("button", { name: "git reset --hard" }).first().click();
    await textOf(page, ".spellings option:checked").toBe("Never discard uncommitted work. (draft)");
    await textOf(page, ".spellings .runs").toContain("git restore .");
    await page.getByLabel("Kind of call").selectOption("read");
    await textOf(page, ".verdict").toMatch(/Refused[\s\S]*Read\(\.env\)/);
    await page.getByLabel("Kind of call").selectOption("shell");
    await page.getByLabel("Shell command").fill("make");
    await textOf(page, ".verdict h2").toBe("Asks by default");
    await page.getByLabel("Mode").selectOption("bypassPermissions");
    await textOf(page, ".verdict h2").toBe("Runs");
    await page.getByLabel("Agent", { exact: true }).selectOption("codex");
    await textOf(page, ".verdict").toContain("Codex");
  });

  test("it can't tell where a hook would have to run, or the snapshot lacks a file", async () => {
    const page = await visit(browser, example);
    await page.getByRole("button", { name: "npm publish" }).click();
    await textOf(page, ".verdict").toMatch(/Can't tell[\s\S]*hook of the team's would have to run/);
    await page.getByLabel("Suppose that the team's own hooks").check();
    await textOf(page, ".verdict h2").toBe("Runs");
    await page.getByRole("radio", { name: "With the guard" }).check();
    await page.getByLabel("Shell command").fill("node src/api/orders.js");
    await textOf(page, ".verdict").toMatch(/Can't tell[\s\S]*does not hold the text of src\/api\/orders\.js/);
  });

  test("an agent can be added to the draft, and the folder that this makes is no gap in the snapshot", async () => {
    const page = await visit(browser, exported(scratch({ "cerrojo.toml": POLICY }), "--agent", "codex").url);
    await page.getByRole("radio", { name: "With the guard" }).check();
    await page.getByRole("button", { name: "Add it to the draft" }).click();
    await textOf(page, "[data-rung=guard]").toMatch(/stops it[\s\S]*no-force-push/);
    expect(await page.locator("main").innerText()).not.toContain("The snapshot does not hold");
  });

  test("no rule holds where the snapshot may not have the settings", async () => {
    const settings = JSON.stringify({ permissions: { deny: ["Read(.claude/**)"] } });
    const repo = scratch({ "cerrojo.toml": POLICY, ".claude/settings.json": settings });
    const page = await visit(browser, exported(repo).url);
    expect(await verdictsOn(page, [["shell", "ls"]])).toMatchObject([{ certain: false }]);
    await textOf(page, ".spellings").toContain("does not hold the text of .claude/settings.json");
  });

  test("build the locks: rules, errors in place, the comparison, drills, and the files that sync writes", async () => {
    const settings = JSON.stringify({ permissions: { allow: ["Bash"], deny: ["Bash(git push -f *)"] } }, null, 2);
    const repo = scratch({ "cerrojo.toml": POLICY, ".claude/settings.json": settings, "CLAUDE.md": "Be brief.\n" });
    const { address } = await serve(repo);
    const page = await visit(browser, `${address}#locks`, { permissions: ["clipboard-read", "clipboard-write"] });
    const editor = page.getByRole("textbox", { name: "The policy" });
    const row = (id) => eventually(() => page.locator(`[data-rule=${id}] .outcome`).allInnerTexts());
    const cells = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
    await row("no-force-push").toEqual(cells(/^Leaks\s+[1-9]/, /^Leaks\s+0 of/, /^Leaks\s+[1-9]/, /^Holds/));

    await editor.fill(POLICY.replace('"push"', '"psuh"'));
    await textOf(page, ".lines .wrong").toContain("psuh");
    await textOf(page, "#policy-errors").toMatch(/Line 6[\s\S]*push/);
    await page.getByRole("button", { name: "Download the policy" }).click();
    await textOf(page, ".saving-note").toContain("Line 6 has an error");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Start again" }).click();

    const stock = page.getByRole("checkbox", { name: "Never skip git's hooks" });
    await stock.press("Space");
    await eventually(() => page.locator("[data-rule]").count()).toBe(2);
    await stock.uncheck();
    await eventually(() => page.locator("[data-rule]").count()).toBe(1);
    expect((await editor.inputValue()).trim()).toBe(POLICY.trim());

    const drilled = (pattern) => row("no-force-push").toEqual(cells(/./, /./, /./, /^Holds/, pattern));
    await page.getByLabel("a hook times out").check();
    await drilled(/^Blocks too much/);
    await page.getByLabel("the hook has no onFailure").check();
    await drilled(/^Opens/);
    await expectAccessible(page);

    await page.getByRole("button", { name: "Copy the policy" }).click();
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toContain("no-force-push");
    repo.write({ "../locks.patch": await downloaded(page, "Download the diff") });
    repo.git("apply", "--index", "../locks.patch");
    expect(repo.read(".claude/settings.json")).toContain(".cerrojo/guard.sh");
    const patched = repo.git("write-tree").trim();
    const policy = repo.read("cerrojo.toml");
    repo.git("reset", "--hard");
    repo.write({ "cerrojo.toml": policy });
    expect(repo.cerrojo(["sync"]).status).toBe(0);
    repo.git("add", "-A", "--", ".", ":!.cerrojo");
    expect(repo.git("diff", "--cached", patched)).toBe("");

    await page.locator(".opened a").click();
    await textOf(page, ".verdict h2").toBe("Gets through");
    expect(await page.getByRole("button", { name: "2 drills on" }).count()).toBe(1);
  });

  test("served: the disk settles a call, and the draft is kept, undone and saved with its secrets", async () => {
    const saved = `${POLICY}instead = "Run API_TOKEN=abcd1234efgh5678 npm test"\n`.replaceAll("\n", "\r\n");
    const repo = scratch({ "cerrojo.toml": saved, "a.js": 'require("child_process").execSync("git push -f");\n' });
    const { address } = await serve(repo);
    const page = await visit(browser, address);
    await page.getByRole("radio", { name: "With the guard" }).check();
    await page.getByLabel("Shell command").fill("node a.js");
    await textOf(page, ".verdict h2").toBe("Refused");
    await page.getByLabel("Kind of call").selectOption("read");
    await page.getByLabel("File to read").fill("a.js");
    await page.getByLabel("Kind of call").selectOption("edit");
    expect(await page.getByLabel("File to edit").inputValue()).toBe("a.js");

    await open(page, "See the context");
    await page.getByRole("button", { name: "a.js" }).click();
    await open(page, "Build the locks");
    await page.getByText("Add a rule of your own").click();
    await page.getByRole("button", { name: "Text in an edit" }).click();
    await page.getByLabel("a hook times out").check();
    await page.reload();
    const other = await page.context().newPage();
    await other.goto(`${address}#context`);
    await other.getByRole("button", { name: "Forget 1 read" }).waitFor();
    await other.close();
    const draft = () => eventually(() => page.getByRole("textbox", { name: "The policy" }).inputValue());
    await draft().toContain("no-debugger");
    expect(await page.getByLabel("a hook times out").isChecked()).toBe(true);
    await page.getByLabel("a hook times out").uncheck();
    await page.getByRole("button", { name: "Start again" }).click();
    await draft().not.toContain("no-debugger");
    expect(await downloaded(page, "Download the policy")).toBe(saved);
    await page.getByRole("button", { name: "Undo" }).click();
    await draft().toMatch(/\[secret\][\s\S]*no-debugger/);
    expect((await downloaded(page, "Download the policy")).startsWith(saved)).toBe(true);

    await open(page, "Try a call");
    await page.getByLabel("Text to put in").fill("debugger;");
    await textOf(page, ".verdict").toMatch(/^Refused[\s\S]*no-debugger/);

    const restarted = await visit(browser, `${(await serve(repo)).address}#locks`);
    await eventually(() => restarted.getByRole("textbox", { name: "The policy" }).inputValue()).toContain(
      "no-debugger",
    );
    expect(await restarted.getByText("has changed since this draft began").count()).toBe(0);
    expect((await downloaded(restarted, "Download the policy")).startsWith(saved)).toBe(true);

    const { url, html } = exported(repo);
    expect(dataIn(html, "draft")).toBeNull();
    const offline = await visit(browser, `${url}#locks`);
    await offline.getByRole("button", { name: "Download the policy" }).click();
    await textOf(offline, ".saving-note").toContain("in place of a value");
  });

  test("a saved policy with an error is said to have it", async () => {
    const page = await visit(browser, exported(scratch({ "cerrojo.toml": POLICY.replace('"push"', '"psuh"') })).url);
    await textOf(page, ".notice").toMatch(/The saved policy has an error. cerrojo.toml:6: .*psuh/);
    expect(await page.locator("main").innerText()).not.toContain("No rule forbids");
  });

  test("review: by day and by rule, down to a call that loads, and never in an export", async () => {
    const repo = scratch({ "cerrojo.toml": 'version = 1\nuse = ["git", "releases"]\n', "src/a.js": "" });
    const later = Date.now() + HOUR;
    claudeTranscript(repo, [bash("ls"), bash("git push -f origin '<img>-recorded'")], {
      time: later,
      cwd: repo.at("src"),
    });
    claudeTranscript(repo, [bash("git commit -n -m a"), bash("git push -f origin b")], { time: later + 48 * HOUR });
    const page = await visit(browser, `${(await serve(repo)).address}#review`);
    const calls = () => eventually(() => page.locator(".calls a").allInnerTexts());
    await calls().toHaveLength(3);
    await page.getByRole("button", { name: /force-push.*2 breaks, 2 interruptions/s }).press("Enter");
    await calls().toHaveLength(2);
    await page.locator(".periods button").first().press("Enter");
    await calls().toEqual(["git push -f origin '<img>-recorded'"]);
    await page.setViewportSize({ width: 320, height: 700 });
    await expectAccessible(page);
    await page.locator(".calls a").press("Enter");
    await eventually(() => page.getByLabel("Shell command").inputValue()).toBe(
      "cd src && git push -f origin '<img>-recorded'",
    );
    await page.goBack();
    await calls().toHaveLength(1);

    const { html, url } = exported(repo, "--machine", "--untracked");
    expect(html.includes("-recorded'")).toBe(false);
    const offline = await visit(browser, `${url}#review`);
    expect(await offline.locator("nav").innerText()).not.toContain("Review");
  });

  test("see the context: by size, after a read, after compaction, and for a subagent", async () => {
    const page = await visit(browser, `${example}#context`);
    const widthOf = async (name) => (await page.locator(`.blocks [title^="${name}"]`).first().boundingBox()).width;
    expect(await widthOf("CLAUDE.md")).toBeGreaterThan(await widthOf("AGENTS.md"));
    await textOf(page, "[data-arrival=skipped]").toMatch(/AGENTS\.md/);

    await page.getByRole("button", { name: "api", exact: true }).click();
    await page.getByRole("button", { name: "orders.js +1 rule" }).click();
    await textOf(page, "[data-arrival=read]").toContain(".claude/rules/api.md");
    await page.getByRole("button", { name: "Read one that brings src/billing/CLAUDE.md" }).click();
    await textOf(page, "[data-arrival=read]").toContain("src/billing/CLAUDE.md");

    await page.getByLabel("Compact the conversation").check();
    await page.getByRole("button", { name: "Read five others first" }).click();
    await textOf(page, "[data-arrival=gone]").toMatch(/billing\/CLAUDE\.md[\s\S]*api\.md/);
    await page.getByLabel("Sort by size").uncheck();
    await textOf(page, "[data-arrival=gone]").toMatch(/api\.md[\s\S]*billing\/CLAUDE\.md/);

    await page.getByLabel("Find a file").fill("WEB basket");
    await textOf(page, ".tree ul").toBe("src/web/basket.js");
    await page.getByLabel("Subagent").selectOption("reviewer");
    await textOf(page, ".picture [aria-pressed=true]").toContain("subagent reviewer");
    await textOf(page, ".tools").toMatch(/^Read\s+no Edit\s+no Write\s+no Bash/);
    await expectAccessible(page);
    await page.getByRole("button", { name: /^Codex/ }).click();
    await textOf(page, "[data-arrival=start]").toContain("AGENTS.md");
    expect(await page.getByLabel("Compact the conversation").count()).toBe(0);
    expect(await page.locator(".picture").innerText()).not.toContain("subagent reviewer");
  });

  test("findings: those of check, each beside its line", async () => {
    const repo = scratch({
      "CLAUDE.md": "# Rules\n\nSee [the guide](docs/gone.md).\n",
      "AGENTS.md": "Use pnpm, and keep each commit small.\n",
    });
    const page = await visit(browser, `${(await serve(repo, ["--no-open", "--agent", "gemini"])).address}#findings`);
    const { findings } = JSON.parse(repo.cerrojo(["check", "--json"]).stdout);
    const codes = findings.filter(({ severity }) => severity !== "info").map(({ code }) => code);
    expect(codes).toContain("broken-link");
    await eventually(async () => (await page.locator(".kind code").allInnerTexts()).sort()).toEqual(codes.sort());
    const source = page.locator(".found > li", { hasText: "broken-link" }).locator(".source .at");
    expect([await source.getAttribute("data-line"), await source.innerText()]).toEqual([
      "3",
      "See [the guide](docs/gone.md).",
    ]);
    await page.getByLabel("Check", { exact: true }).selectOption("broken-link");
    await eventually(() => page.locator(".kind code").allInnerTexts()).toEqual(["broken-link"]);
    await open(page, "Try a call");
    await textOf(page, ".verdict").toContain("Gemini CLI");
  });

  test("markup in a rule, a file name or a command stays text", async () => {
    const markup = "</script><!--<script><img src=x onerror=alert(1)>";
    const name = "<img src=x onerror=alert(2)>";
    const repo = scratch(
      {
        "cerrojo.toml": POLICY.replace("Never do that.", markup),
        "CLAUDE.md": `${markup} $& \u2028\n\n[a](docs/gone.md) ${markup}\n`,
        [`${name}.js`]: "",
      },
      { name },
    );
    const page = await visit(browser, exported(repo).url);
    await page.getByLabel("Shell command").fill(`git push -f; touch '${name}'`);
    const expected = [markup, markup, `${name}.js`, markup];
    for (const [index, title] of VIEWS.entries()) {
      await open(page, title);
      await textOf(page, "main").toContain(expected[index]);
      await settled(page);
      expect(await page.locator("img, #lab script").count()).toBe(0);
    }
    expect(await page.locator("h1").innerText()).toContain(name);
  });

  test("the keyboard alone reaches each view and works it", async () => {
    const page = await visit(browser, example);
    async function tabTo(target, key = "Tab") {
      const wanted = await target.elementHandle();
      for (let presses = 0; !(await wanted.evaluate((element) => element === document.activeElement)); presses++) {
        expect(presses).toBeLessThan(60);
        await page.keyboard.press(key);
      }
    }
    async function enter(target, key) {
      await tabTo(target, key);
      expect(await target.evaluate((element) => getComputedStyle(element).outlineStyle)).toBe("solid");
      await page.keyboard.press("Enter");
    }
    const link = (name) => page.getByRole("link", { name });
    await enter(page.locator(".spellings").getByRole("button", { name: "npm run release" }));
    await textOf(page, ".effects").toContain("scripts/release.sh");
    await tabTo(page.getByRole("radio", { name: "As it is now" }), "Shift+Tab");
    await page.keyboard.press("ArrowLeft");
    await textOf(page, ".verdict h2").toBe("Refused");

    await enter(link("See the context"), "Shift+Tab");
    await enter(page.getByRole("button", { name: "Read one that brings .claude/rules/api.md" }));
    await textOf(page, "[data-arrival=read]").toContain("api.md");
    // That button is gone now.
    expect(await page.evaluate(() => !!document.activeElement.closest(".loaded"))).toBe(true);
    await enter(link("Findings"), "Shift+Tab");
    await enter(page.locator(".found summary").first());
    expect(await page.locator(".found details[open]").count()).toBe(1);
    await enter(link("Build the locks"), "Shift+Tab");
    await textOf(page, "main h2").toContain("Choose the rules");
  });

  test("each view is accessible in light, in dark and at phone width, offline from an export", async () => {
    const page = await visit(browser, example);
    for (const title of VIEWS) {
      await open(page, title);
      if (title === "Build the locks") {
        await page.getByRole("textbox").fill(POLICY);
        await eventually(() => page.locator("[data-rule]").count()).toBe(1);
      }
      const papers = new Set();
      for (const [colorScheme, width] of [
        ["dark", 320],
        ["light", 1280],
      ]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        await expectAccessible(page);
        expect(await page.locator(".top nav").evaluate((nav) => nav.scrollWidth - nav.clientWidth)).toBe(0);
        papers.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
      }
      expect(papers.size).toBe(2);
    }
  });

  test("each kind of verdict is accessible in light and in dark, and has its own word and shape", async () => {
    const page = await visit(browser, example);
    const looks = [];
    for (const command of ["git push -f", "git push --force x", "make", "npm publish", "ls"]) {
      await verdictsOn(page, [["shell", command]]);
      looks.push(await page.locator(".verdict h2").innerText(), await page.locator(".verdict path").getAttribute("d"));
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        await expectAccessible(page);
      }
    }
    expect(new Set(looks).size).toBe(10);
  });
});
