import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { denying, RUN_SCRIPT, SCRIPT, SETTINGS, withHook } from "../../src/analysis/checks/examples.ts";
import { CLI, scratch } from "../support/scratch.ts";

/** Each repository also has this fault, to show that the other files are still checked. */
const CONTROL = { ".mcp.json": "{,}" };
const BINARY = Buffer.from([0x89, 0x50, 0, 0xff, 0xfe, 0, 1]);

function check(repo, ...args) {
  const { stdout, stderr } = repo.cerrojo(["check", "--json", ...args], { timeout: 60_000 });
  expect(stderr).toBe("");
  const report = JSON.parse(stdout);
  expect(report.findings.map(({ code }) => code)).toContain("mcp-server-broken");
  return report;
}

test.each([
  ["broken JSON", SETTINGS, '{ "permissions": '],
  ["JSON nested past the limit", SETTINGS, "[".repeat(100_000)],
  ["settings in UTF-16", SETTINGS, Buffer.from("\uFEFF{}", "utf16le")],
  ["binary settings", SETTINGS, BINARY],
  ["settings past the size limit", SETTINGS, " ".repeat(17 * 1024 * 1024)],
  ["settings that are a looping link", SETTINGS, { link: "settings.json" }],
  ["broken YAML", ".claude/rules/a.md", '---\npaths:\n  - "a\n - [\n---\nText.\n'],
  ["a glob past the limit", ".claude/rules/a.md", `---\npaths: "${"{a,b}".repeat(40)}"\n---\nText.\n`],
  ["a looping link", "CLAUDE.md", { link: "CLAUDE.md" }],
  ["binary instructions", "CLAUDE.md", BINARY],
  ["instructions past the size limit", "CLAUDE.md", "a\n".repeat(9 * 1024 * 1024)],
])("%s gives a finding in that file", (_name, file, content) => {
  const repo = scratch();
  repo.write({ ...CONTROL, [file]: content });
  expect(check(repo).findings.map((finding) => finding.file)).toContain(file);
});

test("an import cycle ends, and is mentioned", () => {
  const { findings } = check(scratch({ ...CONTROL, "CLAUDE.md": "@a.md\n", "a.md": "@b.md\n", "b.md": "@a.md\n" }));
  expect(findings.map(({ file }) => file)).toContain("b.md");
});

test("a file that may not be read gives a finding", () => {
  const repo = scratch({ ...CONTROL, ...denying("WebFetch") });
  fs.chmodSync(repo.at(SETTINGS), 0);
  // Root reads any file, unless it gives that up.
  const asUser = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  const [program, ...args] = [...asUser, process.execPath, CLI, "check", "--json"];
  const { findings } = JSON.parse(spawnSync(program, args, { cwd: repo.root, env: repo.env }).stdout);
  expect(findings.map(({ code }) => code)).toContain("mcp-server-broken");
  expect(findings.find(({ file }) => file === SETTINGS).message).toContain("cannot be read");
});

test("values of any type, and very long lines, crash no check", () => {
  const long = (piece) => piece.repeat(20_000);
  const hooks = {
    Stop: [null, { hooks: [7] }],
    constructor: [],
    PostToolUse: [{ matcher: long("A("), hooks: [{ type: "command", command: long("$(") }] }],
  };
  const permissions = {
    deny: [null, "", "(", `Bash(${long("a ")})`, `Read(${long("{a,")})`],
    allow: [`Bash(${long("* ")}|)`],
  };
  const settings = JSON.stringify({ hooks, permissions, env: [], enabledPlugins: 3, statusLine: null, sandbox: "on" });
  check(scratch({ ...CONTROL, [SETTINGS]: settings }));
  check(scratch({ ...CONTROL, ...withHook(RUN_SCRIPT, { files: { [SCRIPT]: long(" \n") + long("exit 1;") } }) }));
});

test("outside git, and in a shallow clone, it says what it cannot know", () => {
  expect(check(scratch(CONTROL, { git: false })).limits).toEqual([expect.stringContaining("not a git repository")]);
  const repo = scratch([{ "a.txt": "" }, CONTROL]);
  expect(check(repo).limits).toEqual([]);
  repo.git("clone", "-q", "--depth=1", `file://${repo.root}`, "../shallow");
  expect(check(repo, "../shallow").limits).toEqual([expect.stringContaining("shallow clone")]);
});

test("a damaged git folder is said, and the files are still checked", () => {
  const repo = scratch(CONTROL);
  repo.write({ ".git/config": "[broken" });
  expect(check(repo).limits).toEqual([expect.stringContaining("Git gave no answer")]);
});

test("whatever git's configuration says, nothing of the repository's runs and nothing is written", () => {
  const repo = scratch([
    {
      ...CONTROL,
      "CLAUDE.md": "Read `src/old.ts` and `src/never.ts`.\n",
      "src/old.ts": "one\n",
      ".gitattributes": "* filter=x diff=x\n",
    },
    { "src/old.ts": null, "src/new.ts": "one\n", ...withHook("./trap.sh") },
  ]);
  const trap = { executable: `#!/bin/sh\ntouch '${repo.at("sprung")}'\ncat\n` };
  repo.write({ "trap.sh": trap, ".git/hooks/post-index-change": trap, "src/new.ts": "two\n" });
  const programs =
    "core.fsmonitor core.pager pager.log filter.x.clean filter.x.smudge filter.x.process diff.x.textconv diff.x.command diff.external gpg.program";
  for (const key of programs.split(" ")) repo.git("config", key, repo.at("trap.sh"));
  repo.git("config", "log.showSignature", "true");
  const snapshot = () =>
    fs
      .readdirSync(repo.top, { recursive: true })
      .map((name) => `${name} ${fs.lstatSync(path.join(repo.top, name)).mtimeMs}`);
  const before = snapshot();
  expect(
    check(repo)
      .findings.map(({ fix }) => fix)
      .join(),
  ).toContain("src/new.ts");
  expect(snapshot()).toEqual(before);
  repo.git("status");
  expect(fs.existsSync(repo.at("sprung"))).toBe(true);
});
