import * as v from "valibot";
import { sampleMatching } from "../../../syntax/formats/expression.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { expression, field, listField, some, text } from "../fields.ts";
import { search } from "../search.ts";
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
  input: field(
    v.record(text, expression),
    "Fields of the tool's input, each with a regular expression that it must match. `a.b` is a field inside another.",
  ),
});
type Pattern = PatternOf<typeof schema>;

/** The texts at a path of fields. Each item of a list counts, and a number or an object counts as its JSON. */
function textsAt(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => textsAt(item, path));
  if (path === "") return value === undefined ? [] : [typeof value === "string" ? value : JSON.stringify(value)];
  if (!isRecord(value)) return [];
  const [key = "", rest = ""] = Object.hasOwn(value, path) ? [path] : path.split(/\.(.*)/);
  return Object.hasOwn(value, key) ? textsAt(value[key], rest) : [];
}

export const matching: Matching<Pattern> = {
  kinds: ["tool"],
  matcher:
    ({ names = ["*"], input = {} }, { host }) =>
    (effect) => {
      if (effect.kind !== "tool" || !fitsAny(names, effect.name)) return undefined;
      const fields = Object.entries(input);
      const fits = fields.every(([path, wanted]) =>
        textsAt(effect.input, path).some((one) => search(host, wanted, one).length > 0),
      );
      const how = fields.length > 0 ? ` with this ${Object.keys(input).join(" and ")}` : "";
      return fits ? { what: `use ${effect.name}${how}` } : undefined;
    },
  mentions: () => false,
};

export const manual: Manual<Pattern> = {
  summary: "use a tool, MCP tools included, by the name that the agent gives it",
  describe: ({ names, input = {} }) =>
    [
      `use ${names?.join(", ") ?? "any tool"}`,
      ...Object.entries(input).map(([path, wanted]) => `with ${path} matching \`${wanted}\``),
    ].join(" "),
  tries(_, { names = ["*"], input: wanted }) {
    const input =
      wanted && Object.fromEntries(Object.entries(wanted).map(([path, one]) => [path, sampleMatching(one)]));
    const calls = names.slice(0, MAX_NAMES).map((name) => ({ kind: "tool", name: concrete(name) }) as const);
    return { harmful: calls.map((call) => byTool({ ...call, input })), harmless: input ? calls.map(byTool) : [] };
  },
  // A permission cannot look at the input, so it would refuse the whole tool.
  native: ({ names, input }) => (input ? {} : { tools: names }),
};
