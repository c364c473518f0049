import { lazy } from "../../host/lazy.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { subshell } from "../context.ts";
import type { Origin } from "../flow.ts";
import type { Call } from "../program.ts";
import { storedSecret } from "../secrets.ts";
import { followElsewhere } from "./elsewhere.ts";
import { emitOperation } from "./operation.ts";
import { targetsOf } from "./targets.ts";
import type { Tool, ToolCall } from "./tool.ts";
import { asksForHelp, classify, longestPhrase } from "./verbs.ts";

/** With its own copy of the variables, since targets are worked out later, when a rule asks. */
function toolCall(outer: Call, tool: Tool): ToolCall {
  const options = new Arguments(outer.args, tool);
  const prefixes = tool.prefixes?.split(" ") ?? [];
  const first = options.operands.findIndex((operand) => !prefixes.includes(operand));
  const operands = first === -1 ? [] : options.operands.slice(first);
  return { ...subshell(outer), options, operands, selected: new Map(outer.world.selected) };
}

/** Records what one call of `tool` does to its system. Gives the origins of what it prints. */
export function runTool(outer: Call, tool: Tool): Origin[] {
  const call = toolCall(outer, tool);
  const entry = tool.enters?.(call);
  if (!entry && asksForHelp(call)) return [];
  for (const [phrase, key] of Object.entries(tool.selects ?? {})) {
    const found = longestPhrase(phrase, call);
    const name = found && (call.operands[found.words.length] ?? call.options.given.at(-1)?.value);
    if (name) outer.world.selected.set(key, name);
  }
  const judged = classify(tool, call, tool.judge?.(call));
  const targets = lazy(() => targetsOf(tool, call));
  const command = [call.name, judged.words].filter(Boolean).join(" ");
  emitOperation(call, tool.on, judged, command, targets);
  if (entry) return followElsewhere(call, tool.on, entry, targets);
  return judged.does === "secret" ? [storedSecret(call, command)] : [];
}
