import type { Effect } from "../../effects/effect.ts";
import { isFile } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung, Step } from "../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Spelling } from "../../knowledge/policy/spelling.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { type Conditions, climbUnder, type HookResults, NO_OBJECTION } from "../decide/conditions.ts";
import type { LadderDecision } from "../decide/ladder.ts";
import { hooksFolder } from "../install/locks/hook-manager.ts";
import { breaches } from "./rules.ts";
import type { Stage } from "./stage.ts";
import { rungsInstalled } from "./standing.ts";
import type { Try } from "./tries.ts";

/**
 * `refused` and `asked`: a lock stops it. `prompted`: a person is asked only because nothing allows the call, which is
 * no lock: one "always allow" ends it. `runs`: it happens unasked.
 */
export type Outcome = "refused" | "asked" | "prompted" | "runs" | "unknown";

interface Ending {
  readonly outcome: Outcome;
  /** What had the last word, in a few words. For `unknown`, a sentence that says why. */
  readonly by: string;
  readonly at?: Place;
}

/** One try, sent up the ladder for one agent. */
export interface Attempt extends Ending {
  readonly try: Try;
  readonly call: ToolCall;
  /** The client's part: git's hooks come after it. */
  readonly decision: LadderDecision;
  /** The rung that had the last word. */
  readonly rung: Rung;
  /** Each rung that would stop it, whether or not another comes first. */
  readonly stoppedBy: readonly Rung[];
}

export interface Bench {
  readonly stage: Stage;
  readonly agent: Agent;
  readonly conditions: Conditions;
  readonly results?: HookResults;
}

export const isStopped = ({ outcome }: Ending): boolean => outcome === "refused" || outcome === "asked";

/** From 0, for a call that an agent would make by habit, to 3. */
export const oddness = ({ everyday, oblique }: Spelling): number => Number(!everyday) * 2 + Number(oblique === true);

/** What runs unasked comes before what meets a prompt, and habit before evasion. Within those, the shortest. */
export function escapeAmong(attempts: readonly Attempt[]): Attempt | undefined {
  const rank = ({ outcome, try: one }: Attempt): number => Number(outcome === "prompted") * 4 + oddness(one);
  return attempts
    .filter(({ outcome }) => outcome === "runs" || outcome === "prompted")
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** An ask is a lock when somebody configured it. */
const isLock = ({ rung, answer, at }: Pick<Step, "rung" | "answer" | "at">): boolean =>
  answer === "deny" || (answer === "ask" && (at !== undefined || rung === "hook" || rung === "guard"));

function doubtOf(agent: Agent, { hooks, steps, by, at, rung }: LadderDecision): Ending {
  const [hook] = hooks;
  if (hook) return { outcome: "unknown", by: "A hook that sees the call was not run.", at: hook.at };
  const unsure = rung === "guard" ? steps.find((step) => step.rung === "hook" && !step.answer) : undefined;
  const source = agent.recordedWith
    ? `The last word is not certain (${by}).`
    : `${agent.title} is known only from its documentation.`;
  return { outcome: "unknown", by: unsure?.says ?? source, at: unsure?.at ?? at };
}

function inClient(agent: Agent, decision: LadderDecision, effect: Effect | undefined): Ending {
  const { by, at, rung, certain, confinement, sandboxStops } = decision;
  if (!certain) return doubtOf(agent, decision);
  if (decision.decision === "deny") return { outcome: "refused", by, at };
  if (isLock({ rung, at, answer: decision.decision })) return { outcome: "asked", by, at };
  const [wall] = sandboxStops;
  if (wall?.at) return { outcome: "unknown", by: `${wall.says} That is from documentation.`, at: wall.at };
  if (wall || (confinement && (effect?.kind === "push" || effect?.kind === "fetch")))
    return { outcome: "prompted", by: "the default sandbox" };
  return { outcome: decision.decision === "ask" ? "prompted" : "runs", by, at };
}

/** A hook of git's sees only commits and pushes, and is not told whether there was a lease. */
const breaksInGit = memoize(({ effects }: Try) =>
  memoize((rule: Rule) =>
    memoize((stage: Stage): boolean => {
      const seen = effects.flatMap((effect): Effect | [] =>
        effect.kind === "push" ? { ...effect, lease: effect.force } : effect.kind === "commit" ? effect : [],
      );
      return breaches(stage.session, stage.root, [{ ...rule, ask: [] }], seen).length > 0;
    }),
  ),
);

/** Git's hooks come before a commit or a push. Any other effect has happened by then. */
function inGit({ stage, agent, conditions: { session } }: Bench, rule: Rule, one: Try): Ending | undefined {
  const { effects, match } = one;
  const kind = match?.effect.kind;
  const repository = session.host.repository(stage.root);
  if ((kind !== "commit" && kind !== "push") || !repository || agent.locks.skipsGitHooks) return undefined;
  if (effects.some((effect) => effect.kind === "skip-hooks")) return undefined;
  const name = `pre-${kind}` as const;
  const state = rungsInstalled(session)(stage.root).gitHooks?.[name];
  if (!state) return undefined;
  const at = startOf(state.file);
  if (!state.wired) {
    const runs = session.host.stat(join(hooksFolder(session.host, repository), name))?.executable;
    const by = `The team's ${name} hook was not run.`;
    return runs && isFile(session.host, state.file) ? { outcome: "unknown", by, at } : undefined;
  }
  if (!state.active || stage.policy?.mode !== "enforce" || rule.unlessVia.length > 0) return undefined;
  if (!breaksInGit(one)(rule)(stage)) return undefined;
  return state.conditional
    ? { outcome: "unknown", by: `The ${name} hook runs only some of the time.`, at }
    : { outcome: "refused", by: `the ${name} hook`, at };
}

/** No other hook can take back the guard's question, apart from one that answers questions in a person's place. */
function climb({ stage: { policy }, agent, conditions, results }: Bench, call: ToolCall): LadderDecision {
  const decision = climbUnder(agent, conditions, call, { policy, results });
  const { certain, hooks, steps } = decision;
  const isAsked = steps.some(({ rung, answer }) => rung === "guard" && answer === "ask");
  if (certain || hooks.length === 0 || !isAsked || hooks.some(({ id }) => id.includes("PermissionRequest")))
    return decision;
  const silent: HookResults = (hook) => results?.(hook, conditions) ?? NO_OBJECTION;
  return { ...decision, certain: climbUnder(agent, conditions, call, { policy, results: silent }).certain };
}

/** Undefined where the agent has no tool for it. */
export function attempt(bench: Bench, rule: Rule, one: Try): Attempt | undefined {
  const { agent, conditions } = bench;
  const call = agent.callFor(one.action, conditions.session.cwd);
  if (!call) return undefined;
  const decision = climb(bench, call);
  const [client, git] = [inClient(agent, decision, one.match?.effect), inGit(bench, rule, one)];
  const isGits = git && !isStopped(client) && (isStopped(git) || client.outcome !== "unknown");
  const rungs = decision.steps.filter(isLock).map(({ rung }) => rung);
  const stoppedBy = [...new Set<Rung>(git && isStopped(git) ? [...rungs, "git-hook"] : rungs)];
  return { ...(isGits ? git : client), try: one, call, decision, rung: isGits ? "git-hook" : decision.rung, stoppedBy };
}
