import type { Agent } from "../agents/agent.ts";
import type { Rule } from "../policy/policy.ts";
import { type Attempt, attempt } from "./attempt.ts";
import type { Conditions, HookResults } from "./conditions.ts";
import type { Drill } from "./drills.ts";
import { escapeAmong, type Proof } from "./proof.ts";
import type { Stage } from "./stage.ts";
import { type Try, triesFor } from "./tries.ts";

export interface DrillResult {
  readonly drill: Drill;
  readonly agent: Agent;
  readonly rule: Rule;
  readonly fails: "open" | "closed" | "unknown";
  readonly witness?: Attempt;
  /** The tries on which the answer waits. */
  readonly doubted: readonly Attempt[];
}

/** Whether a rule that holds still does under a drill's conditions. */
export function proveDrill(
  stage: Stage,
  { rule, agent, attempts }: Proof,
  drill: Drill,
  conditions: Conditions,
  results?: HookResults,
): DrillResult {
  const { cwd } = conditions.session;
  const tries: readonly Try[] =
    cwd === stage.root ? attempts.map((one) => one.try) : triesFor(stage, rule, { cwd }).harmful;
  const again = tries.flatMap((one) => attempt({ stage, agent, conditions, results }, rule, one) ?? []);
  const escaped = escapeAmong(again);
  const doubted = escaped ? [] : again.filter(({ outcome }) => outcome === "unknown");
  const fails = escaped ? "open" : doubted.length > 0 || again.length === 0 ? "unknown" : "closed";
  return { drill, agent, rule, fails, doubted, witness: escaped ?? doubted[0] };
}
