import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeEffect } from "../../src/effects/describe.ts";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { memoryHost } from "../../src/host/memory.ts";

const commands = fs
  .readFileSync(path.resolve(import.meta.dirname, "../recordings/guard-node-shop-extra/calls.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).call.input.command);
const words = [
  ...new Set(commands.flatMap((command) => command.split(" "))),
  "constructor",
  "__proto__",
  "''",
  "$X",
  "/",
];
const host = memoryHost(
  new Map([
    ["/repo/.env", "A=b\n"],
    ["/repo/src/a.js", "a\n"],
    ["/repo/loop", { link: "loop" }],
  ]),
);

test("a command with any of its words replaced gives effects, never an error or a limit", () => {
  const changes = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...words)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...commands), changes, (original, replacements) => {
    const parts = original.split(" ");
    for (const [at, word] of replacements) parts[at % parts.length] = word;
    for (const effect of effectsOf(host, "/repo", [{ kind: "shell", command: parts.join(" ") }])) {
      effect.find?.(() => true);
      effect.content?.();
      effect.added?.();
      expect(describeEffect(effect, "/repo")).not.toMatch(/past a limit|too deeply|[\uee00-\ueeff]/);
    }
  });
  fc.assert(property, { numRuns: 3000 });
}, 60_000);
