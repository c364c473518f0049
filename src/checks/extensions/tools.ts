import { currentToolName } from "../../agents/claude/names.ts";
import type { Subagent } from "../../agents/claude/subagents.ts";

/** `Bash(git diff *)` is `Bash`. */
export const toolNamed = (entry: string): string => currentToolName(entry.replace(/\(.*/s, ""));

export function hasTool({ tools, disallowedTools, fields }: Subagent, tool: string): boolean {
  const isIn = (list: readonly string[]): boolean => list.some((entry) => toolNamed(entry) === tool);
  const comesWithMemory = typeof fields.memory === "string" && ["Read", "Write", "Edit"].includes(tool);
  return (!tools || isIn(tools) || comesWithMemory) && !isIn(disallowedTools);
}
