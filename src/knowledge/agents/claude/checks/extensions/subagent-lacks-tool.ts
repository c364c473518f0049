import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { SESSION_TOOLS } from "../../names.ts";
import { hasTool, SESSION_ONLY_TOOLS } from "../../subagent-tools.ts";
import type { Subagent } from "../../subagents.ts";
import { projectSubagents, realFile } from "./found.ts";

const NAMES = `(${[...SESSION_TOOLS, "Task", "Grep", "Glob"].join("|")})`;
const ORDER = "(?:[Uu]se|[Cc]all|[Ii]nvoke|[Uu]sing|[Uu]sa|[Uu]sar|[Ll]lama a)";
const SENTENCE = "(?:^|[.:] |[Tt]hen |[Aa]lways |MUST )";

/** An instruction in a prompt, and the tools that can carry it out. Any one of them is enough. */
const NEEDS: readonly [RegExp, (named: string) => string[]][] = [
  [
    new RegExp(
      `\\b${ORDER} (?:the |la herramienta )?(?:\`${NAMES}\`|${NAMES} tool\\b|(?=[A-Z][a-z]+[A-Z])${NAMES}\\b)`,
    ),
    (named) => (named === "Task" ? ["Agent"] : /^(?:Grep|Glob)$/.test(named) ? [named, "Bash"] : [named]),
  ],
  [
    new RegExp(
      `${SENTENCE}(?:[Ss]ave|[Ww]rite|[Gg]uarda|[Ee]scribe)(?: [\\w-]+){0,4} (?:to|in|en|as):? \`[^\`\\s]+(?:\\.\\w+|/)\``,
    ),
    () => ["Write", "Edit", "Bash"],
  ],
  [
    new RegExp(
      `${SENTENCE}(?:[Rr]un|[Ee]jecutar?):? \`(?:git|gh|npm|pnpm|yarn|npx|bun|make|cargo|go|pytest|uv|dotnet) `,
    ),
    () => ["Bash"],
  ],
];
const WORTH_READING = /\b(?:use|usar?|using|call|invoke|llama|save|write|guarda|escribe|run|ejecutar?)\b/i;
/** The sentence forbids the action, or tells the subagent to recommend it to someone else. */
const NO_ORDER =
  /\b(?:not|never|no|cannot|can't|don't|without|instead|nunca|sin|if available|user|caller|parent|orchestrator|main (?:agent|session)|should|recommend\w*|suggest\w*|fix|verify|check|ensure)\b/i;

function* needs(subagent: Subagent): Generator<{ tool: string; said: string; line: number }> {
  const { markdown } = subagent;
  for (const block of markdown.blocks) {
    if (!["paragraph", "item"].includes(block.kind) || block.quoted || !WORTH_READING.test(block.text)) continue;
    const text = block.text.replaceAll("**", "");
    for (const [order, toolsFor] of NEEDS) {
      const match = order.exec(text);
      if (!match) continue;
      const tools = toolsFor(match[1] ?? match[2] ?? match[3] ?? "");
      const before =
        text
          .slice(0, match.index + 2)
          .split(/[.!?]\s/)
          .at(-1) ?? "";
      const lead = `${before} ${block.item?.list.intro?.text.slice(-80) ?? ""}`;
      if (tools.some((tool) => hasTool(subagent, tool)) || NO_ORDER.test(lead)) continue;
      const line = block.line + text.slice(0, match.index).split("\n").length - 1;
      yield { tool: tools[0] ?? "", said: match[0].replace(/^[.:] /, "").replace(/ $/, " …`"), line };
    }
  }
}

export const subagentLacksTool = defineCheck({
  code: "subagent-lacks-tool",
  severity: "warning",
  what: "A subagent's prompt tells it to use a tool, save a file or run a command, and its `tools` leave that out.",
  why: "The list is a hard limit, so the step is skipped or the subagent gives up.",
  fix: "Add the tool, or change the prompt.",
  find: (project) =>
    projectSubagents(project).active.flatMap((subagent): Claim[] => {
      if (!subagent.tools || !hasTool(subagent, "Read")) return [];
      const firsts = new Map([...needs(subagent)].reverse().map((need) => [need.tool, need]));
      return [...firsts.values()].map(({ tool, said, line }) => ({
        at: { file: realFile(project, subagent.path), line },
        cause: tool,
        ...(SESSION_ONLY_TOOLS.includes(tool)
          ? {
              message: `The prompt of ${subagent.name} says "${said}", but subagents cannot use ${tool}.`,
              fix: "have it return its question or plan to the caller.",
            }
          : {
              message: `The prompt of ${subagent.name} says "${said}", but its \`tools\` list lacks ${tool}.`,
              fix: `add ${tool} to \`tools\`, or take the step out of the prompt.`,
            }),
      }));
    }),
  fires: {
    "a named tool": subagentWith("tools: Read, Edit", "If a path matches, call `EnterWorktree` first."),
    "a tool that only the main session has": subagentWith(
      "tools: Read, AskUserQuestion",
      "Use AskUserQuestion when in doubt.",
    ),
    "a report": subagentWith("tools: Read, Grep", "Save the report to `reports/review.md`."),
    "a command": subagentWith("tools: Read, Grep", "1. Run `git diff` to see the change."),
  },
  quiet: {
    "it has the tool": subagentWith("tools: Read, Bash", "Run `git diff`. Save the report to `reports/review.md`."),
    forbidden: subagentWith("tools: Read", "Never use the Edit tool."),
    "advice to pass on": subagentWith("tools: Read", "Suggest to the user: run `npm test`."),
  },
});
