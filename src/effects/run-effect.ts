import { Arguments } from "../syntax/shell/arguments.ts";
import { emit } from "./context.ts";
import type { RunEffect } from "./effect.ts";
import { type Flow, isDownload, SILENT } from "./flow.ts";
import type { Call, Program } from "./program.ts";
import { isKnown, readable, unresolved } from "./unknown.ts";

function readingsOf({ synonyms, tasks }: Program, [first = "", ...rest]: readonly string[]): string[][] | undefined {
  if (tasks?.test(first)) return rest.map((task) => [task]);
  const groups = synonyms?.split(" ").map((group) => group.split(","));
  return groups?.find((names) => names.includes(first))?.map((name) => [name, ...rest]);
}

type RunFacts = Pick<RunEffect, "known" | "downloaded" | "interactive">;

export function emitRun(call: Call, program: Program | undefined, { known, downloaded, interactive }: RunFacts): void {
  const [first, ...rest] = call.operands;
  const nested = program?.optionsFirst && first !== undefined;
  const inner = nested ? new Arguments(rest, program.grammarOf?.(first) ?? {}) : undefined;
  const given = [...call.options.given, ...(inner?.given ?? [])];
  const operands = (inner ? [first ?? "", ...inner.operands] : call.operands).map(readable);
  emit(call, {
    kind: "run",
    program: readable(call.name),
    args: call.args.map(readable),
    operands,
    readings: program && readingsOf(program, operands),
    options: [...new Set(given.flatMap(({ spellings }) => spellings))],
    optionValues: (name) => [...call.options.values(name), ...(inner?.values(name) ?? [])],
    known,
    cwd: isKnown(call.shell.cwd) ? call.shell.cwd : undefined,
    downloaded,
    interactive,
    unresolved: unresolved(call.name),
  });
}

/** Notes that the program runs `code` from the network. */
export function noticeDownload(call: Call, code: Pick<Flow, "origins">): void {
  if (isDownload(code)) emitRun(call, undefined, { known: true, downloaded: true });
}

/** Notes that the program takes its code from standard input, if nothing is piped or redirected there. */
export function noticeInteractive(call: Call): void {
  if (call.stdin === SILENT) emitRun(call, undefined, { known: true, downloaded: false, interactive: true });
}
