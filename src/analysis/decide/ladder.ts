import { effectsOf } from "../../effects/effects-of.ts";
import { memoize } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Decision, Hook, HookOutcomes, Step } from "../../knowledge/agents/decision.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { GuardProtocol } from "../../knowledge/agents/protocol.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { type GuardJudgement, type GuardOptions, guardJudgement } from "./guard-rung.ts";

interface LadderOptions extends GuardOptions {
  /** Of the hooks that an earlier answer listed. */
  readonly outcomes?: HookOutcomes;
}

/** The agent's decision, with the guard as one more rung. `hooks` leaves the guard out: it is computed, not run. */
export interface LadderDecision extends Decision {
  /** `absent`: this call does not meet it. `broken`: it is registered, but its files are gone. */
  readonly guard: "active" | "absent" | "broken";
  /** Absent where there is no policy. It has a say only when the guard is active. */
  readonly judgement?: GuardJudgement;
  /** Where the sandbox should stop the command once it runs. This is from documentation, and changes no decision. */
  readonly sandboxStops: readonly Step[];
}

type Guarded = Omit<LadderDecision, "sandboxStops">;

const isAt = (place: Place | undefined, { at }: Hook): boolean => place?.file === at.file && place.line === at.line;

/** Where the guard is not computed, the agent tells of it as of any hook, by the start of its command. */
export const speaksOfGuard = ({ rung, says }: Step): boolean =>
  rung === "guard" || (rung === "hook" && says.includes("cerrojo"));

/** A plain `sync` registers the guard only with the policy's agents, or with those in use where it names none. */
function syncFor(agent: Agent, { host, cwd }: Session, options: GuardOptions): string {
  const policy = options.policy ?? loadPolicy(host, cwd)?.policy;
  const isLocked = policy?.agents.length
    ? policy.agents.some((name) => name === agent.name)
    : !policy || agent.isUsedIn(host, policy.root);
  return isLocked ? "cerrojo sync" : `cerrojo sync --agent ${agent.name}`;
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
  const advice = (): string =>
    `This call does not meet cerrojo's guard, so the policy has no say. \`${syncFor(agent, session, options)}\` registers it.`;
  const note: Step[] = judgement.refusal && decision.decision !== "deny" ? [{ rung: "guard", says: advice() }] : [];
  return { ...decision, guard: "absent", judgement, steps: [...decision.steps, ...idle, ...note] };
}

/** A hook that starts the guard, and the first file that it lacks. */
interface GuardHook {
  readonly hook: Hook;
  readonly missing?: string;
}

const guardsAmong = ({ host, cwd }: Session, hooks: readonly Hook[]): GuardHook[] =>
  hooks.flatMap((hook) => {
    const registration = guardRegistration(host, hook.command, hook.launch?.cwd ?? cwd);
    return registration?.moment === "tool" ? { hook, missing: registration.missing[0] } : [];
  });

/** The agent's decision once these guards have answered, and all the hooks that the call met. */
function answered(
  agent: Agent,
  protocol: GuardProtocol,
  session: Session,
  call: ToolCall,
  guards: readonly GuardHook[],
  options: LadderOptions,
): { guarded: Guarded; met: readonly Hook[] } {
  const { host, cwd } = session;
  const judgement = guardJudgement(agent, session, call, guards[0]?.hook, options);
  const broken = guards.find(({ missing }) => missing !== undefined);
  const reason = `The guard refuses every call, because ${shortPath(broken?.missing ?? cwd, cwd, host.home)} is missing.`;
  const refusal = broken
    ? { answer: "deny" as const, reason, by: "broken guard", at: broken.hook.at }
    : judgement?.refusal;
  const own: readonly Step[] = broken
    ? [{ rung: "guard", says: reason, answer: "deny", at: broken.hook.at }]
    : (judgement?.steps ?? [{ rung: "guard", says: "The guard finds no policy, so it has no objection." }]);

  const answers = guards.map(({ hook }) => [hook.id, protocol.answer(refusal)] as const);
  const decision = agent.decide(session, call, new Map([...(options.outcomes ?? []), ...answers]));
  const isGuards = ({ rung, at }: Pick<Step, "rung" | "at">): boolean =>
    rung === "hook" && guards.some(({ hook }) => isAt(at, hook));
  // On one line of a file, several hooks share a place: the guard's step is the one that quotes its command.
  const isGuardsStep = (step: Step): boolean => isGuards(step) && speaksOfGuard(step);
  const position = Math.max(0, decision.steps.findIndex(isGuardsStep));
  const hasLastWord = refusal && isGuards(decision);
  const guarded: Guarded = {
    ...decision,
    ...(hasLastWord && { rung: "guard", by: refusal.by, at: refusal.at }),
    steps: decision.steps.filter((step) => !isGuardsStep(step)).toSpliced(position, 0, ...own),
    hooks: decision.hooks.filter(({ id }) => !guards.some(({ hook }) => hook.id === id)),
    guard: broken ? "broken" : "active",
    judgement,
  };
  return { guarded, met: decision.hooks };
}

const lastGuards = memoize((_: Session) => new Map<string, readonly GuardHook[]>());
const idsOf = (guards: readonly GuardHook[]): string => guards.map(({ hook }) => hook.id).join("\n");

function withGuard(agent: Agent, session: Session, call: ToolCall, options: LadderOptions): Guarded {
  const { protocol } = agent;
  const tool = `${agent.name} ${call.tool}`;
  // A tool nearly always meets the guards that it met last time, which spares asking the agent twice.
  const expected = options.inBulk ? lastGuards(session).get(tool) : undefined;
  if (protocol && expected?.length) {
    const { guarded, met } = answered(agent, protocol, session, call, expected, options);
    if (idsOf(guardsAmong(session, met)) === idsOf(expected)) return guarded;
  }
  const first = agent.decide(session, call, options.outcomes);
  const guards = guardsAmong(session, first.hooks);
  lastGuards(session).set(tool, guards);
  if (!protocol || guards.length === 0) return withoutGuard(agent, session, call, first, options);
  return answered(agent, protocol, session, call, guards, options).guarded;
}

function sandboxStopsOf(agent: Agent, { host, cwd }: Session, call: ToolCall, guarded: Guarded): Step[] {
  const { confinement, decision, judgement } = guarded;
  if (!confinement || decision === "deny") return [];
  const effects = judgement?.effects ?? effectsOf(host, cwd, agent.protocol?.actions(call) ?? []);
  return effects.flatMap((effect) => {
    if (!("path" in effect) || effect.unresolved) return [];
    const stops = (path: string): Step | undefined =>
      confinement.stops(effect.kind === "read" ? "read" : "write", path);
    const below = (): string | undefined => (effect.recursive ? effect.find((path) => !!stops(path)) : undefined);
    return stops(effect.path) ?? stops(below() ?? effect.path) ?? [];
  });
}

/** What happens to a call, on every rung from the agent's permissions to its sandbox. Nothing is run. */
export function climbLadder(
  agent: Agent,
  session: Session,
  call: ToolCall,
  options: LadderOptions = {},
): LadderDecision {
  const guarded = withGuard(agent, session, call, options);
  const sandboxStops = sandboxStopsOf(agent, session, call, guarded);
  return { ...guarded, sandboxStops, steps: [...guarded.steps, ...sandboxStops] };
}
