import * as v from "valibot";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { listField, some, text } from "../fields.ts";
import { byTool, concrete, MAX_NAMES } from "../spelling.ts";
import { fitsAny } from "../wildcard.ts";

export const schema = v.strictObject({
  effect: v.picklist(["tool"]),
  names: listField(
    some(text),
    "Tool names, in which * stands for any text, such as mcp__github__*.",
    // As in Claude Code's permissions, a server's name stands for all of its tools.
    (name) => (/^mcp__[^*]+$/.test(name) && name.split("__").length === 2 ? `${name}__*` : name),
  ),
});
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  matcher:
    ({ names = ["*"] }) =>
    (effect) =>
      effect.kind === "tool" && fitsAny(names, effect.name) ? { what: `use ${effect.name}` } : undefined,
  mentions: () => false,
};

export const manual: Manual<Pattern> = {
  summary: "use a tool, MCP tools included, by the name that the agent gives it",
  describe: ({ names }) => `use ${names?.join(", ") ?? "any tool"}`,
  tries: (_, { names = ["*"] }) => ({
    harmful: names.slice(0, MAX_NAMES).map((name) => byTool({ kind: "tool", name: concrete(name) })),
    harmless: [],
  }),
};
