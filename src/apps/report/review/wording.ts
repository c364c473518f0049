import type { Interruption, Interruptions, RecordedCall, Source } from "../../../analysis/review/result.ts";
import { shortPath } from "../../../host/paths.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { grouped, plural, shortened } from "../../../syntax/formats/wording.ts";
import { localTime } from "../log.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";

/** Where the reader stands, and how much they want to see. */
export interface View {
  readonly root: string;
  readonly home?: string;
  /** Every item, and not the first few of each list. */
  readonly all?: boolean;
}

const MAX_CALL = 110;
const MAX_INTERRUPTIONS = 5;

export const times = (count: number): string => ["once", "twice"][count - 1] ?? `${grouped(count)} times`;

export const pathIn = ({ root, home }: View, path: string): string => printableLine(shortPath(path, root, home));

/** The largest group first. */
export const byCount = <T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] =>
  groupsOf(items, keyOf).sort((a, b) => b.length - a.length);

/** "2 ran, 1 refused". An item without words is left out. */
export const tally = <T>(items: readonly T[], wordsFor: (item: T) => string | undefined): string =>
  byCount(
    items.flatMap((item) => wordsFor(item) ?? []),
    String,
  )
    .map((group) => `${grouped(group.length)} ${group[0]}`)
    .join(", ");

/** The lines of the first few items, and a count of the rest. */
export function firstFew<T>(
  { all }: View,
  items: readonly T[],
  most: number,
  linesOf: (item: T) => string[],
): string[] {
  const shown = all ? items : items.slice(0, most);
  const rest = items.length - shown.length;
  return [...shown.flatMap(linesOf), ...(rest > 0 ? [colour.dim(`  and ${grouped(rest)} more`)] : [])];
}

export const placeOf = (view: View, { transcript }: Pick<RecordedCall, "transcript">): string =>
  `${pathIn(view, transcript.file)}:${transcript.line}`;

export function callLine(view: View, { time, agent, subagent, call }: RecordedCall, label: string): string {
  const who = printableLine(subagent ? `${agent} (${subagent})` : agent);
  const text = view.all ? printableLine(call) : shortened(printableLine(call), MAX_CALL);
  return `  ${colour.dim(`${localTime(time)}  ${who}`)}  ${label}  ${text}`;
}

/** Newest first, but each rule's newest call comes before any rule's second. */
function varied(stopped: readonly Interruption[]): Interruption[] {
  const firsts = new Set(byCount(stopped, ({ rule }) => rule).flatMap((group) => group.slice(-1)));
  return [...firsts, ...stopped.filter((one) => !firsts.has(one)).reverse()];
}

/** "4 of 1,380 calls", with the four. `subject` is what would have interrupted them. */
export function interruptionLines(view: View, subject: string, { calls, stopped, cantTell }: Interruptions): string[] {
  const count = stopped.length === 0 ? "none" : grouped(stopped.length);
  const unsure =
    cantTell.length > 0 ? ` For ${grouped(cantTell.length)} more, it depends on how the files stood then.` : "";
  const isCut = !view.all && stopped.length > MAX_INTERRUPTIONS;
  return [
    `${subject} would have interrupted ${count} of ${plural(calls, "recorded call")}.${unsure}`,
    ...firstFew(view, view.all ? stopped.toReversed() : varied(stopped), MAX_INTERRUPTIONS, (one) => [
      callLine(view, one, `${one.answer === "ask" ? "asks" : "refuses"} (${printableLine(one.rule)})`),
    ]),
    ...(isCut ? [paragraph(`By rule: ${tally(stopped, ({ rule }) => rule)}.`, "  ")] : []),
  ];
}

/** Without this, a format that has changed would look like a quiet week. */
export const notUnderstoodLines = (view: View, sources: readonly Source[]): string[] =>
  sources.flatMap(({ title, notUnderstood: [first, ...rest] }) =>
    first === undefined
      ? []
      : colour.yellow(
          `${plural(rest.length + 1, "transcript")} of ${title} could not be understood, such as ${pathIn(view, first)}. Its format may have changed, so calls are missing here. Update cerrojo.`,
        ),
  );
