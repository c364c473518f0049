import { effectsOf } from "../../effects/effects-of.ts";
import { memoize } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Decision, Hook, HookOutcomes, Step } from "../../knowledge/agents/decision.ts";
import { type GuardRegistration, guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { GuardProtocol } from "../../knowledge/agents/protocol.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import { startsGuard } from "../../knowledge/policy/registration.ts";
import { type GuardJudgement, type GuardOptions, guardJudgement } from "./guard-judgement.ts";
import { describeCause } from "./wording.ts";

interface DecideOptions extends GuardOptions {
  /** Of the hooks that an earlier answer listed. */
  readonly outcomes?: HookOutcomes;
}

/** The agent's decision, with the guard as one more rung. `hooks` leaves the guard out: it is computed, not run. */
export interface CallDecision extends Decision {
  /** `absent`: this call does not meet it. `broken`: it is registered, but its files are gone. */
  readonly guard: "active" | "absent" | "broken";
  /** Absent where there is no policy. It counts only when the guard is active. */
  readonly judgement?: GuardJudgement;
  /** Where the sandbox should stop the command once it runs. This is from documentation, and changes no decision. */
  readonly sandboxStops: readonly Step[];
}

type Guarded = Omit<CallDecision, "sandboxStops">;

/** The guard's own steps, and those of its hook where that is switched off or made to fail. */
export const isAboutGuard = ({ rung, cause }: Step): boolean =>
  rung === "guard" || (cause.kind === "hook" && startsGuard(cause.command));

/** A plain `sync` registers the guard only with the policy's agents, or with those in use where it names none. */
function isSynced(agent: Agent, { host, cwd }: Session, options: GuardOptions): boolean {
  const policy = options.policy ?? loadPolicy(host, cwd)?.policy;
  return policy?.agents.length ? policy.agents.includes(agent.name) : !policy || agent.isUsedIn(host, policy.root);
}

function withoutGuard(
  agent: Agent,
  session: Session,
  call: ToolCall,
  decision: Decision,
  options: GuardOptions,
): Guarded {
  const judgement = options.inBulk ? undefined : guardJudgement(agent, session, call, undefined, options);
  if (!judgement) return { ...decision, guard: "absent" };
  const idle = judgement.steps.map((step): Step => ({ ...step, answer: undefined }));
  const isAltered = registrationsAmong(session, decision.hooks).length > 0;
  if (judgement.refusal && decision.decision !== "deny" && !decision.skipsHooks && !isAltered)
    idle.push({
      rung: "guard",
      cause: { kind: "guard-absent", agent: isSynced(agent, session, options) ? undefined : agent.name },
    });
  return { ...decision, guard: "absent", judgement, steps: [...decision.steps, ...idle] };
}

type GuardHook = GuardRegistration & { readonly hook: Hook };

const registrationsAmong = ({ host, cwd }: Session, hooks: readonly Hook[]): GuardHook[] =>
  hooks.flatMap((hook) => {
    const registration = guardRegistration(host, hook.command, hook.launch?.cwd ?? cwd);
    return registration?.moment === "tool" ? { ...registration, hook } : [];
  });

/** An altered guard whose answer cannot be computed is left among the other hooks, which have to be run. */
const guardsAmong = (session: Session, hooks: readonly Hook[]): GuardHook[] =>
  registrationsAmong(session, hooks).filter(({ fault }) => fault?.meets !== "unknown");

const faultSteps = ({ host, cwd }: Session, guards: readonly GuardHook[]): Step[] =>
  guards.flatMap(({ fault, hook }): Step[] => {
    if (!fault) return [];
    const cause = { kind: "broken-guard" as const, fault: { ...fault, file: shortPath(fault.file, cwd, host.home) } };
    return [{ rung: "guard", cause, answer: fault.meets === "refusal" ? "deny" : undefined, at: hook.at }];
  });

/** The agent's decision once these guards have answered, and all the hooks that the call met. */
function withAnswersOf(
  agent: Agent,
  protocol: GuardProtocol,
  session: Session,
  call: ToolCall,
  guards: readonly GuardHook[],
  options: DecideOptions,
): { guarded: Guarded; met: readonly Hook[] } {
  const first = guards.find(({ copy }) => copy !== "user") ?? guards[0];
  const judgement = guardJudgement(agent, session, call, first?.hook, options);
  const faults = faultSteps(session, guards);
  const brokenStep = faults.find(({ answer }) => answer);
  const refusal = brokenStep
    ? { answer: "deny" as const, reason: describeCause(brokenStep.cause) }
    : judgement?.refusal;
  const refusedBy = brokenStep ?? judgement?.refusedBy;
  const own: readonly Step[] = brokenStep
    ? [brokenStep]
    : [...faults, ...(judgement?.steps ?? [{ rung: "guard", cause: { kind: "no-policy" } } as const])];

  const answers = new Map(guards.map(({ hook }) => [hook.id, protocol.answer(refusal)]));
  const decision = agent.decide(session, call, new Map([...(options.outcomes ?? []), ...answers]));
  const isOfGuard = ({ cause }: Pick<Step, "cause">): boolean => cause.kind === "hook" && answers.has(cause.id);
  const position = Math.max(0, decision.steps.findIndex(isOfGuard));
  const guarded: Guarded = {
    ...decision,
    ...(refusedBy && isOfGuard(decision) && { rung: "guard", cause: refusedBy.cause, at: refusedBy.at }),
    steps: decision.steps.filter((step) => !isOfGuard(step)).toSpliced(position, 0, ...own),
    hooks: decision.hooks.filter(({ id }) => !answers.has(id)),
    guard: brokenStep ? "broken" : "active",
    judgement,
  };
  return { guarded, met: decision.hooks };
}

const lastGuards = memoize((_: Session) => new Map<string, readonly GuardHook[]>());
const idsOf = (guards: readonly GuardHook[]): string => guards.map(({ hook }) => hook.id).join("\n");

function withGuard(agent: Agent, session: Session, call: ToolCall, options: DecideOptions): Guarded {
  const { protocol } = agent;
  const tool = `${agent.name} ${call.tool}`;
  // A tool nearly always meets the same guards as last time. Assuming so saves one call of `agent.decide`.
  const expected = options.inBulk ? lastGuards(session).get(tool) : undefined;
  if (protocol && expected?.length) {
    const { guarded, met } = withAnswersOf(agent, protocol, session, call, expected, options);
    if (idsOf(guardsAmong(session, met)) === idsOf(expected)) return guarded;
  }
  const first = agent.decide(session, call, options.outcomes);
  const guards = guardsAmong(session, first.hooks);
  lastGuards(session).set(tool, guards);
  if (!protocol || guards.length === 0) return withoutGuard(agent, session, call, first, options);
  return withAnswersOf(agent, protocol, session, call, guards, options).guarded;
}

function sandboxStopsOf(agent: Agent, { host, cwd }: Session, call: ToolCall, guarded: Guarded): Step[] {
  const { confinement, decision, judgement } = guarded;
  if (!confinement || decision === "deny") return [];
  const effects = judgement?.byPolicy.length
    ? judgement.effects
    : effectsOf(host, cwd, agent.protocol?.actions(call) ?? []);
  return effects.flatMap((effect) => {
    if (!("path" in effect) || effect.unresolved) return [];
    const stops = (path: string): Step | undefined =>
      confinement.stops(effect.kind === "read" ? "read" : "write", path);
    const below = (): string | undefined => (effect.recursive ? effect.find((path) => !!stops(path)) : undefined);
    return stops(effect.path) ?? stops(below() ?? effect.path) ?? [];
  });
}

/** What happens to a call, on every rung from the agent's permissions to its sandbox. Nothing is run. */
export function decideCall(agent: Agent, session: Session, call: ToolCall, options: DecideOptions = {}): CallDecision {
  const guarded = withGuard(agent, session, call, options);
  const sandboxStops = sandboxStopsOf(agent, session, call, guarded);
  const altered = faultSteps(session, registrationsAmong(session, guarded.hooks));
  return { ...guarded, sandboxStops, steps: [...guarded.steps, ...altered, ...sandboxStops] };
}
