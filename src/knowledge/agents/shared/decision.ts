import type { Place } from "../../../syntax/formats/place.ts";
import type { Answer, Decision, HookOutcomes, Rung, Step } from "../decision.ts";
import type { ConfigFile } from "./config-file.ts";
import type { HookReading, ToolHook } from "./hooks.ts";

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

const FIRMEST_FIRST = ["deny", "ask", "allow"] as const;

export const firmest = <T extends { readonly answer?: Answer }>(all: readonly T[]): T | undefined =>
  FIRMEST_FIRST.flatMap((answer) => all.filter((one) => one.answer === answer))[0];

export const asAnswer = (value: unknown): Answer | undefined => FIRMEST_FIRST.find((answer) => answer === value);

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
