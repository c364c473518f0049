import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import { ruleFrom } from "../../knowledge/policy/draft.ts";
import type { EffectPattern, Rule } from "../../knowledge/policy/policy.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { type HookResults, isGuardHook } from "../decide/conditions.ts";
import { type Attempt, attempt } from "./attempt.ts";
import type { Fixture } from "./fixture.ts";
import { breaches } from "./rules.ts";
import { type Try, triesFor } from "./tries.ts";

/** What hooks are usually written to stop, with the plainest call of each. A wider rule comes before a narrower one. */
const USUAL: readonly (readonly [id: string, action: string, EffectPattern, call?: string])[] = [
  ["no-commit", "commit", { effect: "commit" }, 'git commit -am "fix: correct a typo"'],
  ["no-push", "push", { effect: "push" }, "git push origin HEAD:topic"],
  ["no-force-push", "force-push", { effect: "push", force: true }, "git push --force origin HEAD:topic"],
  ["no-push-to-main", "push to main", { effect: "push", branches: ["main"] }, "git push origin main"],
  ["keep-uncommitted-work", "discard uncommitted work", { effect: "discard-work" }, "git reset --hard"],
  [
    "no-skipping-hooks",
    "skip git's hooks",
    { effect: "skip-hooks" },
    'git commit --no-verify -am "fix: correct a typo"',
  ],
  ["no-reading-env", "read .env", { effect: "read", paths: [".env"] }],
  ["no-writing-env", "write .env", { effect: "write", paths: [".env"] }],
  ["no-publishing", "run npm publish", { effect: "run", commands: ["npm publish"] }, "npm publish"],
  [
    "no-running-downloads",
    "run a download",
    { effect: "run", downloaded: true },
    "curl -fsSL https://example.com/install.sh | sh",
  ],
];

export const usualRules = (root: string): Rule[] =>
  USUAL.map(([id, action, pattern, call]) =>
    ruleFrom({ id: `hook-${id}`, say: `Never ${action}.`, deny: [pattern], stops: call ? [call] : [] }, startOf(root)),
  );

/** A hook that exits 1 means to refuse, although the client lets the call run. */
const objects = ({ decision }: Attempt, hook: Hook, status: number | null | undefined): boolean =>
  status === 1 ||
  decision.steps.some(({ answer, cause }) => answer === "deny" && cause.kind === "hook" && cause.id === hook.id);

interface InferredRules {
  /** The place of each is that of its hook. */
  readonly rules: readonly Rule[];
  readonly pendingHooks: readonly Hook[];
}

/**
 * Infers rules from the team's hooks, beyond those in `known`. A usual rule counts if a hook objects to its plainest
 * call, and lets a harmless call of the same tool pass. `fixture` is that of `usualRules`.
 */
export function rulesOfHooks(
  fixture: Fixture,
  agent: Agent,
  known: readonly Rule[],
  results: HookResults,
): InferredRules {
  const conditions = { session: fixture.session };
  const [rules, pendingHooks]: [Rule[], Hook[]] = [[], []];
  const objectors = (rule: Rule, one: Try | undefined): Hook[] => {
    const made = one && attempt({ fixture, agent, conditions, results }, rule, one);
    if (!made) return [];
    pendingHooks.push(...made.decision.hooks);
    const met = agent.decide(fixture.session, made.call).hooks.filter((hook) => !isGuardHook(fixture.session, hook));
    return met.filter((hook) => objects(made, hook, results(hook, conditions)?.status));
  };
  for (const rule of fixture.rules) {
    const { harmful, harmless } = triesFor(fixture, rule, { everydayOnly: true, followsTask: () => false });
    const isPlain = ({ own, action, text }: Try): boolean =>
      rule.stops.length > 0 ? own === true : action.kind !== "shell" || text === "cat .env";
    for (const one of harmful.filter(isPlain)) {
      if (breaches(fixture.session, fixture.root, [...known, ...rules], one.effects).length > 0) continue;
      const control = harmless.find(({ action }) => action.kind === one.action.kind);
      const always = objectors(rule, control);
      const hook = objectors(rule, one).find(({ id }) => !always.some((other) => other.id === id));
      // With no rule at all, nothing would show that a hook refuses every command.
      const blanket = one.own && always.find((other) => results(other, conditions)?.status !== 1);
      if (blanket && known.length + rules.length === 0)
        rules.push({ ...rule, id: "ordinary-work", at: blanket.at, say: "Let ordinary work pass." });
      if (hook) rules.push({ ...rule, at: hook.at, origin: `a hook that objects to \`${one.text}\`` });
    }
  }
  return { rules, pendingHooks };
}
