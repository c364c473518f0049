import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { tokensIn } from "../../../../../syntax/formats/tokens.ts";
import { grouped } from "../../../../../syntax/formats/wording.ts";
import { claudeSubagents } from "../../subagents.ts";
import { placeOfKey } from "./found.ts";

const BUDGET_TOKENS = 15_000;

export const subagentDescriptionsOverBudget = defineCheck({
  code: "subagent-descriptions-over-budget",
  severity: "warning",
  what: "The descriptions of the subagents come to more than 15,000 tokens.",
  why: "They are sent in every session, and past that figure Claude Code warns at each start.",
  fix: "Say in each description only when to use the subagent, and move examples into the prompt below it.",
  find(project) {
    const { active } = claudeSubagents(project.session);
    const sizes = active.map((subagent) => ({
      subagent,
      tokens: tokensIn(`${subagent.name}: ${subagent.description}`),
    }));
    const total = sizes.reduce((sum, { tokens }) => sum + tokens, 0);
    const [longest] = sizes.toSorted((a, b) => b.tokens - a.tokens);
    if (total <= BUDGET_TOKENS || !longest) return [];
    return [
      {
        at: placeOfKey(project, longest.subagent, "description"),
        message: `Subagent descriptions add about ${grouped(total)} tokens to every session, over Claude Code's budget of 15,000. This one is the longest, at ${grouped(longest.tokens)}.`,
        fix: "say in each description only when to use the subagent, and move examples into the prompt.",
      },
    ];
  },
  fires: { long: subagentWith(`description: ${"Use it for this. ".repeat(4000)}`) },
  quiet: { short: subagentWith("description: Use after a change.") },
});
