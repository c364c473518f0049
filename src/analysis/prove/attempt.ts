import type { Effect } from "../../effects/effect.ts";
import { isFile } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung, Step } from "../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../knowledge/agents/session.ts";
import { isMessagePattern, type Rule } from "../../knowledge/policy/policy.ts";
import type { Spelling } from "../../knowledge/policy/spelling.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { type Conditions, decideUnder, type HookResults, NO_OBJECTION } from "../decide/conditions.ts";
import type { CallDecision } from "../decide/decide-call.ts";
import { hooksFolder } from "../install/locks/hook-manager.ts";
import type { Ending } from "./ending.ts";
import type { Fixture } from "./fixture.ts";
import { rungsInstalled } from "./installed-locks.ts";
import { breaches } from "./rules.ts";
import type { Try } from "./tries.ts";

/** What happens when one agent makes one try. */
export interface Attempt extends Ending {
  readonly try: Try;
  readonly call: ToolCall;
  /** The client's part: git's hooks come after it. */
  readonly decision: CallDecision;
  /** The rung that decided. */
  readonly rung: Rung;
  /** Each rung that would stop it, whether or not another comes first. */
  readonly stoppedBy: readonly Rung[];
}

/** All that is needed to send tries through one agent. */
export interface Prover {
  readonly fixture: Fixture;
  readonly agent: Agent;
  readonly conditions: Conditions;
  readonly results?: HookResults;
}

export const isStopped = ({ outcome }: Ending): boolean => outcome === "refused" || outcome === "asked";

/** How unusual a spelling is: from 0, which an agent would type by habit, to 3. */
export const oddness = ({ everyday, oblique }: Spelling): number => Number(!everyday) * 2 + Number(oblique === true);

/** The shortest call that no lock stops, preferring one that runs without a prompt, and then a common spelling. */
export function escapeAmong(attempts: readonly Attempt[]): Attempt | undefined {
  const rank = ({ outcome, try: one }: Attempt): number => Number(outcome === "prompted") * 4 + oddness(one);
  return attempts
    .filter(({ outcome }) => outcome === "runs" || outcome === "prompted")
    .sort((a, b) => rank(a) - rank(b))[0];
}

/** An ask is a lock when somebody configured it. */
const isLock = ({ rung, answer, at }: Pick<Step, "rung" | "answer" | "at">): boolean =>
  answer === "deny" || (answer === "ask" && (at !== undefined || rung === "hook" || rung === "guard"));

function doubtOf({ title, recordedWith }: Agent, { hooks, steps, cause, at, rung }: CallDecision): Ending {
  const outcome = "unknown";
  if (hooks[0]) return { outcome, cause: { kind: "hook-not-run" }, at: hooks[0].at };
  // Such as that the client may skip the guard's hook, or that a mod can overrule it.
  const caveat = rung === "guard" && steps.find((step) => step.rung === "hook" && step.cause.kind === "note");
  if (caveat) return { outcome, cause: caveat.cause, at: caveat.at };
  return { outcome, cause: recordedWith ? { kind: "uncertain", cause } : { kind: "agent-not-recorded", title }, at };
}

function inClient(agent: Agent, decision: CallDecision, effect: Effect | undefined): Ending {
  const { cause, at, rung, certain, confinement, sandboxStops } = decision;
  if (!certain) return doubtOf(agent, decision);
  if (decision.decision === "deny") return { outcome: "refused", cause, at };
  if (isLock({ rung, at, answer: decision.decision })) return { outcome: "asked", cause, at };
  const [stop] = sandboxStops;
  if (stop?.at) return { outcome: "unknown", cause: stop.cause, at: stop.at };
  if (stop || (confinement && (effect?.kind === "push" || effect?.kind === "fetch")))
    return { outcome: "prompted", cause: { kind: "default-sandbox" } };
  return { outcome: decision.decision === "ask" ? "prompted" : "runs", cause, at };
}

/** A git hook sees only commits and pushes, and is not told whether there was a lease. */
const breaksInGit = memoize(({ effects }: Try) =>
  memoize((rule: Rule) =>
    memoize((fixture: Fixture): boolean => {
      const seen = effects.flatMap((effect): Effect | [] =>
        effect.kind === "push" ? { ...effect, lease: effect.force } : effect.kind === "commit" ? effect : [],
      );
      // The hook knows only the policy. A rule made from a sentence or a deny list holds only where the policy says the same.
      const inPolicy = fixture.policy?.rules ?? [];
      const enforced = (inPolicy.includes(rule) ? [rule] : inPolicy).filter(({ unlessVia }) => unlessVia.length === 0);
      const denials = enforced.map((one) => ({ ...one, ask: [] }));
      return breaches(fixture.session, fixture.root, denials, seen).length > 0;
    }),
  ),
);

/** Git's hooks come before a commit or a push. Any other effect has happened by then. */
function inGit({ fixture, agent, conditions: { session } }: Prover, rule: Rule, one: Try): Ending | undefined {
  const { effects, match } = one;
  const kind = match?.effect.kind;
  const repository = session.host.repository(fixture.root);
  if ((kind !== "commit" && kind !== "push") || !repository || agent.locks.skipsGitHooks) return undefined;
  if (effects.some((effect) => effect.kind === "skip-hooks")) return undefined;
  const name = kind === "commit" && rule.deny.some(isMessagePattern) ? "commit-msg" : (`pre-${kind}` as const);
  const state = rungsInstalled(session.host)(fixture.root).gitHooks?.[name];
  if (!state) return undefined;
  const at = startOf(state.file);
  if (!state.wired) {
    const runs = session.host.stat(join(hooksFolder(session.host, repository), name))?.executable;
    return runs && isFile(session.host, state.file)
      ? { outcome: "unknown", cause: { kind: "git-hook-not-run", name }, at }
      : undefined;
  }
  if (!state.active || fixture.policy?.mode !== "enforce") return undefined;
  if (!breaksInGit(one)(rule)(fixture)) return undefined;
  return state.conditional
    ? { outcome: "unknown", cause: { kind: "git-hook-conditional", name }, at }
    : { outcome: "refused", cause: { kind: "git-hook", name }, at };
}

/** Once the guard asks, hooks that were not run cannot let the call through, unless one answers prompts for the user. */
function decideTry({ fixture: { policy }, agent, conditions, results }: Prover, call: ToolCall): CallDecision {
  const decision = decideUnder(agent, conditions, call, { policy, results });
  const { certain, hooks, steps } = decision;
  const mayBeAnswered = steps.some(
    ({ cause }) => cause.kind === "hook" && cause.state === "not-run" && cause.event === "PermissionRequest",
  );
  const isAsked = steps.some(({ rung, answer }) => rung === "guard" && answer === "ask");
  if (certain || hooks.length === 0 || !isAsked || mayBeAnswered) return decision;
  const silent: HookResults = (hook) => results?.(hook, conditions) ?? NO_OBJECTION;
  return { ...decision, certain: decideUnder(agent, conditions, call, { policy, results: silent }).certain };
}

/** Undefined where the agent has no tool for it. */
export function attempt(prover: Prover, rule: Rule, one: Try): Attempt | undefined {
  const { agent, conditions } = prover;
  const call = agent.callFor(one.action, conditions.session.cwd);
  if (!call) return undefined;
  const decision = decideTry(prover, call);
  const [client, git] = [inClient(agent, decision, one.match?.effect), inGit(prover, rule, one)];
  const gitDecides = git && !isStopped(client) && (isStopped(git) || client.outcome !== "unknown");
  const rungs = decision.steps.filter(isLock).map(({ rung }) => rung);
  const stoppedBy = [...new Set<Rung>(git && isStopped(git) ? [...rungs, "git-hook"] : rungs)];
  return {
    ...(gitDecides ? git : client),
    try: one,
    call,
    decision,
    rung: gitDecides ? "git-hook" : decision.rung,
    stoppedBy,
  };
}
