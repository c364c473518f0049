import { shortPath } from "../../host/paths.ts";
import { placeOfRule } from "./levels.ts";
import type { Breach } from "./own-changes.ts";
import { ANY_SCRIPT, type Policy } from "./policy.ts";
import { adviceOf } from "./refusal.ts";

/** Copilot drops a hook's output if it is over 10 kB. */
const MAX_REPORT_LENGTH = 8000;

/** `subject` names what broke the rule: "The call", "Your work". */
export function describeBreach({ rule, what, answer }: Breach, policy: Policy, subject: string): string {
  const scripts = rule.unlessVia.map((script) => (script === ANY_SCRIPT ? "the project's committed scripts" : script));
  return [
    `Rule ${rule.id} (${placeOfRule(rule, policy, (file) => shortPath(file, policy.root))}): ${rule.say}`,
    `${subject} had this effect: ${what}.`,
    ...(answer === "ask" ? ["That needs a person's approval. Ask for it, or take the change back."] : []),
    ...(rule.unlessVia.length > 0 ? [`The rule allows that only through ${scripts.join(", ")}.`] : []),
    ...adviceOf(rule),
  ].join("\n");
}

/** For a call that ran so long that somebody else may have changed the files meanwhile. */
export const describeUnsureBreach = (breach: Breach, policy: Policy, seconds: number): string =>
  `${describeBreach(breach, policy, "The call, or somebody else's edit,")}\nThe call ran or waited for ${seconds} s, and the guard cannot tell who changed the file in that time. Take back only what your call did.`;

const report = (head: string, broken: readonly string[]): string =>
  [
    head,
    ...broken.map((text) => {
      const room = MAX_REPORT_LENGTH / broken.length;
      return text.length > room ? `${text.slice(0, room / 2)}\n…\n${text.slice(-room / 2)}` : text;
    }),
    "Fix the cause, not the rule or its check, and keep other uncommitted work. If you did not cause it, or cannot fix it, say so and change nothing.",
  ].join("\n\n");

/** What an agent is told straight after a call. */
export const brokenByCall = (broken: readonly string[]): string =>
  report("cerrojo: that call left a rule broken. Nothing was undone.", broken);

/** What an agent is told when it wants to finish with broken rules. */
export const unfinishedWork = (broken: readonly string[]): string =>
  report("cerrojo: a rule is broken, so the work is not finished.", broken);
