import { setImmediate as nextTurn } from "node:timers/promises";
import { type Conditions, isGuardHook } from "../../analysis/decide/conditions.ts";
import type { GuardFiles } from "../../analysis/install/locks/launcher.ts";
import { attempt } from "../../analysis/prove/attempt.ts";
import { hooksAwaited, hooksOf } from "../../analysis/prove/awaited.ts";
import { type DrillResult, proveDrill } from "../../analysis/prove/drill-proof.ts";
import { drills } from "../../analysis/prove/drills.ts";
import { aimsOfHooks, usualAims } from "../../analysis/prove/hook-aims.ts";
import { hooksMet } from "../../analysis/prove/plain-calls.ts";
import { type Proof, type ProofOptions, prove } from "../../analysis/prove/proof.ts";
import type { TrialResult } from "../../analysis/prove/result.ts";
import { type Stage, stageFor } from "../../analysis/prove/stage.ts";
import { rungsThatLock } from "../../analysis/prove/standing.ts";
import { triesFor } from "../../analysis/prove/tries.ts";
import { warningsOn } from "../../analysis/prove/warnings.ts";
import type { Host } from "../../host/host.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { guardDifference, withDamagedGuard } from "./guard-copy.ts";
import { runRuleCheck } from "./rule-check.ts";
import { sandboxProblem } from "./sandbox.ts";
import { TeamHooks } from "./team-hooks.ts";

interface TrialOptions {
  /** False: nothing of the repository's is run. */
  readonly hooks: boolean;
  readonly drills: boolean;
  readonly unconfined?: boolean;
  /** The guard of this version. */
  readonly guard: GuardFiles;
  /** The rules to try, of all that there are. */
  choose(rules: readonly Rule[]): readonly Rule[];
  progress(text: string): void;
}

interface Trial extends TrialOptions {
  readonly disk: Host;
  readonly team: TeamHooks;
  /** Asked only where there is something to run, so that the reason is told only where it matters. */
  mayRun(): boolean;
}

/** A rule that holds, and the conditions under which it does. */
interface Held {
  readonly proof: Proof;
  readonly conditions: Conditions;
}

const OTHER_VERSION =
  "Another version of cerrojo wrote the guard in .cerrojo/. These are the answers of this one, which `cerrojo sync` installs.";

function whyNothingRuns({ hooks, unconfined }: TrialOptions): string | undefined {
  const start = "The project's hooks and checks were not run";
  if (!hooks) return `${start}. Without --no-hooks, they run in a sandboxed copy.`;
  const problem = unconfined ? undefined : sandboxProblem();
  return problem && `${start}: ${problem} \`--unconfined\` runs them without a sandbox.`;
}

/** Asks, runs the first batch of hooks that the answer waits for, and asks again. */
async function settled<T>(
  { team, mayRun }: Trial,
  conditions: Conditions,
  ask: () => T,
  awaited: (answer: T) => readonly (readonly Hook[])[],
): Promise<T> {
  // A signal is heard only between turns.
  await nextTurn();
  for (;;) {
    const answer = ask();
    const batch = awaited(answer).find((hooks) => hooks.length > 0 && mayRun() && team.hasNew(hooks, conditions));
    if (!batch) return answer;
    await team.run(batch, conditions);
  }
}

/** With no policy, what the team's hooks object to is part of what the team intends. */
async function withAimsOfHooks(trial: Trial, stage: Stage, agents: readonly Agent[]): Promise<Stage> {
  const { root, session } = stage;
  const hooked = agents.filter((agent) => hooksMet(stage, agent).some((hook) => !isGuardHook(session, hook)));
  if (hooked.length === 0 || !trial.mayRun()) return stage;
  const base = { ...session, host: trial.disk };
  const probe = stageFor(base, { root, rules: usualAims(root) });
  const rules = [...stage.rules];
  trial.team.furnish(probe);
  for (const agent of hooked) {
    const ask = () => aimsOfHooks(probe, agent, rules, trial.team.results);
    rules.push(...(await settled(trial, { session: probe.session }, ask, ({ awaited }) => [awaited])).rules);
  }
  return stageFor(base, { root, rules });
}

/** Where the answer waits only for a person to trust a hook, it also says what holds after that. */
async function proveFor(
  trial: Trial,
  stage: Stage,
  agent: Agent,
  rule: Rule,
  options: ProofOptions,
  trusted: Conditions,
) {
  const { results } = trial.team;
  const under = async (conditions: Conditions): Promise<Held> => {
    const ask = (): Proof => prove(stage, agent, rule, { ...options, conditions, results });
    const proof = await settled(trial, conditions, ask, ({ attempts, controls }) => hooksAwaited(attempts, controls));
    return { proof, conditions };
  };
  const now = await under({ session: stage.session });
  const { verdict, witness, says } = now.proof;
  const ifTrusted =
    verdict === "cant-tell" && witness && attempt({ stage, agent, conditions: trusted, results }, rule, witness.try);
  if (!ifTrusted || ifTrusted.cause.kind === witness.cause.kind) return { shown: now.proof, drilled: now };
  const after = await under(trusted);
  if (after.proof.verdict !== "holds") return { shown: after.proof, drilled: after };
  const fix = `Trust it in ${agent.title}. \`--trusted\` takes that as done, as CI needs.`;
  return { shown: { ...now.proof, says: `${says} Once it is trusted, this holds.`, fix }, drilled: after };
}

async function runDrills(trial: Trial, stage: Stage, agent: Agent, held: readonly Held[]): Promise<DrillResult[]> {
  const own = held.filter(({ proof }) => proof.agent === agent);
  const before = (own.find(({ conditions }) => conditions.session.hooksTrusted) ?? own[0])?.conditions;
  const found: DrillResult[] = [];
  for (const drill of drills) {
    const conditions = before && drill.apply(before, agent, stage.root);
    if (!conditions) continue;
    trial.progress(`Drill for ${agent.title}: ${drill.when}`);
    for (const { proof } of own) {
      const ask = (): DrillResult => proveDrill(stage, proof, drill, conditions, trial.team.results);
      // One call that gets through settles it, and the first usually does.
      found.push(await settled(trial, conditions, ask, ({ doubted }) => [doubted.slice(0, 1), doubted].map(hooksOf)));
    }
  }
  return found;
}

const meetsGuard = ({ policy, session }: Stage, agent: Agent, rule: Rule): boolean =>
  !!policy && rungsThatLock(rule, policy, agent, session).includes("guard");

async function tryRules(trial: Trial, stage: Stage, agents: readonly Agent[]): Promise<TrialResult> {
  const rules = trial.choose(stage.rules);
  const guard = stage.policy && guardDifference(trial.disk, stage.root, trial.guard);
  const asInstalled = (proof: Proof): Proof => (guard?.isDamaged ? withDamagedGuard(proof, guard.file) : proof);
  const trusted = { session: { ...stage.session, hooksTrusted: true } };
  const [proofs, held, drilled]: [Proof[], Held[], DrillResult[]] = [[], [], []];
  trial.team.furnish(stage);
  for (const [index, rule] of rules.entries()) {
    trial.progress(`Rule ${index + 1} of ${rules.length}: ${rule.id}`);
    const runsCheck = rule.check !== undefined && trial.mayRun();
    const check = runsCheck ? await runRuleCheck(trial.disk, stage.root, rule, trial.unconfined) : undefined;
    // Tasks are slow to follow, and the guard follows them with the same code: where it stands, none can leak.
    const isGuarded = !guard?.isDamaged && agents.every((agent) => meetsGuard(stage, agent, rule));
    const tries = triesFor(stage, rule, { followsTask: () => !isGuarded });
    for (const agent of agents) {
      const { shown, drilled } = await proveFor(trial, stage, agent, rule, { tries, check }, trusted);
      proofs.push(asInstalled(shown));
      if (asInstalled(drilled.proof).verdict === "holds") held.push(drilled);
    }
  }
  for (const agent of trial.drills ? agents : []) drilled.push(...(await runDrills(trial, stage, agent, held)));
  const warnings = [
    ...(guard && !guard.isDamaged ? [{ says: OTHER_VERSION }] : []),
    ...warningsOn(stage, agents, proofs),
  ];
  return { stage, rules, agents, proofs, drills: drilled, warnings };
}

/** Proves every rule for every agent, running the project's hooks and checks in scratch copies. `disk` is the real one. */
export async function runTrial(
  disk: Host,
  stage: Stage,
  agents: readonly Agent[],
  options: TrialOptions,
): Promise<TrialResult> {
  let [doing, notRun]: [string, string | undefined] = ["Finding what the hooks object to", undefined];
  const team = new TeamHooks(disk, stage.root, {
    ...options,
    progress: (step) => options.progress(`${doing} (${step})`),
  });
  const trial: Trial = {
    ...{ ...options, disk, team },
    progress(text) {
      doing = text;
      options.progress(text);
    },
    mayRun() {
      notRun = whyNothingRuns(options);
      return notRun === undefined;
    },
  };
  try {
    const result = await tryRules(trial, stage.policy ? stage : await withAimsOfHooks(trial, stage, agents), agents);
    return {
      ...result,
      warnings: [...team.warnings.values(), ...result.warnings, ...(notRun ? [{ says: notRun }] : [])],
    };
  } finally {
    team.close();
  }
}
