import fs from "node:fs";
import Ajv from "ajv";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { loadPolicy, parsePolicy } from "../../src/knowledge/policy/load.ts";
import { scratch } from "../support/scratch.ts";

const rule = (fields) => `version = 1\n[[rule]]\nid = "a"\nsay = "No."\n${fields}\n`;
const MANUAL = fs.readFileSync("docs/policy.md", "utf8").match(/```toml\n([^`]+)```/)[1];

test("the manual's example loads, with a BOM and CRLF too", () => {
  const { policy } = parsePolicy(MANUAL, "/repo/cerrojo.toml");
  expect(policy.rules[0]).toMatchObject({ id: "no-force-push", unlessVia: ["scripts/publish-pages.sh"], ask: [] });
  expect(parsePolicy(`\uFEFF${MANUAL.replaceAll("\n", "\r\n")}`, "/repo/cerrojo.toml").policy).toEqual(policy);
});

test.each([
  ["", 1, "must start with `version = 1`"],
  ["version = 2", 1, "Update cerrojo"],
  ['version = 1\nmode = "Watch"', 2, "Did you mean `watch`?"],
  ['version = 1\nagents = [\n"claude",\n"codx"]', 4, "Did you mean `codex`?"],
  ['version = 1\n[[rules]]\nid = "a"', 2, "Did you mean `rule`?"],
  ['version = 1\n[rule]\nid = "a"', 2, "double brackets"],
  ['version = 1\n\n[[rule]]\nid = "a"', 3, "`say` is missing"],
  [rule("unless_via = []"), 5, "Did you mean `unless-via`?"],
  [rule('deny = [\n{ effect = "read" },\n{ effect = "psuh" }]'), 7, "Did you mean `push`?"],
  [rule('deny = [{ effect = "push", branch = ["main"] }]'), 5, "Did you mean `branches`?"],
  [rule('deny = [{ effect = "skip-hooks", force = true }]'), 5, "no key `force`"],
  [rule('deny = [{ effect = "push", force = "true" }]'), 5, "true or false"],
  [rule('deny = [{ effect = "read", paths = ".env" }]'), 5, "a list"],
  [rule('deny = [{ effect = "read", paths = [] }]'), 5, "empty list"],
  [rule('deny = [{ effect = "read", paths = ["../x"] }]'), 5, "can never match"],
  [rule(`deny = [{ effect = "read", paths = ["${"a".repeat(1025)}"] }]`), 5, "longer than 1024"],
  [rule('deny = [{ paths = [".env"] }]'), 5, "`effect` is missing"],
  [rule('deny = ["git push"]'), 5, 'a table such as { effect = "push" }'],
  [rule('deny = [{ effect = "fetch", hosts = ["https://a.com"] }]'), 5, "a host alone"],
  [rule('when = ["stop"]'), 5, "without a `check`"],
  [rule('[[rule]]\nid = "a"\nsay = "Again."'), 6, "line 2 already has the id"],
])("explains the error in %j", (text, line, message) => {
  expect(parsePolicy(text, "/p").errors).toEqual([
    { at: { file: "/p", line }, message: expect.stringContaining(message) },
  ]);
});

test("the nearest policy above a folder is found", () => {
  const repo = scratch({ "cerrojo.toml": "version = 1", "a/b/c.txt": "" });
  expect(loadPolicy(repo.host(), repo.at("a/b")).policy.root).toBe(repo.root);
  expect(loadPolicy(repo.host(), repo.home)).toBeUndefined();
});

test("the JSON Schema agrees with the loader", () => {
  const schema = JSON.parse(fs.readFileSync("schema/cerrojo.schema.json", "utf8"));
  const isValid = new Ajv({ strict: false }).compile(schema);
  expect(isValid(parse(MANUAL))).toBe(true);
  expect(isValid(parse(rule('deny = [{ effect = "read", force = true }]')))).toBe(false);
});
