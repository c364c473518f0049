import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { basename, dirname, join, relative, resolve } from "../../src/host/paths.ts";

const paths = { basename, dirname, join, relative, resolve };
const path = fc
  .array(fc.constantFrom("/", "/", "/a", "b", ".", "..", ".c", "\\"), { maxLength: 6 })
  .map((p) => p.join(""));

test("the quick paths give Node's answers", () => {
  fc.assert(
    fc.property(path, path, path, (a, b, c) => {
      const calls = { dirname: [a], basename: [a], join: [a, b, c], relative: [a, a + b], resolve: [a, b, c] };
      for (const [name, args] of Object.entries(calls)) {
        for (const given of name === "join" || name === "resolve" ? [[a], [a, b], args] : [args])
          expect(paths[name](...given), `${name} of ${given}`).toBe(posix[name](...given));
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
});
