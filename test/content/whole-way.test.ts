// Rules on content in each agent, in git's hooks, in the other commands, and on bad input.
import { describe, expect, test } from "vitest";
import { captureSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { agents } from "../../src/knowledge/agents/all.ts";
import { protocols } from "../../src/knowledge/agents/protocols.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { parsePolicy, requirePolicy } from "../../src/knowledge/policy/load.ts";
import { compileExpression, sampleMatching } from "../../src/syntax/formats/expression.ts";
import { shell } from "../install/support.ts";
import { ask, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { append, edit, write } from "./support.ts";

const RULES = {
  times: `because = "It has no zone."\ninstead = "Use now()."\ndeny = [{ effect = "add", text = ["utcnow("], regex = ['^\\s*except\\s*:'], paths = ["*.py"] }]
stops = [{ path = "app/new.py", add = "utcnow()" }, { path = "app/a.py", remove = "1", add = "utcnow()" }]\npasses = [{ path = "app/a.py", add = "now()" }]`,
  auth: 'deny = [{ effect = "remove", text = ["@auth"] }]',
  layers: 'deny = [{ effect = "import", paths = ["core/**"], modules = ["db/**", "axios"] }]',
  packages: 'ask = [{ effect = "dependency" }]',
  tests: 'deny = [{ effect = "weaken-tests" }]',
  checkers: 'deny = [{ effect = "silence-checker" }]',
  messages: `deny = [{ effect = "commit", message-not = '^(feat|fix): ' }]`,
  both: 'require = [{ paths = ["en.json"], with = ["es.json"] }]',
};
const FILES = {
  "app/a.py": "@auth\ndef f():\n    return 1\n",
  ...{
    "core/a.ts": "",
    "db/b.ts": "",
    "en.json": "1\n",
    "es.json": "1\n",
    "README.md": "# A\n",
    ".gitignore": "dist\n",
  },
  "a.test.ts": 'it("a", () => {\n  expect(f()).toBe(2);\n});\n',
  "package.json": '{ "dependencies": { "zod": "1" } }',
};
const project = (rules = RULES) => scratch({ "cerrojo.toml": policyWith(rules, 'agents = ["claude"]'), ...FILES });
const verdict = (repo, actions, host = repo.host()) =>
  judge(requirePolicy(host, repo.root), actions, { host, cwd: repo.root });

test("a refusal gives the file, the line, the text, the reason and what to do instead", () => {
  expect(ask(project(), edit("app/a.py", "1", "utcnow()")).reason).toContain(
    "would add `utcnow(`, at app/a.py:3: `return utcnow()`.\nBecause: It has no zone.\nInstead: Use now().",
  );
});

test("each agent's tools carry the new text", () => {
  const repo = project();
  for (const protocol of protocols) {
    const { callFor } = agents.find(({ name }) => name === protocol.agent);
    const answers = ["utcnow()", "now()"].flatMap((text) =>
      [{ content: `@auth\n${text}\n` }, { edits: [{ old: "    return 1", new: text }] }].map((change) => {
        const call = callFor({ kind: "write", path: "app/a.py", ...change }, repo.root);
        return verdict(repo, protocol.actions(call)).refusal?.answer;
      }),
    );
    expect(answers, protocol.agent).toEqual(["deny", "deny", undefined, undefined]);
  }
});

test("the lab's snapshot refuses what the guard refuses", async () => {
  const repo = project();
  const real = repo.host();
  const { host } = openSnapshot((await captureSnapshot(real, real.repository(repo.root), repo.root)).snapshot);
  const answers = ["echo 'utcnow()' > b.py", "npm i a", "npm i zod", "git commit -m Update"].map(
    (command) => verdict(repo, [{ kind: "shell", command }], host).refusal?.answer,
  );
  expect(answers).toEqual(["deny", "ask", undefined, "deny"]);
});

test("`test` proves each rule, `explain --write` blames none, and git's hooks hold them", () => {
  const repo = project();
  repo.cerrojo(["sync"]);
  repo.commit();
  const { stdout, status } = repo.cerrojo(["test"]);
  expect(stdout).toMatch(/8 rules: 8 hold/);
  expect(status).toBe(0);
  expect(repo.cerrojo(["explain", "--write", "a.test.ts"]).stdout).not.toContain("deny");

  shell(repo, "git init -q --bare ../origin && git remote add origin ../origin && git push -q --no-verify origin main");
  const byAgent = (line) => shell(repo, line, { CLAUDECODE: "1" });
  expect(byAgent("echo 2 > en.json; git commit -am 'fix: a'").output).toContain("without a change to es.json");
  expect(byAgent("echo 2 > es.json; echo 'utcnow()' >> app/a.py; git commit -am 'fix: a'").output).toContain(
    "app/a.py:4",
  );
  expect(byAgent("git commit -nam 'fix: a'; git push origin main").output).toContain("app/a.py:4");
  expect(byAgent("git checkout HEAD~ app; git commit -m Mend; git push origin main").output).toMatch(/Rule messages/);
  expect(byAgent("git commit --amend -m 'fix: mend'; git push origin main").status).toBe(0);
});

describe("bad input", () => {
  const errorOf = (fields) =>
    parsePolicy(policyWith({ a: `deny = [{ effect = "add", ${fields} }]` }), "/cerrojo.toml").errors?.[0];

  test.each([
    ["regex = ['(a']", /not a regular expression \(unterminated group\)/],
    [String.raw`regex = ['(\w+\s?)*$']`, /could run without end/],
    [String.raw`regex = ['\Aa']`, /means something else/],
    ['paths = ["a"]', /needs `text` or `regex`/],
  ])("%s is an error with its line", (fields, message) => {
    expect(errorOf(fields)).toMatchObject({ at: { line: 6 }, message: expect.stringMatching(message) });
  });

  test.each([
    String.raw`^(feat|fix)(\(.+\))?: `,
    String.raw`(\w+\.)+only\b`,
    String.raw`(?i)\d{3}-[a-f]+(,\s*\w+)*`,
    String.raw`\p{Lu}x`,
  ])("%s loads, and has a sample", (expression) => {
    expect(errorOf(`regex = ['${expression}']`)).toBeUndefined();
    expect(sampleMatching(expression)).toMatch(compileExpression(expression));
  });

  test("a search that does not end is cut off, by name", () => {
    const repo = project({ slow: `deny = [{ effect = "add", regex = ['^(a|aa)+$'] }]` });
    expect(ask(repo, write("a.txt", `${"a".repeat(80)}b`))).toMatchObject({
      answer: "ask",
      reason: expect.stringContaining("`^(a|aa)+$` was cut off"),
    });
  });

  test("a binary file passes, and a very large one is asked about unless git ignores it", () => {
    const repo = project();
    const large = "x = 1\n".repeat(800_000);
    repo.write({ "big.py": large, "dist/big.js": large });
    expect(ask(repo, write("b.py", "\0utcnow(")).answer).toBe("pass");
    expect(ask(repo, append("big.py", "y = 2"))).toMatchObject({
      answer: "ask",
      reason: expect.stringContaining("4 MB"),
    });
    expect(["rm -r dist", "rm dist/big.js"].map((line) => ask(repo, line).answer)).toEqual(["pass", "pass"]);
  });
});
