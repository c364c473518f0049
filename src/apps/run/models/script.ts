import * as v from "valibot";
import { UserError } from "../../../host/user-error.ts";
import { parseJson } from "../../../syntax/formats/json.ts";
import { checkedDocument } from "../document.ts";
import type { ModelChoice } from "./model.ts";

const turns = v.array(
  v.strictObject({
    say: v.optional(v.string(), ""),
    calls: v.optional(
      v.array(v.strictObject({ tool: v.string(), input: v.optional(v.record(v.string(), v.unknown()), {}) })),
      [],
    ),
  }),
);
const scriptSchema = v.strictObject({
  version: v.literal(1),
  main: turns,
  subagents: v.optional(v.record(v.string(), turns), {}),
});

/** Models that play their turns from a file, whatever they are told. Each start of a subagent plays from its first. */
export function scriptedModels(file: string, text: string, window = 200_000): ModelChoice {
  const script = checkedDocument(scriptSchema, file, parseJson(text, { comments: true, trailingCommas: true }));
  const subagents = new Map(Object.entries(script.subagents));
  let calls = 0;
  return (subagent) => {
    const left = (subagent === undefined ? script.main : subagents.get(subagent))?.values();
    if (!left) throw new UserError(`${file} has no turns for ${subagent} under \`subagents\`.`);
    return {
      name: "script",
      window,
      async reply({ purpose, onText }) {
        const turn =
          purpose === "summary" ? { say: "The script has played up to here.", calls: [] } : left.next().value;
        const { say = "The script has no more turns.", calls: made = [] } = turn ?? {};
        if (say) onText(say);
        const numbered = made.map(({ tool, input }) => ({ id: `call_${++calls}`, tool, input: JSON.stringify(input) }));
        return { message: { role: "assistant", text: say, calls: numbered } };
      },
    };
  };
}
