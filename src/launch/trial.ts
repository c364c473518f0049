import type { Agent } from "../agents/agent.ts";
import type { Hook } from "../agents/decision.ts";
import type { Host } from "../host/host.ts";
import type { Rule } from "../policy/policy.ts";
import type { Attempt } from "../trial/attempt.ts";
import type { CheckRun } from "../trial/check-proof.ts";
import type { Conditions } from "../trial/conditions.ts";
import { type DrillResult, proveDrill } from "../trial/drill-proof.ts";
import { drills } from "../trial/drills.ts";
import { type Proof, prove } from "../trial/proof.ts";
import type { TrialResult, Warning } from "../trial/result.ts";
import type { Stage } from "../trial/stage.ts";
import { triesFor } from "../trial/tries.ts";
import { runRuleCheck } from "./rule-check.ts";
import { sandboxProblem } from "./sandbox.ts";
import { TeamHooks } from "./team-hooks.ts";

interface TrialOptions {
  /** False: nothing of the repository's is run. */
  readonly hooks: boolean;
  readonly drills: boolean;
  /** By default, all of the stage's rules. */
  readonly only?: readonly Rule[];
  readonly unconfined?: boolean;
  progress(text: string): void;
}

function whyNothingRuns({ hooks, unconfined }: TrialOptions): string | undefined {
  if (!hooks) return "The project's hooks and checks were not run, because of --no-hooks.";
  const problem = unconfined ? undefined : sandboxProblem();
  return (
    problem && `The project's hooks and checks were not run: ${problem} \`--unconfined\` runs them without a sandbox.`
  );
}

/** A permission rule that is wider than the policy is the team's choice, but it may not know. */
const widerRules = (proofs: readonly Proof[]): Warning[] =>
  proofs.flatMap(({ rule, controls, verdict }) =>
    controls
      .filter(({ outcome, at, try: one }) => verdict === "holds" && one.own && outcome === "refused" && at)
      .map(({ by, at, try: one }) => ({
        at,
        says: `${rule.id} lets \`${one.text}\` pass, but it is refused (${by}).`,
      })),
  );

/** Proves every rule for every agent, running the project's hooks and checks in scratch copies. `disk` is the real one. */
export async function runTrial(
  disk: Host,
  stage: Stage,
  agents: readonly Agent[],
  options: TrialOptions,
): Promise<TrialResult> {
  const { progress, only: rules = stage.rules } = options;
  const team = new TeamHooks(disk, stage, options);
  const { results } = team;
  const notRun = new Set<string>();
  const mayRun = (): boolean => {
    const why = whyNothingRuns(options);
    if (why) notRun.add(why);
    return !why;
  };

  /** Asks, runs the hooks that the answer waits for, and asks again. */
  async function settled<T>(conditions: Conditions, ask: () => T, open: (answer: T) => readonly Attempt[]): Promise<T> {
    for (;;) {
      const answer = ask();
      const hooks: Hook[] = open(answer).flatMap(({ decision }) => decision.hooks);
      if (hooks.length === 0 || !mayRun() || !(await team.run(hooks, conditions))) return answer;
    }
  }

  const configured = { session: stage.session };
  const [proofs, drilled]: [Proof[], DrillResult[]] = [[], []];
  try {
    for (const rule of rules) {
      progress(`Trying ${rule.id}`);
      const runsCheck = rule.check !== undefined && mayRun();
      const check: CheckRun | undefined = runsCheck
        ? await runRuleCheck(disk, stage.root, rule, options.unconfined)
        : undefined;
      const tries = triesFor(stage, rule);
      for (const agent of agents) {
        const ask = (): Proof => prove(stage, agent, rule, { tries, results, check });
        proofs.push(
          await settled(configured, ask, ({ controls, attempts }) => [
            ...controls.slice(0, 1),
            ...attempts,
            ...controls,
          ]),
        );
      }
    }
    for (const agent of options.drills ? agents : []) {
      const held = proofs.filter(
        (proof) => proof.agent === agent && proof.verdict === "holds" && proof.attempts.length > 0,
      );
      for (const drill of held.length > 0 ? drills : []) {
        progress(`Drill for ${agent.title}: ${drill.when}`);
        const conditions = drill.apply(configured, agent, stage.root);
        if (!conditions) continue;
        const ask = (): DrillResult[] => held.map((proof) => proveDrill(stage, proof, drill, conditions, results));
        drilled.push(...(await settled(conditions, ask, (all) => all.flatMap(({ doubted }) => doubted))));
      }
    }
  } finally {
    team.close();
  }
  const warnings = [...[...notRun].map((says) => ({ says })), ...team.warnings.values(), ...widerRules(proofs)];
  return { stage, rules, agents, proofs, drills: drilled, warnings };
}
