import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { toolOfEntry } from "../../subagent-tools.ts";
import { placeOfKey, projectSubagents } from "./found.ts";

const narrows = (entry: string): boolean => /^\w+\((?!\*?\*?\))/.test(entry) && toolOfEntry(entry) !== "Agent";

export const subagentToolPattern = defineCheck({
  code: "subagent-tool-pattern",
  severity: "warning",
  what: "A subagent's `tools` or `disallowedTools` has a pattern, such as `Bash(git diff *)`.",
  why: "Claude Code discards the pattern and keeps the name: the subagent gets the whole tool, or loses all of it.",
  fix: "List the bare tool, and limit commands with a PreToolUse hook in the subagent's frontmatter, or with permission rules.",
  find: (project) =>
    projectSubagents(project).active.flatMap((subagent) =>
      (["tools", "disallowedTools"] as const).flatMap((key): Claim | [] => {
        const list = subagent[key] ?? [];
        const entry = list.find((one) => narrows(one) && !list.includes(toolOfEntry(one)));
        if (!entry) return [];
        return {
          at: placeOfKey(project, subagent, key),
          cause: key,
          message: `\`${entry}\` ${key === "tools" ? "gives" : "denies"} ${subagent.name} the whole ${toolOfEntry(entry)} tool: Claude Code ignores patterns in \`${key}\`.`,
          fix: "set the limit with a PreToolUse hook under `hooks`, or with permission rules in settings.",
        };
      }),
    ),
  fires: {
    tools: subagentWith("tools: Read, Bash(git diff *)"),
    denied: subagentWith("disallowedTools: Bash(git push *)"),
  },
  quiet: { "bare names": subagentWith("tools: Read, Bash(*), Agent(worker)") },
});
