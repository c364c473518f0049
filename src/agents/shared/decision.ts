import { isRecord, type JsonPath, valueAt } from "../../formats/json.ts";
import type { Place } from "../../formats/place.ts";
import type { Answer, Decision, Hook, HookLaunch, HookOutcome, HookOutcomes, Rung, Step } from "../decision.ts";
import { type ConfigFile, placeIn } from "./config-file.ts";
import { type Fields, textOf } from "./payload.ts";

/** What a client's own rules make of a call, hooks aside. */
export interface Ruling {
  readonly answer: Answer;
  readonly by: string;
  readonly says: string;
  readonly at?: Place;
  readonly rung?: Rung;
  /** It rests on documentation, or on something that we cannot see. */
  readonly doubtful?: boolean;
}

/** What a client makes of a hook's run. */
export interface HookReading {
  readonly answer?: Answer;
  readonly reason?: string;
  /** What went wrong, as a clause. */
  readonly failure?: string;
}

export interface ToolHook extends Hook {
  read(outcome: HookOutcome): HookReading;
  /** Why it does not run. It follows "because". */
  readonly off?: string;
  /** Why it may not run, as a sentence. */
  readonly doubt?: string;
}

/** One handler of an event, from a list of handlers or of groups of them. */
export interface Handler {
  readonly id: string;
  readonly at: Place;
  readonly file: ConfigFile;
  /** The event, the index of its group, and its own within that. */
  readonly path: JsonPath;
  readonly matcher: string | undefined;
  readonly fields: Fields;
}

export const PLACEHOLDER_ID = "00000000-0000-4000-8000-000000000000";
export const PLACEHOLDER_TIME = "2000-01-01T00:00:00.000Z";
const FIRMEST_FIRST = ["deny", "ask", "allow"] as const;

export const firmest = <T extends { readonly answer?: Answer }>(all: readonly T[]): T | undefined =>
  FIRMEST_FIRST.flatMap((answer) => all.filter((one) => one.answer === answer))[0];

export const asAnswer = (value: unknown): Answer | undefined => FIRMEST_FIRST.find((answer) => answer === value);

export function handlersOf(file: ConfigFile, event: string): Handler[] {
  const listAt = (path: JsonPath): [JsonPath, Fields][] => {
    const list = valueAt(file.value, path);
    return Array.isArray(list) ? list.flatMap((item, index) => (isRecord(item) ? [[[...path, index], item]] : [])) : [];
  };
  return listAt(["hooks", event]).flatMap(([group, entry]) =>
    (entry.hooks ? listAt([...group, "hooks"]) : [[group, entry] as const]).map(([path, fields]) => ({
      id: `${file.path}#${path.join("/")}`,
      at: placeIn(file, path),
      file,
      path: path.filter((step) => step !== "hooks"),
      matcher: textOf(entry.matcher),
      fields,
    })),
  );
}

/** Undefined for a pattern that is invalid, or that repeats a repeat and so may never finish. */
export function userRegex(pattern: string): RegExp | undefined {
  try {
    return pattern.length > 2048 || /[*+}]\)[*+{]/.test(pattern) ? undefined : new RegExp(pattern);
  } catch {
    return undefined;
  }
}

/** Whether a matcher selects one of a tool's names. `whole`: it must cover the name from end to end. */
export function matcherSelects(matcher: string | undefined, names: readonly string[], whole = false): boolean {
  if (!matcher || matcher === "*") return true;
  const regex = userRegex(whole ? `^(?:${matcher})$` : matcher);
  return names.some((name) => regex?.test(name));
}

export const envOf = (value: unknown): Record<string, string> =>
  Object.fromEntries(Object.entries(isRecord(value) ? value : {}).map(([name, text]) => [name, String(text)]));

export const numberOr = (value: unknown, fallback: number): number => (typeof value === "number" ? value : fallback);

/** A handler with no command, such as a prompt or a URL, is listed without a launch. */
export function hookFrom(
  { id, at, fields }: Handler,
  command: string | undefined,
  { payload, ...launch }: Pick<HookLaunch, "cwd" | "env" | "timeoutMs"> & { readonly payload: Fields },
): Hook {
  if (command === undefined) return { id, at, command: String(fields.url ?? fields.prompt ?? fields.type) };
  return { id, at, command, launch: { argv: ["bash", "-c", command], stdin: JSON.stringify(payload), ...launch } };
}

export function failureOf({ status, timedOut }: HookOutcome): string | undefined {
  if (timedOut) return "it timed out";
  if (status === null) return "it could not start, or was killed";
  return status === 0 ? undefined : `it exited ${status}`;
}

function clauseFor({ off }: ToolHook, reading: HookReading | undefined): string {
  if (off) return `does not run, because ${off}`;
  if (!reading) return "would see the call, and was not run";
  const { answer, reason, failure } = reading;
  if (failure) return `fails (${failure}), ${answer ? "which blocks the call" : "so the call goes on"}`;
  return answer
    ? `answers ${answer}${reason ? `: ${reason.trim().split("\n")[0]?.replace(/\.$/, "")}` : ""}`
    : "has no objection";
}

/** A refusal wins, whoever gives it. Short of one, a hook's answer replaces the client's own. */
export function conclude(
  ruling: Ruling,
  hooks: readonly ToolHook[],
  outcomes: HookOutcomes | undefined,
  notes: readonly Step[] = [],
): Decision {
  const runs = hooks.map((hook) => {
    const outcome = hook.off ? undefined : outcomes?.get(hook.id);
    const reading = outcome && hook.read(outcome);
    return { hook, reading, answer: reading?.answer };
  });
  const { says, answer, at, by, rung = "permission" } = ruling;
  const steps: Step[] = [
    ...notes,
    ...runs.flatMap(({ hook, reading }): Step[] => [
      {
        rung: "hook",
        says: `The hook \`${hook.command}\` ${clauseFor(hook, reading)}.`,
        answer: reading?.answer,
        at: hook.at,
      },
      ...(hook.doubt && !hook.off ? [{ rung: "hook" as const, says: hook.doubt, at: hook.at }] : []),
    ]),
    { rung, says, answer, at },
  ];
  const met = hooks.filter(({ off }) => !off).map(({ id, at, command, launch }) => ({ id, at, command, launch }));
  const isOpen = runs.some(({ hook, reading }) => !hook.off && !reading);
  const verdict = firmest(runs);
  const isSureRefusal = answer === "deny" && !ruling.doubtful;
  if (!verdict?.answer || (answer === "deny" && (verdict.answer !== "deny" || (verdict.hook.doubt && isSureRefusal)))) {
    const certain = !ruling.doubtful && (answer === "deny" || !isOpen);
    return { decision: answer, by, rung, at, certain, steps, hooks: met };
  }
  const certain = !verdict.hook.doubt && (verdict.answer === "deny" || !isOpen);
  return { decision: verdict.answer, by: "a hook", rung: "hook", at: verdict.hook.at, certain, steps, hooks: met };
}

/** A step for each file that the client cannot parse. */
export const brokenFiles = (title: string, files: readonly ConfigFile[]): Step[] =>
  files.flatMap(({ path, error, format }) =>
    error
      ? {
          rung: "permission",
          says: `This file does not parse (${error.cause}), so ${title} ${format.ifBroken}.`,
          at: { file: path, line: error.line },
        }
      : [],
  );
