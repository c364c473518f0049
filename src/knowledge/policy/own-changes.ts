// What a program that the guard could not read has done to the guard's own files.

import { exists, type FileChange } from "../../effects/changes.ts";
import { relative } from "../../host/paths.ts";
import { CHECKS_WORKFLOW, GUARD_FOLDER, RULES_WORKFLOW } from "./installed-files.ts";
import { HOOK_FILES } from "./known-agents.ts";
import { ownRule } from "./own-rules.ts";
import { PIN_FILE, POLICY_FILE, type Policy } from "./policy.ts";
import { keepsGuard } from "./registration.ts";
import type { Match } from "./verdict.ts";
import { readable } from "./versions.ts";

/** A formatter may change spaces, quotes and the commas that end lists. */
const unformatted = (text: string | undefined): string | undefined => text?.replace(/[\s"',]/g, "");

export type Breach = Pick<Match, "rule" | "what" | "answer">;

function breachBy(change: FileChange, policy: Policy): Breach | [] {
  const name = relative(policy.root, change.path);
  const isPolicy = [POLICY_FILE, PIN_FILE, RULES_WORKFLOW, CHECKS_WORKFLOW].includes(name);
  const isRegistration = HOOK_FILES.includes(name);
  if (!isPolicy && !isRegistration && !name.startsWith(`${GUARD_FOLDER}/`)) return [];
  const [before, after] = [readable(change, "before")?.text, readable(change, "after")?.text];
  const what = `${exists(change.after()) ? "change" : "delete"} ${name}`;
  if (isPolicy)
    return unformatted(before) === unformatted(after)
      ? []
      : { rule: ownRule("policy-edit", policy), answer: "ask", what };
  if (isRegistration && (before === undefined || after === undefined || keepsGuard(before, after))) return [];
  return { rule: ownRule("guard-is-for-people", policy), answer: "deny", what };
}

/** The first breach of each of the guard's own rules. */
export const ownBreaches = (policy: Policy, changes: readonly FileChange[]): Breach[] =>
  changes
    .flatMap((change) => breachBy(change, policy))
    .filter(({ rule }, at, all) => all.findIndex((other) => other.rule.id === rule.id) === at);
