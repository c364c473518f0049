import fs from "node:fs";
import { expect, test } from "vitest";
import { parseDuration, requirePerson, setException } from "../../src/apps/guard/exceptions.ts";
import { appendToLog, readLog } from "../../src/apps/guard/log.ts";
import { lastCalled } from "../../src/knowledge/policy/local-state.ts";
import { ask, policyWith } from "../support/guard.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { scratch } from "../support/scratch.ts";

const RULES = { "no-force-push": 'deny = [{ effect = "push", force = true }]' };
const FORCE = "git push -f origin x";
const project = (top) => scratch({ "cerrojo.toml": policyWith(RULES, top) });
const outcomes = (repo) => readLog(repo.host(), repo.root).entries.map(({ outcome }) => outcome);
const saveAsUtf16 = (repo, file) => repo.write({ [file]: Buffer.from(`\uFEFF${repo.read(file)}`, "utf16le") });

test("watch mode stops nothing, logs it, and leaves git status clean", () => {
  const repo = project('mode = "watch"');
  expect(lastCalled(repo.host(), repo.root, "claude")).toBeUndefined();
  expect([FORCE, "ls", "rm cerrojo.toml"].map((call) => ask(repo, call).answer)).toEqual(["pass", "pass", "pass"]);
  expect(outcomes(repo)).toEqual(["would-deny", "would-ask"]);
  expect(lastCalled(repo.host(), repo.root, "claude")).toBeGreaterThan(0);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
});

test("secrets reach neither the refusal nor the log, and the terminal gets no control codes", () => {
  const repo = project();
  const { reason } = ask(repo, `API_KEY=hunter2 git push -f https://${GITHUB_TOKEN}@git.example/a x # \x1b[2J`);
  const shown = repo.cerrojo(["log"]).stdout;
  expect(shown).toMatch(/claude {2}refused {2}no-force-push\n {2}API_KEY=\[secret\] git push/);
  for (const text of [reason, shown, repo.read(".git/cerrojo/log.jsonl")])
    for (const hidden of [GITHUB_TOKEN, "hunter2", "\x1b"]) expect(text).not.toContain(hidden);
  expect(JSON.parse(repo.cerrojo(["log", "--json"]).stdout).entries).toMatchObject([{ version: 1, outcome: "deny" }]);
});

test("the log is bounded, keeps the newest entries, and survives a damaged line", () => {
  const repo = project();
  const host = repo.host();
  const call = { agent: "claude", call: "word ".repeat(1000), mask: (text) => text };
  for (let n = 0; n < 2000; n++)
    appendToLog(host, repo.root, call, { outcome: "deny", rule: `${n}`, what: "", chain: [] });
  fs.appendFileSync(repo.at(".git/cerrojo/log.jsonl"), '{"version":1,"ti');
  const { entries } = readLog(host, repo.root);
  expect(entries.at(-1).rule).toBe("1999");
  expect(JSON.stringify(entries).length).toBeLessThan(530_000);
});

test("a log that was saved again as UTF-16 keeps its entries, and takes new ones", () => {
  const repo = project();
  ask(repo, `${FORCE} # año`);
  saveAsUtf16(repo, ".git/cerrojo/log.jsonl");
  ask(repo, FORCE);
  expect(readLog(repo.host(), repo.root).entries.map(({ call }) => call)).toEqual([`${FORCE} # año`, FORCE]);
});

test("exceptions that were saved again as UTF-16 still count", () => {
  const repo = project();
  setException(repo.host(), repo.root, "no-force-push", Date.now(), Date.now() + 60_000);
  saveAsUtf16(repo, ".git/cerrojo/exceptions.json");
  expect(ask(repo, FORCE).answer).toBe("pass");
});

test("an exception lets one rule pass until it ends, and is logged", () => {
  const repo = project();
  setException(repo.host(), repo.root, "no-force-push", Date.now(), Date.now() + parseDuration("10m"));
  expect(ask(repo, FORCE).answer).toBe("pass");
  expect(repo.cerrojo(["allow", "no-force-push", "--end"]).status).toBe(0);
  expect(ask(repo, FORCE).answer).toBe("deny");
  setException(repo.host(), repo.root, "no-force-push", Date.now(), Date.now() - 1);
  expect(ask(repo, FORCE).answer).toBe("deny");
  expect(outcomes(repo)).toEqual(["excepted", "deny", "deny"]);
});

test("only a person makes an exception", () => {
  expect(() => requirePerson({}, true)).not.toThrow();
  expect(() => requirePerson({ CODEX_THREAD_ID: "1" }, true)).toThrow("Only a person");
  const repo = project();
  expect(repo.cerrojo(["allow", "no-force-push"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("person"),
  });
  expect(repo.cerrojo(["allow", "no-force-psuh"]).stderr).toContain("Did you mean no-force-push?");
  expect(ask(repo, FORCE).answer).toBe("deny");
});

test.each(["10", "0m", "-1h", "25h", "soon", "500ms"])("%s is no duration", (typed) => {
  expect(() => parseDuration(typed)).toThrow("such as 90s");
});
