import { posixRegex } from "../../syntax/shell/patterns.ts";
import { isKnown } from "../unknown.ts";

/** The line that a script is working on. Its text is undefined once it is deleted. */
interface Cycle {
  text: string | undefined;
  readonly number: number;
  readonly isLast: boolean;
  readonly before: string[];
  after: string[];
  /** It is too long to follow. */
  readonly isLost?: boolean;
}

/** `open` holds the first line of each range that has begun and not ended. */
export type Command = (cycle: Cycle, open: Map<object, number>) => void;
type Dialect = "basic" | "extended";

const MAX_SCRIPT = 20_000;
const MAX_LINE = 20_000;
/** A pattern with several repeats takes far longer on a long line. */
const MAX_LINE_FOR_REPEATS = 1000;
const ADDRESS = String.raw`\d+|\$|\/(?:\\.|[^\\/\n])*\/I?`;
const COMMAND = new RegExp(
  String.raw`^(?:(${ADDRESS})(?:,(${ADDRESS}|\+\d+))?)?\s*(!?)\s*(?:([dp{}])|s(.)((?:\\.|(?!\5)[^\\\n])*)\5((?:\\[^]|(?!\5)[^\\\n])*)\5([gIip\d]*)|([iacr])[ \t]*(?:\\\n?)?((?:\\[^]|[^\\\n])*))[\s;]*`,
);

const unescaped = (letter: string): string => (letter === "n" ? "\n" : letter === "t" ? "\t" : letter);

function addressOf(written: string, dialect: Dialect): ((cycle: Cycle, start: number) => boolean) | undefined {
  if (written === "$") return ({ isLast }) => isLast;
  if (written.startsWith("+")) return ({ number }, start) => number >= start + Number(written);
  if (!written.startsWith("/")) return ({ number }) => number === Number(written);
  const pattern = posixRegex(written.replace(/^\/|\/I?$/g, ""), dialect, written.endsWith("I") ? "i" : "");
  return pattern && (({ text }) => pattern.test(text ?? ""));
}

/** Whether a command applies to a line, and whether that line ends its range. */
function rangeOf(from: string | undefined, to: string | undefined, dialect: Dialect) {
  const [starts, ends] = [from, to].map((one) => (one === undefined ? () => true : addressOf(one, dialect)));
  if (!starts || !ends) return undefined;
  const range = (cycle: Cycle, open: Map<object, number>): "no" | "yes" | "last" => {
    // `0,/x/` is open before the first line, so that line may end it.
    const start = open.get(range) ?? (from === "0" && cycle.number === 1 ? 0 : undefined);
    if (start === undefined && !starts(cycle, 0)) return "no";
    const isPast = /^\d/.test(to ?? "") && cycle.number >= Number(to);
    const isOver = isPast || ((start !== undefined || !to?.startsWith("/")) && ends(cycle, start ?? cycle.number));
    if (isOver) open.delete(range);
    else open.set(range, start ?? cycle.number);
    return isOver ? "last" : "yes";
  };
  return range;
}

function substitution(from: string, to: string, flags: string, dialect: Dialect): Command | undefined {
  const pattern = posixRegex(from, dialect, /i/i.test(flags) ? "gi" : "g");
  if (!pattern || from === "" || /\\[ULul]/.test(to)) return undefined;
  const first = Number(flags.match(/\d+/)?.[0] ?? 1);
  return (cycle) => {
    let count = 0;
    cycle.text = cycle.text?.replace(pattern, (whole, ...groups) =>
      ++count === first || (count > first && flags.includes("g"))
        ? to.replace(/\\(\d)|\\([\s\S])|&/g, (_, group, letter) =>
            letter ? unescaped(letter) : group > 0 ? (groups[group - 1] ?? "") : whole,
          )
        : whole,
    );
    if (count >= first && flags.includes("p")) cycle.before.push(cycle.text ?? "");
  };
}

/**
 * The common commands of sed: `s`, `d`, `p`, `i`, `a`, `c`, `r` and blocks, at lines, patterns and ranges. Undefined for
 * any other script. `linesIn` reads a file for `r`.
 */
export function compile(
  script: string,
  dialect: Dialect,
  linesIn?: (file: string) => readonly string[],
): Command[] | undefined {
  if (script.length > MAX_SCRIPT || !isKnown(script)) return undefined;
  const longest = /[*+{].*[*+{]/s.test(script) ? MAX_LINE_FOR_REPEATS : MAX_LINE;
  const blocks: Command[][] = [[]];
  for (let rest = script.trimStart(); rest !== ""; ) {
    const [whole, from, to, negated, simple, mark, pattern, replacement = "", flags = "", adds, written = ""] =
      rest.match(COMMAND) ?? [];
    const range = rangeOf(from, to, dialect);
    // An empty pattern stands for the one before it.
    const lastPattern = [to, from].find((one) => one?.startsWith("/"))?.slice(1, -1) ?? "";
    const plain = (part: string): string =>
      /[#@,;:!%~=]/.test(mark ?? "") ? part.replaceAll(`\\${mark}`, mark ?? "") : part;
    const replaces =
      pattern === undefined ? () => {} : substitution(plain(pattern) || lastPattern, replacement, flags, dialect);
    if (!whole || !range || !replaces) return undefined;
    rest = rest.slice(whole.length);
    const added = written.replace(/\\([\s\S])/g, (_, letter) => unescaped(letter));
    const inner: Command[] = [];
    if (simple === "}") blocks.pop();
    blocks.at(-1)?.push((cycle, open) => {
      if ((cycle.text?.length ?? 0) > longest) Object.assign(cycle, { text: undefined, isLost: true });
      const place = cycle.text === undefined ? undefined : range(cycle, open);
      if (place === undefined || (place === "no") !== Boolean(negated)) return;
      if (simple === "p") cycle.before.push(cycle.text ?? "");
      if (adds === "i" || (adds === "c" && place !== "yes")) cycle.before.push(added);
      if (adds === "a") cycle.after.push(added);
      if (adds === "r") cycle.after = cycle.after.concat(linesIn?.(added) ?? []);
      if (simple === "d" || adds === "c") cycle.text = undefined;
      replaces(cycle, open);
      for (const command of inner) command(cycle, open);
    });
    if (simple === "{") blocks.push(inner);
  }
  return blocks.length === 1 ? blocks[0] : undefined;
}

/** What the script prints. Undefined where that is not known. */
export function applied(
  commands: readonly Command[] | undefined,
  lines: readonly string[],
  quiet: boolean,
): string[] | undefined {
  if (!commands) return undefined;
  const open = new Map<object, number>();
  const printed: string[] = [];
  for (const [index, text] of lines.entries()) {
    const cycle: Cycle = { text, number: index + 1, isLast: index === lines.length - 1, before: [], after: [] };
    for (const command of commands) command(cycle, open);
    if (cycle.isLost) return undefined;
    printed.push(...cycle.before, ...(cycle.text === undefined || quiet ? [] : [cycle.text]), ...cycle.after);
  }
  return printed;
}
