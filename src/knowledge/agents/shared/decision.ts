import type { Place } from "../../../syntax/formats/place.ts";
import type { Cause, ClientCause, HookCause, HookState } from "../cause.ts";
import type { Answer, Decision, HookOutcomes, Rung, Step } from "../decision.ts";
import type { ConfigFile } from "./config-file.ts";
import type { ToolHook } from "./hooks.ts";
import type { Message } from "./message.ts";
import { common } from "./messages.ts";

/** What a client's own rules make of a call, or of one part of it, before hooks have their say. */
export interface Ruling<Why extends Cause = Cause> extends Step {
  readonly answer: Answer;
  readonly cause: Why;
  /** It rests on documentation, or on something that we cannot see. */
  readonly doubtful?: boolean;
}

export type ClientRuling = Ruling<ClientCause>;

export const ruled = (
  answer: Answer,
  kind: ClientCause["kind"],
  message: Message,
  at?: Place,
  value?: string,
): ClientRuling => ({ rung: "permission", answer, cause: { kind, message, value }, at });

export const free = (message: Message): ClientRuling => ruled("allow", "built-in", message);
export const notAllowed = (message: Message): ClientRuling => ruled("ask", "not-allowed", message);
export const alwaysAsks = (message: Message): ClientRuling => ruled("ask", "always-asks", message);

export const byMode = (answer: Answer, mode: string, message: Message, at?: Place): ClientRuling =>
  ruled(answer, "mode", message, at, mode);

export const note = (message: Message, at?: Place, rung: Rung = "permission"): Step => ({
  rung,
  cause: { kind: "note", message },
  at,
});

/** Orders the kinds of prompt, from the hardest to turn off to the easiest. One that somebody configured has rank 1. */
const ASK_RANKS: Partial<Record<Cause["kind"], number>> = { dangerous: 2, "always-asks": 3, mode: 3, "not-allowed": 4 };

type Answered = Partial<Pick<Step, "answer" | "cause">>;

const rankOf = ({ answer, cause }: Answered): number =>
  answer === "deny" ? 0 : answer === "allow" ? 5 : ((cause && ASK_RANKS[cause.kind]) ?? 1);

/** The strictest of those that answer, and the first of equals. */
export const firmest = <T extends Answered>(all: readonly T[]): T | undefined =>
  all.filter(({ answer }) => answer).sort((a, b) => rankOf(a) - rankOf(b))[0];

export const asAnswer = (value: unknown): Answer | undefined =>
  (["deny", "ask", "allow"] as const).find((answer) => answer === value);

export interface HookStep extends Step {
  readonly cause: HookCause;
}

export const hookStep = (
  { id, command, event, at }: Pick<HookCause, "id" | "command" | "event"> & { readonly at: Place },
  state: HookState,
): HookStep => ({
  rung: "hook",
  cause: { kind: "hook", id, command, event, ...state },
  answer: state.state === "ran" ? state.reading.answer : undefined,
  at,
});

export const decidedBy = ({
  answer = "allow",
  cause,
  rung,
  at,
}: Step): Pick<Decision, "decision" | "cause" | "rung" | "at"> => ({ decision: answer, cause, rung, at });

function stateOf({ id, off, read }: ToolHook, outcomes: HookOutcomes | undefined): HookState {
  if (off) return { state: "off", why: off };
  const outcome = outcomes?.get(id);
  return outcome ? { state: "ran", status: outcome.status, reading: read(outcome) } : { state: "not-run" };
}

/** A refusal wins, whoever gives it. Otherwise a hook's answer replaces the client's own. */
export function conclude(
  ruling: Ruling,
  hooks: readonly ToolHook[],
  outcomes: HookOutcomes | undefined,
  notes: readonly Step[] = [],
): Decision {
  const runs = hooks.map((hook) => ({ ...hookStep(hook, stateOf(hook, outcomes)), doubt: !hook.off && hook.doubt }));
  const steps = [
    ...notes,
    ...runs.flatMap((run) => (run.doubt ? [run, note(run.doubt, run.at, "hook")] : run)),
    ruling,
  ];
  const met = hooks.filter(({ off }) => !off).map(({ id, at, command, launch }) => ({ id, at, command, launch }));
  const hook = firmest(runs);
  const isOverruled = ruling.answer === "deny" && (hook?.answer !== "deny" || (hook.doubt && !ruling.doubtful));
  const [last, doubt] = hook && !isOverruled ? [hook, hook.doubt] : [ruling, ruling.doubtful];
  const allHooksRan = runs.every(({ cause }) => cause.state !== "not-run");
  return { ...decidedBy(last), certain: !doubt && (last.answer === "deny" || allHooksRan), steps, hooks: met };
}

/** A step for each file that the client cannot parse. */
export const brokenFiles = (title: string, files: readonly ConfigFile[]): Step[] =>
  files.flatMap(({ path, error, format }) =>
    error ? note(common.brokenFile(error.cause, title, format.ifBroken), { file: path, line: error.line }) : [],
  );
