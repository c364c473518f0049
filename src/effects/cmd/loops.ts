import { relative } from "../../host/paths.ts";
import { type CmdNode, cmdWords } from "../../syntax/cmd/parse.ts";
import type { Context } from "../context.ts";
import { read } from "../files.ts";
import { type Flow, flow, joined, linesOf } from "../flow.ts";
import { hole, isKnown, isWhollyUnknown } from "../unknown.ts";
import { pathOf } from "../windows-shells.ts";
import { entriesOf } from "./files.ts";

type For = Extract<CmdNode, { kind: "for" }>;
const MAX_COUNT = 1000;

/** The values that `for /f` takes from one line. */
function tokensOf(line: string, options: string): string[] {
  const delimiters = options.match(/delims=(.*?)(?: (?:tokens|eol|skip|usebackq)|$)/is)?.[1] ?? " \t";
  const wanted = (options.match(/tokens=([\d,*-]+)/i)?.[1] ?? "1").match(/\d+(-\d+)?|\*/g) ?? [];
  const parts = [...line.matchAll(new RegExp(`[^${delimiters.replace(/[\]\\^-]/g, "\\$&")}]+`, "g"))];
  let last = 0;
  return wanted.flatMap((one) => {
    if (one === "*") return isWhollyUnknown(line) ? line : line.slice(parts[last]?.index ?? line.length);
    const [from = 1, to = from] = one.split("-").map(Number);
    last = Math.min(to, 31);
    return Array.from({ length: last - from + 1 }, (_, at) =>
      isWhollyUnknown(line) ? line : (parts[from - 1 + at]?.[0] ?? ""),
    );
  });
}

function linesSource(context: Context, set: string, options: string, run: (command: string) => Flow): Flow {
  const [command, text] = /usebackq/i.test(options) ? ["`", "'"] : ["'", '"'];
  if (set.startsWith(command)) return run(set.slice(1, -1));
  if (set.startsWith(text)) return flow(set.slice(1, -1));
  return joined(cmdWords(set).map((file) => read(context, pathOf(context, file))));
}

function names(context: Context, { options }: For, set: string): string[] {
  const has = (name: string): boolean => options.some((option) => option.toLowerCase() === name);
  const words = cmdWords(set.replace(/[,;]/g, " "));
  if (has("/l")) {
    const [from = 0, step = 1, to = 0] = words.map(Number);
    const length = Math.floor((to - from) / step) + 1;
    return length <= MAX_COUNT ? Array.from({ length }, (_, at) => String(from + at * step)) : [hole("a number")];
  }
  const top = options.find((option) => !/^\/[dr]$/i.test(option)) ?? ".";
  return words.flatMap((word) => {
    if (!/[*?]/.test(word) && !has("/r")) return word.includes(" ") ? `"${word}"` : word;
    if (!/[*?]/.test(word)) {
      // Without a wildcard, `/r` gives the name in every folder, whether or not it is there.
      const folders = entriesOf(context, top, true).flatMap(({ path, isFolder }) => (isFolder ? path : []));
      return [pathOf(context, top), ...folders].map((folder) => `${folder}/${word}`);
    }
    const found = entriesOf(context, has("/r") ? `${top}/${word}` : word, has("/r"));
    const shown = (path: string): string => (has("/r") || !isKnown(path) ? path : relative(context.shell.cwd, path));
    return found.flatMap(({ path, isFolder }) => (isFolder === has("/d") || /[*?]/.test(path) ? shown(path) : []));
  });
}

/** The values of a loop's variables in each round, and where they came from. `run` gives a command's output. */
export function roundsOf(
  context: Context,
  node: For,
  set: string,
  run: (command: string) => Flow,
): { rounds: string[][]; origins: Flow["origins"] } {
  if (!node.options.some((option) => /^\/f$/i.test(option)))
    return { rounds: names(context, node, set).map((name) => [name]), origins: [] };
  const options = node.options.slice(1).join(" ");
  const { text, origins } = linesSource(context, set.trim(), options, run);
  const lines = linesOf(text().replaceAll("\r", "")).slice(Number(options.match(/skip=(\d+)/i)?.[1] ?? 0));
  return { rounds: lines.filter(Boolean).map((line) => tokensOf(line, options)), origins };
}
