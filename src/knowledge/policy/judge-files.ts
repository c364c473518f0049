import { type Changes, exists } from "../../effects/changes.ts";
import type { Effect } from "../../effects/effect.ts";
import { judgeEffects } from "./judge.ts";
import type { Policy } from "./policy.ts";
import type { JudgeContext, Verdict } from "./verdict.ts";

/** A write of one file of `changes` or, without `how`, a delete. */
export function fileEffect(changes: Changes, path: string, how?: () => "create" | "change"): Effect {
  const find = (matches: (path: string) => boolean): string | undefined => (matches(path) ? path : undefined);
  const facts = { path, recursive: false, find, changes, chain: [] };
  return how ? { kind: "write", how, ...facts } : { kind: "delete", ...facts };
}

/** Judges changes that are already made by all the rules on files and on their content. `require` is left out. */
export function judgeFiles(policy: Policy, changes: Changes, context: JudgeContext): Verdict {
  const effects = changes.all().map((change) => {
    const how = () => (exists(change.before()) && exists(change.committed()) ? "change" : "create");
    const effect = fileEffect(changes, change.path, exists(change.after()) ? how : undefined);
    return effect.kind === "delete" ? { ...effect, isCommitted: () => exists(change.committed()) } : effect;
  });
  return judgeEffects(policy, effects, context);
}

/** Judges a whole piece of work by the rules' `require` alone. */
export function judgeRequired(policy: Policy, changes: Changes, context: JudgeContext): Verdict {
  const rules = policy.rules.map((rule) => ({ ...rule, deny: [], ask: [] }));
  const nothing = (): [] => [];
  const whole = { root: policy.root, branch: undefined, files: nothing, added: nothing, changes: () => changes };
  return judgeEffects({ ...policy, rules }, [{ kind: "commit", ...whole, chain: [] }], context);
}
