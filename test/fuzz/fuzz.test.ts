import fc from "fast-check";
import { expect, test } from "vitest";
import { TARGETS } from "./inputs.ts";
import { grown } from "./shapes.ts";

test.each(TARGETS)("no text crashes the reading of: %s", (_, inputs) => {
  const property = fc.property(inputs, fc.constantFrom(1, 100, 1000), ({ shape, read }, length) => {
    expect(() => read(grown(shape, length))).not.toThrow();
  });
  fc.assert(property, { numRuns: 30 });
});
