import { currentToolName } from "./names.ts";
import { namesTool } from "./permissions/rule.ts";
import type { Subagent } from "./subagents.ts";

const MEMORY_TOOLS = ["Read", "Write", "Edit"];

/** These talk to the person, so no subagent is offered them, whatever it lists. */
export const SESSION_ONLY_TOOLS = ["AskUserQuestion", "EnterPlanMode"];

/** A pattern in a subagent's list is discarded: `Bash(git diff *)` stands for all of `Bash`. */
export const toolOfEntry = (entry: string): string => currentToolName(entry.replace(/\(.*/s, "").trim());

/** The key of its frontmatter that keeps `tool` from a subagent, if one does. */
export function keyWithholding(
  { tools, disallowedTools, fields }: Subagent,
  tool: string,
): "tools" | "disallowedTools" | undefined {
  const isIn = (entries: readonly string[]): boolean => entries.some((entry) => namesTool(toolOfEntry(entry), tool));
  if (isIn(disallowedTools)) return "disallowedTools";
  return !tools || isIn(tools) || (fields.memory && MEMORY_TOOLS.includes(tool)) ? undefined : "tools";
}

export const hasTool = (subagent: Subagent, tool: string): boolean =>
  !SESSION_ONLY_TOOLS.includes(tool) && !keyWithholding(subagent, tool);
