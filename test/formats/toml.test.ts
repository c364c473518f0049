import { expect, test } from "vitest";
import { parseToml } from "../../src/syntax/formats/toml.ts";

const TEXT = `version = 1 # [not a table]
text = """
fake = 1
"""
a.b = 'c'

[[rule]]
id = "one"

[[rule]]
"quoted key" = 1979-05-27 07:32:00
deny = [
  # a comment, with a comma
  { effect = "x" },
  { effect = "y", paths = [
    "p",
    "q" ] },
]

[[rule.ask]]
effect = "z"
`;

test.each([
  ["plain", TEXT],
  ["BOM and CRLF", `\uFEFF${TEXT.replaceAll("\n", "\r\n")}`],
])("finds the line of each key and item: %s", (_name, text) => {
  const { lineOf, error } = parseToml(text);
  expect(error).toBeUndefined();
  const paths = ["fake", "a/b", "rule/0", "rule/0/nope", "rule/1", "rule/1/quoted key", "rule/1/deny/0"];
  const deeper = ["rule/1/deny/1/effect", "rule/1/deny/1/paths/1", "rule/1/ask/0/effect"];
  expect([...paths, ...deeper].map((path) => lineOf(path.split("/")))).toEqual([1, 5, 7, 7, 10, 11, 14, 15, 17, 21]);
});

test.each([
  ["a = 1\nb = “x”\n", 2, "curly quotes"],
  ["a = 1\n<<<<<<< HEAD\n", 2, "merge conflict"],
  [Buffer.from("\uFEFFa = 1", "utf16le").toString(), 1, "UTF-16"],
  ["a = 1\na = 2\n", 2, "redefine"],
])("names the cause of an error in %j", (text, line, cause) => {
  expect(parseToml(text).error).toEqual({ line, cause: expect.stringContaining(cause) });
});

test.each([
  ["version\u00a0= 1", "no-break space"],
  ["version =\u00a01", "no-break space"],
  ["a = 1\n\u00a0\u00a0b = 2", "no-break space"],
  ["a = 1\rb = 2\r", "CR alone"],
  ['a = "x\u00a0y" oops', "each key-value"],
])("the cause in %j is named", (text, cause) => {
  expect(parseToml(text).error.cause).toContain(cause);
});
