// Which changes a policy needs to see once a call has run. `apps/guard/after` finds them.

import { listedChanges } from "../../effects/changes.ts";
import type { Effect } from "../../effects/effect.ts";
import { isFollowedExactly, programNamed } from "../../effects/programs/index.ts";
import { isKnown } from "../../effects/unknown.ts";
import type { Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { type BindingPolicy, reachedPolicies } from "./binding.ts";
import { withoutBraces } from "./fields.ts";
import { goesViaAllowedScript } from "./judge.ts";
import { fileEffect } from "./judge-files.ts";
import { isWritePattern } from "./match-file.ts";
import { pathSet } from "./path-set.ts";
import { type EffectPattern, isContentPattern, type Policy, patternsOf, type Rule } from "./policy.ts";
import { checkedAt, followsChanges } from "./rule-checks.ts";
import { ruleFoldersOf } from "./rule-folders.ts";
import type { Match } from "./verdict.ts";

const patternsIn = ({ rules }: Policy): EffectPattern[] => rules.flatMap(patternsOf);
const pathsOf = (pattern: EffectPattern) => ("paths" in pattern ? pattern.paths : undefined);

/** Git's view of the project cannot show what happened outside it. */
const showsInProject = (pattern: EffectPattern): boolean =>
  isContentPattern(pattern) ||
  (isWritePattern(pattern) &&
    !("outside" in pattern && pattern.outside) &&
    !pathsOf(pattern)?.every((path) => path.startsWith("~/")));

/** The rules that act on a change even when the guard let it through: by a check on its files, or by `require`. */
const rulesOnEveryChange = (policy: Policy): Rule[] => [
  ...checkedAt(policy, "edit"),
  ...checkedAt(policy, "stop").filter(followsChanges),
  ...policy.rules.filter(({ require }) => require.length > 0),
];

/** Whether the policy needs the hook that runs after a call. */
export const looksAfterCalls = (policy: Policy): boolean =>
  patternsIn(policy).some(showsInProject) || rulesOnEveryChange(policy).length > 0;

/** Whether it needs the hook that runs before the agent finishes. */
export const looksAtStop = (policy: Policy): boolean => looksAfterCalls(policy) || checkedAt(policy, "stop").length > 0;

/** The policies of the subfolders that hold these files. */
export function policiesBelow(host: Host, bound: readonly BindingPolicy[], paths: readonly string[]): Policy[] {
  const none = listedChanges(host, []);
  const effects = paths.map((path) => fileEffect(none, path));
  return reachedPolicies(host, bound, effects).flatMap(({ binding }) => binding.policy ?? []);
}

/** Whether files may change that the call's effects do not name one by one. */
export function hidesChanges(effect: Effect): boolean {
  switch (effect.kind) {
    case "run": {
      if (effect.isBuiltIn) return false;
      // A project's own script may be named like a program: `bin/test`.
      const isScript = effect.chain.some(({ text }) => text.includes(`/${effect.program}`));
      const program = effect.known && !isScript ? programNamed(effect.program) : undefined;
      return !program || !(program.inert || isFollowedExactly(program));
    }
    case "write":
    case "delete":
      return effect.recursive || effect.unresolved !== undefined;
    case "tool":
      return /^(mcp__|MCP:)/.test(effect.name);
    default:
      return effect.kind === "unparsed";
  }
}

/** Whether this write or delete must be judged again after it has happened. */
export function awaitsResult(policy: Policy, effect: Effect): boolean {
  if (rulesOnEveryChange(policy).length > 0) return true;
  if (effect.kind !== "write" || !patternsIn(policy).some(isContentPattern)) return false;
  const after = effect.changes?.of(effect.path)?.after();
  return !after || ("text" in after ? !isKnown(after.text) : after.problem !== "missing");
}

/** The rules that the call may break: a person was asked about them, or it runs one of their `unless-via` scripts. */
export function waivedRules(
  host: Host,
  policy: Policy,
  effects: readonly Effect[],
  matches: readonly Match[],
): string[] {
  const ruleFolders = lazy(() => ruleFoldersOf(host, policy.root));
  const isWaived = (rule: Rule): boolean =>
    matches.some((match) => match.rule === rule) ||
    (rule.unlessVia.length > 0 && effects.some((effect) => goesViaAllowedScript(rule, effect, ruleFolders())));
  return policy.rules.filter(isWaived).map(({ id }) => id);
}

/** Tests whether a rule may need the text that a file had. A file that agents may not read is never copied. */
export function worthCopying(host: Host, policies: readonly Policy[]): (path: string) => boolean {
  const sets = (listsOf: (policy: Policy) => (readonly string[] | undefined)[]) =>
    lazy(() =>
      policies.flatMap((policy) => {
        const ruleFolders = ruleFoldersOf(host, policy.root);
        return listsOf(policy).map((paths) => (paths?.length ? pathSet(paths, ruleFolders) : undefined));
      }),
    );
  const watched = sets((policy) => [
    ...patternsIn(policy).filter(showsInProject).map(pathsOf),
    ...rulesOnEveryChange(policy).map(({ scope, require }) =>
      require.length > 0 ? undefined : scope.flatMap(withoutBraces),
    ),
  ]);
  const secret = sets((policy) => patternsIn(policy).flatMap((one) => (one.effect === "read" ? [one.paths] : [])));
  return (path) => watched().some((set) => set?.has(path) ?? true) && !secret().some((set) => set?.has(path));
}
