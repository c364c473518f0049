import { memoize } from "../../host/lazy.ts";
import { isInside } from "../../host/paths.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import { isGuarded, type Policy, type Rule } from "../../knowledge/policy/policy.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { backingsIn } from "../checks/enforcement/backing.ts";
import { policyOf } from "../checks/policy/project-policy.ts";
import type { Project } from "../checks/project.ts";
import { lockedAgents } from "../install/sync.ts";
import { rungsThatLock } from "../prove/installed-locks.ts";
import { rulesCovering } from "./covers.ts";
import { type WrittenRule, writtenRules } from "./written-rules.ts";

export interface Standing extends WrittenRule {
  /** `open`: nothing is proposed for it, or for the part of it that no rule holds. */
  readonly state: "locked" | "lockable" | "open";
  /** The rules of the policy that stand for it, or for a part of it. */
  readonly rules: readonly Rule[];
  /** What enforces it. Empty for a rule of the policy that is not synced, or only watches. */
  readonly by: readonly (Rung | "gitignore")[];
}

export type Counts = Record<Standing["state"], number>;

/** The rungs that carry the rule, if each of the policy's agents that can be locked meets one. */
const rungsFor = memoize((project: Project) =>
  memoize((policy: Policy) =>
    memoize((rule: Rule): Rung[] => {
      const each = lockedAgents(project.host, policy)
        .map((agent) => ({ agent, rungs: rungsThatLock(rule, policy, agent, project.session) }))
        // No `sync` can give a guard to an agent without hooks, and `sync` says so.
        .flatMap(({ agent, rungs }) => (agent.locks.hooks || rungs.length > 0 ? [rungs] : []));
      return each.every((rungs) => rungs.length > 0) ? [...new Set(each.flat())] : [];
    }),
  ),
);

const bySentence = memoize((policy: Policy) => {
  const rules = new Map<string, Rule[]>();
  for (const rule of policy.rules.filter((one) => isGuarded(one) || one.check)) {
    const key = lettersOf(rule.quote ?? rule.say);
    rules.set(key, [...(rules.get(key) ?? []), rule]);
  }
  return rules;
});

function standingOf(project: Project, written: WrittenRule): Standing {
  const { directive, draft } = written;
  const policy = policyOf(project)?.policy;
  const named = policy && bySentence(policy).get(lettersOf(directive.sentence));
  const rules = named ?? (policy && draft && rulesCovering(draft, policy.rules)) ?? [];
  if (policy && rules.length > 0) {
    const each = rules.map(rungsFor(project)(policy));
    const by = each.every((rungs) => rungs.length > 0) ? [...new Set(each.flat())] : [];
    // A rule that a person wrote for the sentence may hold more of it than the proposal does.
    const isPart = !!draft && !directive.isWhole && (!named || named.every(({ say }) => say === draft.say));
    return { ...written, rules, by, state: by.length === 0 ? "lockable" : isPart ? "open" : "locked" };
  }
  if (!draft) return { ...written, rules, by: [], state: "open" };
  const backings = backingsIn(project).filter(
    ({ at }) => at.file === directive.at.file && at.line === directive.at.line,
  );
  const isBacked = backings.length > 0 && backings.every(({ backed }) => backed === "yes");
  const by = isBacked ? [...new Set(backings.flatMap((backing) => backing.by))] : [];
  return { ...written, rules, by, state: isBacked ? "locked" : "lockable" };
}

/** Each written rule of the checked folder, with what locks it or could. */
export const standings = (project: Project): Standing[] =>
  writtenRules(project)
    .filter(({ file }) => isInside(project.folder, file.path))
    .map((written) => standingOf(project, written));

export function countsOf(all: readonly Pick<Standing, "state">[]): Counts {
  const count = (state: Standing["state"]): number => all.filter((one) => one.state === state).length;
  return { locked: count("locked"), lockable: count("lockable"), open: count("open") };
}
