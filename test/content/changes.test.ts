// Changes that are already made, as they are judged after a call.
import { expect, test } from "vitest";
import { listedChanges, MISSING } from "../../src/effects/changes.ts";
import { judgeFiles, judgeRequired } from "../../src/knowledge/policy/judge-files.ts";
import { requirePolicy } from "../../src/knowledge/policy/load.ts";
import { policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const POLICY = policyWith({
  log: 'deny = [{ effect = "add", text = ["log("] }]',
  frozen: 'deny = [{ effect = "change", paths = ["api.json"] }]',
  both: 'require = [{ paths = ["en.json"], with = ["es.json"] }]',
});

/** Each file is its text before, in HEAD and after. */
function broken(judge, files) {
  const repo = scratch({ "cerrojo.toml": POLICY }, { git: false });
  const host = repo.host();
  const changes = Object.entries(files).map(([name, texts]) => {
    const [before, committed, after] = texts.map((text) => () => (text === null ? MISSING : { text }));
    return { path: repo.at(name), before, committed, after };
  });
  const { matches } = judge(requirePolicy(host, repo.root), listedChanges(host, changes), { host, cwd: repo.root });
  return matches.map(({ rule, what }) => `${rule.id}: ${what}`);
}

test("rules on files and on content are judged, and `require` is not", () => {
  const files = { "a.js": ["", "", "\nlog(1)"], "api.json": ["1", "1", "2"], "en.json": ["1", "1", "2"] };
  expect(broken(judgeFiles, files)).toEqual(["log: add `log(`, at a.js:2: `log(1)`", "frozen: change api.json"]);
  expect(broken(judgeRequired, files)).toEqual(["both: change en.json without a change to es.json"]);
});

test("what was there before, what HEAD has, and what only moved, is not added", () => {
  const moved = { "c.js": ["log(3)", "log(3)", null], "d.js": [null, null, "log(3)"] };
  expect(broken(judgeFiles, { "a.js": ["log(1)", "", "log(2)"], "b.js": ["", "log(1)", "log(1)"], ...moved })).toEqual(
    [],
  );
});
