import fs from "node:fs";
import { expect, test } from "vitest";
import { versionHint } from "../../src/apps/report/version-hint.ts";
import { agentNamed, agents } from "../../src/knowledge/agents/all.ts";
import { inMemory, installed } from "../support/recordings.ts";

const claude = agentNamed("claude");
const sessionWith = (version) => inMemory(installed({ agent: "claude" }, version)).session;
const hintFor = (version) => versionHint(sessionWith(version), claude).join().replace(/\s+/g, " ");

test("a client that is newer than any recorded is named, and gets the newest answer", () => {
  expect(hintFor("2.1.1000")).toContain("2.1.1000 is newer than any");
  expect(hintFor("2.1.99")).toContain("for your Claude Code 2.1.99");
  expect(hintFor(claude.recordedWith)).toBe("");
  const call = { tool: "Bash", input: { command: "ls\npwd" } };
  expect(["2.1.99", "2.1.1000"].map((each) => claude.decide(sessionWith(each), call).decision)).toEqual([
    "allow",
    "ask",
  ]);
});

test("CI installs the versions that were recorded", () => {
  const pinned = fs.readFileSync(".ci/clients.txt", "utf8").match(/[\d.]+$/gm);
  expect(pinned).toEqual(expect.arrayContaining(agents.flatMap(({ recordedWith }) => recordedWith ?? [])));
});

test("our tables hold every name that the clients publish", () => {
  const published = JSON.parse(fs.readFileSync("test/recordings/published-names.json", "utf8"));
  const tables = agents.flatMap(({ name, knownNames }) =>
    Object.entries(knownNames ?? {}).map(([kind, known]) => [published[name][kind], known]),
  );
  expect(tables.length).toBeGreaterThan(0);
  expect(tables.flatMap(([names, known]) => names.filter((name) => !known.includes(name)))).toEqual([]);
});
