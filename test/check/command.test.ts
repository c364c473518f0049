import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import {
  allowing,
  denying,
  RUN_SCRIPT,
  SCRIPT,
  SETTINGS,
  withHook,
  withScript,
} from "../../src/analysis/checks/examples.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { settingsIgnored } from "../../src/knowledge/agents/claude/checks/settings/settings-ignored.ts";
import { scratch } from "../support/scratch.ts";

const json = (repo, ...args) => JSON.parse(repo.cerrojo(["check", "--json", ...args]).stdout);
const places = ({ findings }) =>
  findings.filter(({ severity }) => severity !== "info").map(({ code, file, line }) => `${file}:${line} ${code}`);
const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

test("prints a finding, and fails on errors only", () => {
  const failing = scratch(denying("Write(migrations/**)")).cerrojo(["check"]);
  expect(failing.stdout).toContain(
    [
      ".claude/settings.json:4  error  write-rule-ignored",
      "  Write(migrations/**) denies nothing: Claude Code takes paths only from Edit rules.",
      "  Fix: replace it with `Edit(migrations/**)`.",
    ].join("\n"),
  );
  expect(failing.status).toBe(1);
  expect(scratch(allowing("Write(src/**)")).cerrojo(["check"]).status).toBe(0);
});

test("folds one cause for people, and keeps each place for programs", () => {
  const repo = scratch(allowing("Write(a/**)", "Write(b/**)", "Write(c/**)"));
  expect(repo.cerrojo(["check"]).stdout).toMatch(/Likewise: lines 5, 6\.\n\n0 errors, 1 warning\./);
  expect(places(json(repo))).toEqual([4, 5, 6].map((line) => `${SETTINGS}:${line} write-rule-ignored`));
});

test("names a second fault on the same line, and says that it has not tried the locks that it counts", () => {
  const code = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`src/part${at}.ts`, `part ${at}`]));
  const repo = scratch([
    { ...code, "CLAUDE.md": "Read `src/part0.ts` and `src/part1.ts`.\n\nNever run `git stash`.\n" },
    { "src/part0.ts": null, "src/part1.ts": null },
  ]);
  const text = repo.cerrojo(["check"]).stdout.replace(/\s+/g, " ");
  expect(text).toMatch(/src\/part0\.ts was deleted .* CLAUDE\.md:1: src\/part1\.ts was deleted .* 1 warning\./);
  expect(text).toContain("0 locked, up to 1 lockable");
});

test("shows suggestions only when asked", () => {
  const repo = scratch(withScript("exit 2"));
  expect(repo.cerrojo(["check"]).stdout).not.toContain("hook-fails-open");
  expect(repo.cerrojo(["check", "--all"]).stdout).toContain("info  hook-fails-open");
});

test("explains a code, and suggests one for a slip", () => {
  const repo = scratch();
  expect(repo.cerrojo(["check", "--explain", "hook-exit-1"]).stdout).toContain("Only status 2 blocks.");
  expect(repo.cerrojo(["check", "--explain", "hook-exit1"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean hook-exit-1?"),
  });
});

test("keeps the other findings when a check crashes", () => {
  const repo = scratch({ [SETTINGS]: "{" });
  const crashing = { code: "crashing", find: () => JSON.parse("{") };
  const run = runChecks(openProject(repo.host(), repo.root), [crashing, settingsIgnored]);
  expect(run.failures.map(({ code }) => code)).toEqual(["crashing"]);
  expect(run.findings.map(({ code }) => code)).toEqual(["settings-ignored"]);
});

test("--agent does not depend on the names in a finding's text", () => {
  const repo = scratch(denying("Write(Cursor docs/**)"));
  expect(places(json(repo, "--agent", "claude"))).toEqual([`${SETTINGS}:4 write-rule-ignored`]);
  expect(places(json(repo, "--agent", "cursor"))).toEqual([]);
});

test("--agent leaves out what only another agent meets", () => {
  const repo = scratch({ ...denying("Write(a)"), "AGENTS.md": "See [the guide](docs/gone.md).\n", "docs/here.md": "" });
  expect(places(json(repo, "--agent", "claude"))).toHaveLength(2);
  expect(places(json(repo, "--agent", "codex"))).toEqual(["AGENTS.md:1 broken-link"]);
});

test("a folder that fails does not stop the others", () => {
  const [broken, clean] = [scratch(denying("Write(a)")), scratch(denying("Edit(a)"))];
  const { stdout, stderr, status } = clean.cerrojo(["check", "nowhere", ".", broken.root]);
  expect(stderr).toContain("There is no folder nowhere.");
  expect(stdout).toMatch(/nowhere +- +- +not checked\n\S+ +1 +0 +write-rule-ignored\n\. +0 +0\n$/);
  expect(status).toBe(2);
});

describe("a subfolder", () => {
  test("shows only its own findings, with paths from there", () => {
    const repo = scratch({ ...denying("Write(a)"), "web/CLAUDE.md": "@docs/gone.md\n", "web/docs/here.md": "" });
    expect(json(repo, "web").findings.map(({ file }) => file)).toEqual(["CLAUDE.md"]);
  });

  test("with settings of its own is a project, with its part of git's answers", () => {
    const files = {
      ...withHook("node dist/a.js && node tools/b.js"),
      ".gitignore": "dist\n",
      "CLAUDE.md": "Read `lib/old.js` first.\n",
    };
    const repo = scratch([
      below("shop", { ...files, "lib/old.js": "one\n" }),
      below("shop", { "lib/old.js": null, "lib/new.js": "one\n" }),
    ]);
    const findings = json(repo, "shop").findings.filter(({ severity }) => severity !== "info");
    expect(findings.map(({ message }) => message)).toEqual(
      expect.arrayContaining([expect.stringContaining("tools/b.js does not exist")]),
    );
    expect(findings.map(({ fix }) => fix).join()).toContain("`lib/new.js`");
    expect(findings).toHaveLength(2);
  });
});

describe("ignoring", () => {
  const refusal = (comment) => withScript(`echo Blocked >&2\n${comment}`);

  test.each([
    ["exit 1 # cerrojo-ignore hook-exit-1", 0],
    ["# cerrojo-ignore other, hook-exit-1\r\n\r\nexit 1", 0],
    ["exit 1\n# cerrojo-ignore-file hook-exit-1", 0],
    ["exit 1 # cerrojo-ignore other", 1],
    ["# cerrojo-ignore hook-exit-1\ntrue\nexit 1", 1],
  ])("by comment: %j", (comment, left) => {
    const repo = scratch(refusal(comment));
    const { findings, ignored } = runChecks(openProject(repo.host(), repo.root));
    expect([findings.filter(({ code }) => code === "hook-exit-1").length, ignored]).toEqual([left, 1 - left]);
  });

  test("by policy, for the paths that it names", () => {
    const policy = 'version = 1\n[check]\nignore = [{ code = "write-rule-ignored", paths = ["*.local.json"] }]\n';
    const repo = scratch({ ...denying("Write(a)"), "cerrojo.toml": policy });
    repo.write({ ".claude/settings.local.json": repo.read(SETTINGS) });
    expect(places(json(repo)).filter((place) => place.endsWith("write-rule-ignored"))).toEqual([
      `${SETTINGS}:4 write-rule-ignored`,
    ]);
  });

  test("by baseline, when lines move, until something new comes", () => {
    const repo = scratch(denying("Write(a)"));
    expect(repo.cerrojo(["check", "--baseline", "known.json"]).stderr).toContain("Add --update-baseline");
    expect(repo.cerrojo(["check", "--baseline", "known.json", "--update-baseline"]).status).toBe(0);
    repo.write(denying("WebFetch", "Write(a)", "Write(b)"));
    expect(places(json(repo, "--baseline", "known.json"))).toEqual([`${SETTINGS}:6 write-rule-ignored`]);
  });

  test("a file that is no baseline of this version is refused, and kept", () => {
    const repo = scratch({ "package.json": "{}", "next.json": '{ "version": 2, "findings": [] }' });
    expect(repo.cerrojo(["check", "--baseline", "package.json", "--update-baseline"]).stderr).toContain(
      "is not a baseline",
    );
    expect(repo.read("package.json")).toBe("{}");
    expect(repo.cerrojo(["check", "--baseline", "next.json"]).stderr).toContain("version 2");
  });
});

test("--machine adds the user's settings and the installed client, without starting it", () => {
  const repo = scratch(
    withHook(RUN_SCRIPT, { handler: { if: "Bash(git *)" }, files: { [SCRIPT]: { executable: "#!/bin/sh\n" } } }),
  );
  repo.write({
    "~/.claude/settings.json": "{,}",
    "~/claude/versions/2.1.20": { executable: `#!/bin/sh\ntouch ${repo.at("started")}\n` },
    "~/bin/claude": { link: "../claude/versions/2.1.20" },
  });
  expect(places(json(repo))).toEqual([]);
  const env = { PATH: `${repo.at("~/bin")}:/usr/bin:/bin` };
  const { stdout } = repo.cerrojo(["check", "--machine", "--managed-dir", repo.managedDir], { env });
  expect(stdout).toContain("~/.claude/settings.json:1  error  settings-ignored");
  expect(stdout).toContain("needs Claude Code 2.1.85, and this machine has 2.1.20");
  expect(stdout).toMatch(/Claude Code: version 2\.1\.20 .*this folder is not trusted/);
  expect(fs.existsSync(repo.at("started"))).toBe(false);
});

test("the example shop has the faults that it is there to show", () => {
  const shop = path.resolve(import.meta.dirname, "../../examples/shop");
  expect(places(json(scratch(), shop))).toEqual(
    expect.arrayContaining([
      ".claude/hooks/no-publish.sh:4 hook-exit-1",
      `${SETTINGS}:5 deny-has-gap`,
      `${SETTINGS}:6 write-rule-ignored`,
      "CLAUDE.md:1 agents-md-ignored",
    ]),
  );
});
