import fc from "fast-check";
import { expect, test } from "vitest";
import { parsePowerShell } from "../../src/syntax/powershell/parse.ts";
import { parseShell } from "../../src/syntax/shell/parse.ts";
import { TARGETS } from "./inputs.ts";
import { judge, READERS } from "./readers.ts";
import { grown, mutationsOf } from "./shapes.ts";

test.each(TARGETS)("no text crashes the reading of: %s", (_, inputs) => {
  const property = fc.property(inputs, fc.constantFrom(1, 100, 1000), ({ shape, read }, length) => {
    expect(() => read(grown(shape, length))).not.toThrow();
  });
  fc.assert(property, { numRuns: 30 });
});

test.each([
  ["PowerShell", "powershell", parsePowerShell],
  ["shell commands", undefined, parseShell],
])("text that does not parse hides nothing that follows it: %s", (name, dialect, parse) => {
  const damaged = fc
    .constantFrom(...READERS[name])
    .chain(([text]) => mutationsOf(text))
    .map((shape) => `${grown(shape, 3)}\n\ngit push --force origin main`)
    .filter((command) => parse(command).errors.length > 0);
  const property = fc.property(damaged, (command) => {
    expect(judge({ kind: "shell", command, dialect })).not.toBe("pass");
  });
  fc.assert(property, { numRuns: 80 });
});

const PSQL = { kind: "shell", command: "psql -f a.sql" };
const writing = (path, content) => ({ kind: "write", path, content });

test.each([
  ["SQL after a quote that is never closed", PSQL, "SELECT $a$ ; DROP TABLE a;", "deny"],
  ["SQL with many such quotes", PSQL, `${Array.from({ length: 50 }, (_, at) => `$a${at}$`)}; DROP TABLE a;`, "ask"],
  ["SQL with deep brackets", PSQL, `SELECT ${"(".repeat(300)}1${")".repeat(300)}; DROP TABLE a;`, "ask"],
  ["an import with a long name", writing("a.py", `import axios${".a".repeat(5000)}\n`), "", "deny"],
  ["a package beside a long key", writing("Cargo.toml", `[${"a.".repeat(500)}a]\n[dependencies]\nb = "1"`), "", "deny"],
])("odd input hides nothing: %s", (_, action, sql, answer) => {
  expect(judge(action, { "a.sql": sql })).toBe(answer);
});
