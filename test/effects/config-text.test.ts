import { expect, test } from "vitest";
import { hooksPathIn } from "../../src/effects/git/config-text.ts";

test.each([
  '[core]\n\thooksPath = "my hooks" # ours\n',
  "\uFEFF[core]\r\n\thooksPath = my hooks\r\n",
  '[CORE] hookspath="my hooks"',
])("finds the folder of hooks in %j", (config) => expect(hooksPathIn(config)).toBe("my hooks"));
