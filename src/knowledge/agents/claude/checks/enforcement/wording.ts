import { policyOf } from "../../../../../analysis/checks/policy/project-policy.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import type { Attempt } from "../../../../../analysis/prove/attempt.ts";
import { describeEnding } from "../../../../../analysis/prove/ending.ts";

/** The action as a verb phrase, to follow "can" or "lets it": "run `git push`", "read .env". */
export const actionWords = ({ try: { action, text } }: Attempt): string =>
  action.kind === "shell"
    ? `run \`${text.split("\n")[0]}\``
    : action.kind === "tool"
      ? `use ${text}`
      : text.replace(/^Write/, "edit").replace(/^\w/, (letter) => letter.toLowerCase());

/** The line of the settings that lets it run, as its author would name it. */
export function allowingSetting(attempt: Attempt): string {
  const { cause } = attempt;
  if (cause.kind !== "rule") return describeEnding(attempt);
  return cause.rule.text === cause.rule.tool ? `the ${describeEnding(attempt)}` : cause.rule.text;
}

/** The command that puts the guard behind the team's deny rules and prohibitions. */
export const initCommand = (project: Project): string => `\`cerrojo init${policyOf(project) ? " --adopt" : ""}\``;
