import fc from "fast-check";
import { expect, test } from "vitest";
import { exercise, TARGET_NAMES, textsFor } from "./inputs.ts";

test.each(TARGET_NAMES)("no text crashes the reading of: %s", (target) => {
  const property = fc.property(textsFor(target, 300), (text) => {
    expect(() => exercise(target, text)).not.toThrow();
  });
  fc.assert(property, { numRuns: 30 });
});
