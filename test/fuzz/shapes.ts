// A shape is a text with two stretches that repeat: `before open×n middle close×n after`. Repeating one stretch makes a
// long line or many statements, and repeating both makes deep nesting. Either is what makes a slow parser slow.
import fc from "fast-check";

/** The text of a shape, with its repeating stretches about `length` characters long. */
export function grown({ before, open, middle, close, after }, length) {
  const times = Math.ceil(length / (open.length + close.length || 1));
  return before + open.repeat(times) + middle + close.repeat(times) + after;
}

const joined = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((some) => some.join(""));

/** Shapes made of a language's pieces, in any order. */
export const shapesOf = (pieces) =>
  fc.record({
    ...{ before: joined(pieces, 12), open: joined(pieces, 3), middle: joined(pieces, 2) },
    ...{ close: joined(pieces, 1), after: joined(pieces, 12) },
  });

const tokensOf = (text) => text.match(/\w+|./gs) ?? [];
const ODD = ["\0", "\r", "\r\n", "\uFEFF", "ñ", "\uD83D", "__proto__", "constructor", "99999999999", "-1"];

/** A real input, with a token replaced, a stretch or two repeated, and sometimes its end cut off. */
export function mutationsOf(sample) {
  const tokens = tokensOf(sample);
  const place = fc.nat(tokens.length);
  const choices = fc.record({
    ...{ at: place, span: fc.constantFrom(1, 1, 1, 2, 3, 4, 6, 10, 40), gap: fc.nat(8) },
    ...{ closing: fc.constantFrom(0, 0, 0, 1, 2), isCut: fc.boolean() },
    swap: fc.option(fc.tuple(place, fc.constantFrom(...tokens, ...ODD)), { freq: 2 }),
  });
  return choices.map(({ at, span, gap, closing, isCut, swap }) => {
    const rest = swap ? tokens.toSpliced(swap[0], 1, swap[1]) : [...tokens];
    const [before, open, middle, close] = [at, span, gap, closing].map((count) => rest.splice(0, count).join(""));
    return { before, open, middle, close, after: isCut ? "" : rest.join("") };
  });
}

/** What may stand in the place of a JSON value, as `[before, open, middle, close, after]`. */
const ODD_VALUES = [
  ...["null", "7", "1e99", "true", '""', "[]", "{}", "[null]", '{"toString":1}'].map((value) => [
    "",
    "",
    value,
    "",
    "",
  ]),
  ["", "[", "1", "]", ""],
  ["", '{"content":', "1", "}", ""],
  ["[", "{},", "1", "", "]"],
  ...["a", " ", "a/", "\\n", "a=", "\\u0000", "<"].map((piece) => ['"', piece, "", "", '"']),
];

/** JSON that still parses, with one string or number replaced by a value of any type, size or depth. */
export function oddValuesIn(json) {
  const values = [...json.matchAll(/"(?:\\.|[^"\\])*":?|\w+/g)].filter(([token]) => !token.endsWith(":"));
  return fc
    .tuple(fc.constantFrom(...values), fc.constantFrom(...ODD_VALUES))
    .map(([{ 0: value, index }, [before, open, middle, close, after]]) => ({
      ...{ before: json.slice(0, index) + before, open, middle, close },
      after: after + json.slice(index + value.length),
    }));
}
