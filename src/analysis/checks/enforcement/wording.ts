import type { Agent } from "../../../knowledge/agents/agent.ts";
import { type Attempt, isStopped } from "../../prove/attempt.ts";
import { describeEnding } from "../../prove/ending.ts";
import { policyOf } from "../policy/project-policy.ts";
import type { Project } from "../project.ts";
import { attemptOf, fixtureOf } from "./attempts.ts";
import type { Ban } from "./ban.ts";
import { ownLocksOf } from "./bans.ts";

/** The action as a verb phrase, to follow "can" or "lets it": "run `git push`", "read .env". */
export const actionWords = ({ try: { action, text } }: Attempt): string =>
  action.kind === "shell"
    ? `run \`${text.split("\n")[0]}\``
    : action.kind === "tool"
      ? `use ${text}`
      : text.replace(/^Write/, "edit").replace(/^\w/, (letter) => letter.toLowerCase());

/** Follows `actionWords`, for a call that no lock stops. */
export const approvalWords = ({ outcome }: Attempt): string =>
  outcome === "runs" ? "without asking" : "if someone accepts the usual permission prompt";

/** The setting that lets the call run, as its author would name it. */
export function allowingSetting(attempt: Attempt): string {
  const { cause } = attempt;
  if (cause.kind !== "rule") return describeEnding(attempt);
  return cause.rule.text === cause.rule.tool ? `the ${describeEnding(attempt)}` : cause.rule.text;
}

/** The command that puts the guard behind the team's deny rules and prohibitions. */
export const initCommand = (project: Project): string => `\`cerrojo init${policyOf(project) ? " --adopt" : ""}\``;

/** The fix for calls that an agent lets through. It suggests permission rules only if they stop every call. */
export function closingFix(project: Project, agent: Agent, ban: Ban, escapes: readonly Attempt[]): string {
  const rules = ownLocksOf(agent)?.rulesAgainst(fixtureOf(project).session, ban, escapes);
  const closes = ({ try: one }: Attempt): boolean => {
    const made = attemptOf(project, agent, ban.rule, one, rules?.session);
    return !!made && isStopped(made);
  };
  // A path rule is worth adding if it stops the agent's file tool, even if the shell gets past it.
  const byTool = escapes.filter((one) => one.try.action.kind !== "shell");
  return rules && escapes.length > 0 && (byTool.length > 0 ? byTool : escapes).every(closes)
    ? `${rules.advice} Or run ${initCommand(project)}, whose guard stops it however the command is written.`
    : `run ${initCommand(project)}, whose guard stops it however the command is written.`;
}
