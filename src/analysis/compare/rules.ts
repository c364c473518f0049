import type { Action } from "../../effects/action.ts";
import { memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import type { PolicyError, Rule } from "../../knowledge/policy/policy.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { type ProofVerdict, witnessOf } from "../prove/conclusion.ts";
import { type Fixture, fixtureFor, STAND_IN_HOME } from "../prove/fixture.ts";
import { type Proof, prove } from "../prove/proof.ts";
import { rulesToTest, subfolderRules } from "../prove/rules.ts";
import { type Tries, triesFor } from "../prove/tries.ts";
import { onBoth, SIDES, type Sides, unmatched } from "./sides.ts";

/** A rule that holds on one side only. */
export interface RuleChange extends Sides<ProofVerdict> {
  readonly rule: Rule;
  /** From the side on which it does not hold. */
  readonly witness?: Action;
}

/** The rules of both revisions, each revision set up so that any of them can be broken. */
export interface ComparedRules {
  readonly fixtures: Sides<Fixture>;
  readonly rules: readonly Rule[];
  /** The policy's rules that forbid or check something else than on the other side. */
  readonly edited: Sides<readonly Rule[]>;
  /** Why the policy does not load after the change. */
  readonly broken?: PolicyError;
  tries(rule: Rule): Tries;
}

export const substanceOf = ({ deny, ask, require: required, unlessVia, people, check, when }: Rule): string =>
  JSON.stringify([deny, ask, required, unlessVia, people, check, when]);

function ownRules({ host, cwd }: Session): ReturnType<typeof subfolderRules> {
  const error = loadPolicy(host, cwd)?.errors?.[0];
  return error ? { root: cwd, rules: [], error } : rulesToTest(host, cwd);
}

/** With `subfolder`, the rules of that folder's policy. */
export function comparedRules(sides: Sides, subfolder?: string): ComparedRules {
  const ruleSets = onBoth(sides, (side) =>
    subfolder ? subfolderRules(side.host, side.cwd, subfolder) : ownRules(side),
  );
  const rules = groupsOf([...ruleSets.after.rules, ...ruleSets.before.rules], substanceOf).map(([first]) => first);
  const { start } = ruleSets.before;
  const fixtures = onBoth(SIDES, (side) =>
    fixtureFor(
      { ...sides[side], host: { ...sides[side].host, home: STAND_IN_HOME } },
      { ...ruleSets[side], start, rules },
    ),
  );
  const written = onBoth(ruleSets, ({ policy }) => policy?.rules ?? []);
  return {
    fixtures,
    rules,
    edited: unmatched(written, substanceOf),
    // A subfolder's policy that never loaded may be a sample for a test.
    broken: ruleSets.before.error || (subfolder && !ruleSets.before.policy) ? undefined : ruleSets.after.error,
    tries: memoize((rule: Rule) => triesFor(fixtures.after, rule)),
  };
}

/** A dead pattern is dead on both sides, and must not hide what happens to the rest of its rule. */
const verdictOf = ({ verdict, cause }: Proof): ProofVerdict => (cause?.kind === "dead-pattern" ? "holds" : verdict);

export function ruleChanges(agent: Agent, { fixtures, rules, tries }: ComparedRules): RuleChange[] {
  return rules.flatMap((rule): RuleChange | [] => {
    const proofs = onBoth(fixtures, (fixture) => prove(fixture, agent, rule, { tries: tries(rule) }));
    const { before, after } = onBoth(proofs, verdictOf);
    if ((before === "holds") === (after === "holds")) return [];
    return { rule, before, after, witness: witnessOf(before === "holds" ? proofs.after : proofs.before)?.try.action };
  });
}
