import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "../../src/syntax/formats/json.ts";
import { appendJson, removeJson, setJson } from "../../src/syntax/formats/json-edit.ts";

const read = (text) => parseJson(text, { comments: true, trailingCommas: true });

test.each([
  ['{\n\t"a": 1\n}\n', '{\n\t"a": 1,\n\t"b": [\n\t\t2\n\t]\n}\n'],
  ['\uFEFF{\r\n  "a": 1\r\n}', '\uFEFF{\r\n  "a": 1,\r\n  "b": [\r\n    2\r\n  ]\r\n}'],
  ['{\n  "a": 1 // why\n}', '{\n  "a": 1, // why\n  "b": [\n    2\n  ]\n}'],
  ['{\n  "a": 1,\n}', '{\n  "a": 1,\n  "b": [\n    2\n  ],\n}'],
  ['{ "a": 1 }', '{ "a": 1, "b": [2] }'],
  ["{}\n", '{\n  "b": [\n    2\n  ]\n}\n'],
  ["{\n  // none\n}", '{\n  // none\n  "b": [\n    2\n  ]\n}'],
])("adds to %j in its own style, and takes it out again", (before, after) => {
  expect(appendJson(before, ["b"], 2)).toBe(after);
  expect(removeJson(after, ["b"])).toBe(before);
});

test.each([
  ["[1, 2, 3]", 0, "[2, 3]"],
  ["[1, 2, 3]", 1, "[1, 3]"],
  ["[\n  1,\n  2\n]", 0, "[\n  2\n]"],
  ["[\n  // one\n  1, 2\n]", 0, "[\n  // one\n  2\n]"],
  ["[\n  1, // one\n  2]", 1, "[\n  1 // one\n  ]"],
])("removes from %j at %i", (before, index, after) => expect(removeJson(before, [index])).toBe(after));

test("replaces a value and starts an empty file", () => {
  expect(setJson('{"a":  1, "b": 2}', ["a"], "x")).toBe('{"a":  "x", "b": 2}');
  expect(setJson("", ["a"], 1)).toBe('{\n  "a": 1\n}\n');
});

test("removing what was added restores any document", () => {
  const layout = fc.constantFrom(0, 1, 4, "\t");
  fc.assert(
    fc.property(fc.array(fc.jsonValue()), fc.jsonValue(), layout, (list, item, indent) => {
      const before = JSON.stringify({ list, other: 1 }, null, indent);
      const after = appendJson(before, ["list"], item);
      expect(read(after).error).toBeUndefined();
      expect(JSON.stringify(read(after).value.list.at(-1))).toBe(JSON.stringify(item));
      expect(removeJson(after, ["list", list.length])).toBe(before);
    }),
  );
});
