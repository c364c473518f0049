import type { Action } from "../../effects/action.ts";
import { memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import type { PolicyError, Rule } from "../../knowledge/policy/policy.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { type Fixture, fixtureFor, STAND_IN_HOME } from "../prove/fixture.ts";
import { type ProofVerdict, prove } from "../prove/proof.ts";
import { type RuleSet, rulesToTest } from "../prove/rules.ts";
import { type Tries, triesFor } from "../prove/tries.ts";
import { onBoth, type Sides, unmatched } from "./sides.ts";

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

const errorIn = ({ host, cwd }: Session): PolicyError | undefined => loadPolicy(host, cwd)?.errors?.[0];

export function comparedRules(sides: Sides): ComparedRules {
  const ruleSets = onBoth(
    sides,
    (session): RuleSet =>
      errorIn(session) ? { root: session.cwd, rules: [] } : rulesToTest(session.host, session.cwd),
  );
  const rules = groupsOf([...ruleSets.after.rules, ...ruleSets.before.rules], substanceOf).map(([first]) => first);
  const fixtureOf = (side: keyof Sides): Fixture =>
    fixtureFor({ ...sides[side], host: { ...sides[side].host, home: STAND_IN_HOME } }, { ...ruleSets[side], rules });
  const fixtures = { before: fixtureOf("before"), after: fixtureOf("after") };
  const written = onBoth(ruleSets, ({ policy }) => policy?.rules ?? []);
  return {
    fixtures,
    rules,
    edited: unmatched(written, substanceOf),
    broken: errorIn(sides.before) ? undefined : errorIn(sides.after),
    tries: memoize((rule: Rule) => triesFor(fixtures.after, rule)),
  };
}

export function ruleChanges(agent: Agent, { fixtures, rules, tries }: ComparedRules): RuleChange[] {
  return rules.flatMap((rule): RuleChange | [] => {
    const { before, after } = onBoth(fixtures, (fixture) => prove(fixture, agent, rule, { tries: tries(rule) }));
    if ((before.verdict === "holds") === (after.verdict === "holds")) return [];
    const { witness } = before.verdict === "holds" ? after : before;
    return { rule, before: before.verdict, after: after.verdict, witness: witness?.try.action };
  });
}
