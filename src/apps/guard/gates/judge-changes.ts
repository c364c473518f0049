import type { Effect } from "../../../effects/effect.ts";
import type { Host } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { join, relative } from "../../../host/paths.ts";
import { judgeEffects } from "../../../knowledge/policy/judge.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { adviceOf } from "../../../knowledge/policy/refusal.ts";
import type { Match, Verdict } from "../../../knowledge/policy/verdict.ts";
import { lazyScanner } from "../scanner.ts";
import { addedText, type Change } from "./git.ts";

export function commitEffect(root: string, changes: readonly Change[], branch?: string): Effect {
  const kept = changes.filter(({ how }) => how !== "delete");
  const added = lazy(() => addedText(root, kept).map(({ path, text }) => ({ path: join(root, path), text })));
  return { kind: "commit", root, branch, files: () => kept.map(({ path }) => join(root, path)), added, chain: [] };
}

export const fileEffects = (root: string, changes: readonly Change[]): Effect[] =>
  changes.map(({ path: name, how }) => {
    const path = join(root, name);
    const facts = {
      path,
      recursive: false,
      find: (matches: (path: string) => boolean) => (matches(path) ? path : undefined),
    };
    return how === "delete"
      ? { kind: "delete", ...facts, chain: [] }
      : { kind: "write", how: () => how, ...facts, chain: [] };
  });

/** Git does not say which program made a change, so a rule with `unless-via` is left to the guard. */
export function judgeInGit(
  host: Host,
  policy: Policy,
  effects: readonly Effect[],
  excepted?: ReadonlySet<string>,
): Verdict {
  const rules = policy.rules.filter(({ unlessVia }) => unlessVia.length === 0);
  return judgeEffects({ ...policy, rules }, effects, {
    host,
    cwd: policy.root,
    findSecrets: lazyScanner.findSecrets,
    excepted,
  });
}

export function describeMatch({ rule, what }: Match, policy: Policy): string {
  const lines = [
    `Rule ${rule.id} (${relative(policy.root, rule.at.file)}:${rule.at.line}): ${rule.say}`,
    `It would ${what}.`,
    ...adviceOf(rule),
  ];
  return lines.join("\n");
}
