import type { Moment, Policy, Rule } from "./policy.ts";
import { adviceOf } from "./refusal.ts";

const SHOWN_LINES = 40;
const SHOWN_LENGTH = 6000;

/** How many times in a row a failing check sends an agent back to work. */
export const MAX_CHECK_ROUNDS = 3;

export const checkedAt = ({ rules }: Policy, moment: Moment, excepted?: ReadonlySet<string>): Rule[] =>
  rules.filter(({ id, check, when }) => check && when.includes(moment) && !excepted?.has(id));

/** `ending` follows the command's name: "ended with status 1". */
export function checkFailure(command: string, ending: string, output: string, mask: (text: string) => string): string {
  const tail = mask(output.slice(-4 * SHOWN_LENGTH))
    .trimEnd()
    .split("\n")
    .slice(-SHOWN_LINES);
  return `Its check, \`${command}\`, ${ending}.\n${tail.join("\n").slice(-SHOWN_LENGTH)}`.trimEnd();
}

export const brokenRule = (rule: Rule, failure: string): string =>
  [`Rule ${rule.id}: ${rule.say}`, ...adviceOf(rule), failure].filter(Boolean).join("\n");

/** What an agent is told when it wants to finish with broken rules. */
export const unfinishedWork = (broken: readonly string[]): string =>
  [
    "cerrojo: a check fails, so the work is not finished.",
    ...broken,
    "Fix the cause, not the check. If your work did not cause it, say so and change nothing.",
  ].join("\n\n");
