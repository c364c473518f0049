import { memoize } from "../../../host/lazy.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { ruleFrom } from "../../../knowledge/policy/draft.ts";
import type { BanTraits } from "../../../knowledge/policy/effect-module.ts";
import { manualOf } from "../../../knowledge/policy/match.ts";
import type { EffectPattern, Rule } from "../../../knowledge/policy/policy.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import type { HookResults } from "../../decide/conditions.ts";
import type { Attempt } from "../../prove/attempt.ts";
import type { Try } from "../../prove/tries.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";

/** One effect that the team forbids, as a rule that can be tried. */
export interface Ban {
  readonly pattern: EffectPattern;
  readonly rule: Rule;
}

/** How many bans of each kind `check` tries. `cerrojo test` tries them all. */
export const MOST_BANS = 200;

/** Bans of one effect share their rule, and so are tried once. */
const rulesOf = memoize((_: Project) => new Map<string, Rule>());

export const traitsOf = (pattern: EffectPattern): BanTraits => manualOf(pattern).asBan?.(pattern) ?? {};

export function banOf(project: Project, pattern: EffectPattern, list: "deny" | "ask", at: Place): Ban {
  const id = JSON.stringify([list, pattern]);
  const rule =
    rulesOf(project).get(id) ??
    ruleFrom({ id, say: id, [list]: [pattern], stops: [...(traitsOf(pattern).habits ?? [])] }, at);
  rulesOf(project).set(id, rule);
  return { pattern: rule[list][0] ?? pattern, rule };
}

export const denyBanOf = (project: Project, pattern: EffectPattern, at: Place): Ban =>
  banOf(project, { ...pattern, ...traitsOf(pattern).meant }, "deny", at);

/** Whether an agent might do it in the course of its work, and it is hard to undo. */
export const isCostly = (pattern: EffectPattern): boolean => !traitsOf(pattern).isMinor;

/** Whether the effect comes from a package script, a make target or a shell script. */
export const isTask = ({ match }: Try): boolean => !!match?.effect.chain.some(({ script }) => script);

/** Agents do type `git -C`, but no text-matching rule can cover it, so that gap is treated as minor. */
export const usesGitDashC = ({ text }: Try): boolean => text.includes("git -C ");

/** What the checks on locks learn of one agent beyond `Agent`. An agent's `checks/own-locks.ts` exports it. */
export interface OwnLocks {
  readonly agent: Agent;
  /** Its deny rules that are in force. Its own checks report their gaps. */
  denyBans(project: Project): readonly Ban[];
  /** Whether one of its files loads only after a matching file is read. */
  isScoped(file: InstructionFile): boolean;
  /** The outcome of each hook that need not be run, since it cannot object to `tries`. */
  hookResults(project: Project, tries: readonly Try[]): HookResults;
  /** The commands of its hooks, and the scripts that they start. */
  hookTexts(project: Project): readonly string[];
  /** Permission rules that might stop `escapes`: as advice, and as a copy of `session` that has them. */
  rulesAgainst(
    session: Session,
    ban: Ban,
    escapes: readonly Attempt[],
  ): { advice: string; session: Session } | undefined;
}
