import { setImmediate as nextTurn } from "node:timers/promises";
import { type Conditions, isGuardHook } from "../../analysis/decide/conditions.ts";
import type { GuardFiles } from "../../analysis/install/locks/launcher.ts";
import { attempt } from "../../analysis/prove/attempt.ts";
import { type DrillResult, proveDrill } from "../../analysis/prove/drill-proof.ts";
import { drills } from "../../analysis/prove/drills.ts";
import { type Fixture, fixtureFor } from "../../analysis/prove/fixture.ts";
import { rulesOfHooks, usualRules } from "../../analysis/prove/hook-rules.ts";
import { rungsThatLock } from "../../analysis/prove/installed-locks.ts";
import { hooksOf, pendingHookRuns } from "../../analysis/prove/pending-hooks.ts";
import { hooksMet } from "../../analysis/prove/plain-calls.ts";
import { type Proof, type ProofOptions, prove } from "../../analysis/prove/proof.ts";
import type { TestResult } from "../../analysis/prove/result.ts";
import { triesFor } from "../../analysis/prove/tries.ts";
import type { Host } from "../../host/host.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { warningsOn } from "../report/test/warnings.ts";
import { guardDifference, withDamagedGuard } from "./guard-copy.ts";
import { runRuleCheck } from "./rule-check.ts";
import { sandboxProblem } from "./sandbox.ts";
import { TeamHooks } from "./team-hooks.ts";

interface TestOptions {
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

interface TestRun extends TestOptions {
  readonly disk: Host;
  readonly team: TeamHooks;
  /** Call it only when there is something to run: a false answer adds a warning to the report. */
  mayRun(): boolean;
}

/** A rule that holds, and the conditions under which it does. */
interface Held {
  readonly proof: Proof;
  readonly conditions: Conditions;
}

const OTHER_VERSION =
  "Another version of cerrojo wrote the guard in .cerrojo/. These are the answers of this one, which `cerrojo sync` installs.";

function whyNothingRuns({ hooks, unconfined }: TestOptions): string | undefined {
  const start = "The project's hooks and checks were not run";
  if (!hooks) return `${start}. Without --no-hooks, they run in a sandboxed copy.`;
  const problem = unconfined ? undefined : sandboxProblem();
  return problem && `${start}: ${problem} \`--unconfined\` runs them without a sandbox.`;
}

/** Asks, runs the first batch of hooks that the answer waits for, and asks again. */
async function withTeamHooksRun<T>(
  { team, mayRun }: TestRun,
  conditions: Conditions,
  ask: () => T,
  pendingHooks: (answer: T) => readonly (readonly Hook[])[],
): Promise<T> {
  // Lets the event loop handle Ctrl-C.
  await nextTurn();
  for (;;) {
    const answer = ask();
    const batch = pendingHooks(answer).find((hooks) => hooks.length > 0 && mayRun() && team.hasNew(hooks, conditions));
    if (!batch) return answer;
    await team.run(batch, conditions);
  }
}

/** With no policy, what the team's hooks object to is part of what the team intends. */
async function withRulesOfHooks(run: TestRun, fixture: Fixture, agents: readonly Agent[]): Promise<Fixture> {
  const { root, session } = fixture;
  const hooked = agents.filter((agent) => hooksMet(fixture, agent).some((hook) => !isGuardHook(session, hook)));
  if (hooked.length === 0 || !run.mayRun()) return fixture;
  const base = { ...session, host: run.disk };
  const probe = fixtureFor(base, { root, rules: usualRules(root) });
  const rules = [...fixture.rules];
  run.team.addFilesOf(probe);
  for (const agent of hooked) {
    const ask = () => rulesOfHooks(probe, agent, rules, run.team.results);
    rules.push(
      ...(await withTeamHooksRun(run, { session: probe.session }, ask, ({ pendingHooks }) => [pendingHooks])).rules,
    );
  }
  return fixtureFor(base, { root, rules });
}

/** Proves one rule for one agent. If a hook is only waiting for a person to trust it, the rule is also proved as if trusted. */
async function proveFor(
  run: TestRun,
  fixture: Fixture,
  agent: Agent,
  rule: Rule,
  options: ProofOptions,
  trusted: Conditions,
) {
  const { results } = run.team;
  const under = async (conditions: Conditions): Promise<Held> => {
    const ask = (): Proof => prove(fixture, agent, rule, { ...options, conditions, results });
    const proof = await withTeamHooksRun(run, conditions, ask, ({ attempts, controls }) =>
      pendingHookRuns(attempts, controls),
    );
    return { proof, conditions };
  };
  const now = await under({ session: fixture.session });
  const witness = now.proof.cause?.kind === "outcome-unknown" ? now.proof.cause.witness : undefined;
  const ifTrusted = witness && attempt({ fixture, agent, conditions: trusted, results }, rule, witness.try);
  if (!ifTrusted || ifTrusted.cause.kind === witness.cause.kind) return { shown: now.proof, drilled: now };
  const after = await under(trusted);
  if (after.proof.verdict !== "holds") return { shown: after.proof, drilled: after };
  return { shown: { ...now.proof, cause: { kind: "hook-untrusted", witness } } satisfies Proof, drilled: after };
}

async function runDrills(run: TestRun, fixture: Fixture, agent: Agent, held: readonly Held[]): Promise<DrillResult[]> {
  const own = held.filter(({ proof }) => proof.agent === agent);
  const before = (own.find(({ conditions }) => conditions.session.hooksTrusted) ?? own[0])?.conditions;
  const found: DrillResult[] = [];
  for (const drill of drills) {
    const conditions = before && drill.apply(before, agent, fixture.root);
    if (!conditions) continue;
    run.progress(`Drill for ${agent.title}: ${drill.when}`);
    for (const { proof } of own) {
      const ask = (): DrillResult => proveDrill(fixture, proof, drill, conditions, run.team.results);
      // One call that gets through settles it, and the first usually does.
      found.push(
        await withTeamHooksRun(run, conditions, ask, ({ undecided }) =>
          [undecided.slice(0, 1), undecided].map(hooksOf),
        ),
      );
    }
  }
  return found;
}

const meetsGuard = ({ policy, session }: Fixture, agent: Agent, rule: Rule): boolean =>
  !!policy && rungsThatLock(rule, policy, agent, session).includes("guard");

async function tryRules(run: TestRun, fixture: Fixture, agents: readonly Agent[]): Promise<TestResult> {
  const rules = run.choose(fixture.rules);
  const guard = fixture.policy && guardDifference(run.disk, fixture.session.cwd, run.guard);
  const asInstalled = (proof: Proof): Proof => (guard?.isDamaged ? withDamagedGuard(proof, guard.file) : proof);
  const trusted = { session: { ...fixture.session, hooksTrusted: true } };
  const [proofs, held, drilled]: [Proof[], Held[], DrillResult[]] = [[], [], []];
  run.team.addFilesOf(fixture);
  for (const [index, rule] of rules.entries()) {
    run.progress(`Rule ${index + 1} of ${rules.length}: ${rule.id}`);
    const runsCheck = rule.check !== undefined && run.mayRun();
    const check = runsCheck ? await runRuleCheck(run.disk, fixture.root, rule, run.unconfined) : undefined;
    // Following the project's tasks is slow, and needless where the guard is active: it follows them with the same code.
    const isGuarded = !guard?.isDamaged && agents.every((agent) => meetsGuard(fixture, agent, rule));
    const tries = triesFor(fixture, rule, { followsTask: () => !isGuarded });
    for (const agent of agents) {
      const { shown, drilled } = await proveFor(run, fixture, agent, rule, { tries, check }, trusted);
      proofs.push(asInstalled(shown));
      if (asInstalled(drilled.proof).verdict === "holds") held.push(drilled);
    }
  }
  for (const agent of run.drills ? agents : []) drilled.push(...(await runDrills(run, fixture, agent, held)));
  const warnings = [
    ...(guard && !guard.isDamaged ? [{ says: OTHER_VERSION }] : []),
    ...warningsOn(fixture, agents, proofs),
  ];
  return { fixture, rules, agents, proofs, drills: drilled, warnings };
}

/** Proves every rule for every agent, running the project's hooks and checks in scratch copies. `disk` is the real one. */
export async function testRules(
  disk: Host,
  fixture: Fixture,
  agents: readonly Agent[],
  options: TestOptions,
): Promise<TestResult> {
  let [doing, notRun]: [string, string | undefined] = ["Finding what the hooks object to", undefined];
  const team = new TeamHooks(disk, fixture.session.cwd, {
    ...options,
    progress: (step) => options.progress(`${doing} (${step})`),
  });
  const run: TestRun = {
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
    const result = await tryRules(run, fixture.policy ? fixture : await withRulesOfHooks(run, fixture, agents), agents);
    return {
      ...result,
      warnings: [...team.warnings.values(), ...result.warnings, ...(notRun ? [{ says: notRun }] : [])],
    };
  } finally {
    team.close();
  }
}
