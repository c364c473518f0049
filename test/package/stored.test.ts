// What release 0.1.0 stored must open in every later one. The samples are never written again: a new format gets its own.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { setException } from "../../src/apps/guard/exceptions.ts";
import { requirePolicy } from "../../src/knowledge/policy/load.ts";
import { snapshot } from "../install/support.ts";
import { scratch } from "../support/scratch.ts";

const sample = (name) => fs.readFileSync(path.join(import.meta.dirname, "../recordings/stored-v1", name), "utf8");
const later = (name) => sample(name).replace(/(version"? ?[:=] ?)1/, "$199");
const jsonOf = ({ stdout }) => JSON.parse(stdout);

const POLICY = { "cerrojo.toml": sample("cerrojo.toml") };
const FAULTY = {
  "CLAUDE.md": "See AGENTS.md.\n",
  "AGENTS.md": "Use pnpm.\n",
  ".claude/settings.json": '{\n  "permissions": {\n    "allow": ["Write(src/**)"]\n  }\n}\n',
};
const SYNCED = Object.entries(JSON.parse(sample("installed-files.json")));
const filesAt = (moment) => Object.fromEntries(SYNCED.map(([file, texts]) => [file, texts[moment]]));

function withState(textOf) {
  const repo = scratch(POLICY);
  for (const name of ["log.jsonl", "exceptions.json", "last-call-claude.json"])
    repo.write({ [`.git/cerrojo/${name}`]: textOf(name) });
  return repo;
}

describe("version 1 opens", () => {
  test("a policy", () => {
    const repo = scratch(POLICY, { git: false });
    expect(requirePolicy(repo.host(), repo.root)).toMatchObject({
      agents: ["claude", "codex"],
      rules: [
        {
          deny: [{ effect: "push", force: true, lease: false }],
          unlessVia: ["scripts/publish-pages.sh"],
          people: true,
        },
        { deny: [{ effect: "read", paths: [".env*"], except: [".env.example"] }] },
        { ask: [{ effect: "run", commands: ["npm publish"], without: ["--dry-run"] }] },
        { scope: ["src/api/**"], check: "npm test -- contract", when: ["stop", "ci"] },
      ],
    });
  });

  test("a baseline, whose fingerprints still hide the same findings", () => {
    const repo = scratch({ ...FAULTY, "baseline.json": sample("baseline.json") });
    const run = repo.cerrojo(["check", "--baseline", "baseline.json", "--json"]);
    expect([run.status, jsonOf(run).baselined]).toEqual([0, 2]);
  });

  test("a note", () => {
    const repo = scratch({ "docs/why/force.md": sample("note.md") }, { git: false });
    expect(jsonOf(repo.cerrojo(["note", "list", "--json"]))).toMatchObject({
      notes: [{ title: "Force-pushes lose work", tags: ["git"], paths: ["src/api"], rules: ["no-force-push"] }],
      problems: [],
    });
  });

  test("the log, the exceptions and the last call", () => {
    expect(jsonOf(withState(sample).cerrojo(["log", "--json"]))).toEqual({
      entries: [JSON.parse(sample("log.jsonl"))],
      exceptions: { "no-force-push": "2999-01-01T00:00:00.000Z" },
      lastCalled: { claude: new Date(JSON.parse(sample("last-call-claude.json")).at).toISOString() },
    });
  });

  test("the record of what sync wrote, by which uninstall gives back the same bytes", () => {
    const repo = scratch({ ...POLICY, ...filesAt("before") }, { git: false });
    const before = snapshot(repo.root);
    repo.write({ ...filesAt("after"), ".cerrojo/installed.json": sample("installed.json") });
    expect(repo.cerrojo(["uninstall"]).status).toBe(0);
    expect(snapshot(repo.root)).toEqual(before);
  });
});

describe("a later version is named, and loses nothing", () => {
  test.each([
    ["cerrojo.toml", "cerrojo.toml", ["sync"]],
    ["baseline.json", "baseline.json", ["check", "--baseline", "baseline.json", "--update-baseline"]],
    [".cerrojo/installed.json", "installed.json", ["sync"]],
    [".cerrojo/installed.json", "installed.json", ["uninstall"]],
  ])("%s", (file, name, args) => {
    const repo = scratch({ ...POLICY, ...filesAt("after"), [file]: later(name) }, { git: false });
    const before = snapshot(repo.root);
    const { status, stderr } = repo.cerrojo(args);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/version 99.*Update cerrojo/)]);
    expect(snapshot(repo.root)).toEqual(before);
  });

  test("a note is still found", () => {
    const repo = scratch({ "docs/why/force.md": later("note.md") }, { git: false });
    const { stdout, stderr } = repo.cerrojo(["note", "search", "overwritten"]);
    expect(stdout).toContain("Force-pushes lose work");
    expect(stderr).toContain("from a later cerrojo");
  });

  test("the log and the exceptions", () => {
    const repo = withState(later);
    const run = repo.cerrojo(["log", "--json"]);
    expect(jsonOf(run)).toMatchObject({ entries: [], exceptions: {} });
    expect(run.stderr).toMatch(/later cerrojo wrote 1 entry.*\n.*later cerrojo wrote the exceptions/);
    expect(() => setException(repo.host(), repo.root, "no-force-push", 0)).toThrow("Update cerrojo");
    expect(repo.read(".git/cerrojo/exceptions.json")).toBe(later("exceptions.json"));
  });
});
