import { posixRegex } from "../../syntax/shell/patterns.ts";
import { edit, editEach, read, readAll, write } from "../files.ts";
import { fromLines, joined, linesOf, type Result, SILENT, unknownFlow } from "../flow.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";
import { dumpVariables } from "./builtins.ts";
import { filtered, namesOnly } from "./text-tools.ts";

type LineEdit = (line: string, number: number, last: boolean) => { line?: string; before?: string; after?: string };

const MAX_SCRIPT = 1000;
const COMMAND =
  /^(?:(\d+(?:,(?:\d+|\$))?|\$)|\/((?:\\.|[^\\/])*)\/)?(!?)\s*(?:([dp])|s(.)((?:\\.|(?!\5)[^\\])*)\5((?:\\.|(?!\5)[^\\])*)\5([gIp]*)|([ia])\\?\s*(.*))\s*(?:;\s*|$)/;

function isAt(position: string, number: number, last: boolean): boolean {
  const [from = "", to = from] = position.split(",");
  return from === "$" ? last : number === Number(from) || (number > Number(from) && !(number > Number(to)));
}

/** The common commands of sed: `s`, `d`, `p`, `i` and `a`, at a pattern or at lines. Undefined for any other script. */
function compile(script: string, dialect: "basic" | "extended"): LineEdit[] | undefined {
  const edits: LineEdit[] = [];
  for (let rest = script.trim(); rest !== ""; ) {
    const match = rest.length < MAX_SCRIPT && isKnown(rest) ? rest.match(COMMAND) : null;
    if (!match) return undefined;
    const [whole, position, where, negated, simple, , from, to = "", flags = "", adds, added] = match;
    const [address, pattern] = [
      posixRegex(where ?? "", dialect),
      posixRegex(from ?? "", dialect, flags.replace("p", "").toLowerCase()),
    ];
    if (!address || !pattern) return undefined;
    const replacement = to.replace(/\\(\d)|\\(.)|&|\$/g, (piece, group, escaped) =>
      group ? `$${group}` : escaped === "n" ? "\n" : (escaped ?? (piece === "&" ? "$&" : "$$")),
    );
    edits.push((line, number, last) => {
      const applies = position ? isAt(position, number, last) : address.test(line);
      if (applies === Boolean(negated)) return { line };
      if (simple) return simple === "d" ? {} : { line, before: line };
      if (adds) return adds === "i" ? { line, before: added } : { line, after: added };
      const changed = line.replace(pattern, replacement);
      return { line: changed, before: flags.includes("p") && pattern.test(line) ? changed : undefined };
    });
    rest = rest.slice(whole.length);
  }
  return edits;
}

function applied(
  edits: readonly LineEdit[] | undefined,
  lines: readonly string[],
  quiet: boolean,
): string[] | undefined {
  if (!edits || lines.some((line) => line.length > MAX_SCRIPT)) return undefined;
  return lines.flatMap((original, index) => {
    const [before, after] = [[] as string[], [] as string[]];
    let line: string | undefined = original;
    for (const step of edits) {
      const result: ReturnType<LineEdit> =
        line === undefined || line.length > 4 * MAX_SCRIPT
          ? { line }
          : step(line, index + 1, index === lines.length - 1);
      line = result.line;
      if (result.before !== undefined) before.push(result.before);
      if (result.after !== undefined) after.push(result.after);
    }
    return [...before, ...(line === undefined || quiet ? [] : [line]), ...after];
  });
}

const rewriting =
  (edits: readonly LineEdit[] | undefined, quiet: boolean) =>
  (text: string): string =>
    fromLines((isKnown(text) && applied(edits, linesOf(text), quiet)) || [hole("edited text")]);

/** For a substitution of Perl's that is plain enough to mean the same to sed. */
export const plainSubstitution = (script: string): ((text: string) => string) | undefined =>
  /^s\/(?:[\w .:,=-]|\\[b.])+\/[\w .:,=-]*\/g?;?$/.test(script)
    ? rewriting(compile(script, "extended"), false)
    : undefined;

function sed(call: Call): Result | undefined {
  const { options } = call;
  // BSD sed takes the suffix of `-i` as a word of its own.
  const operands =
    options.has("-i") &&
    /^(\.\w+)?$/.test(call.operands[0] ?? "-") &&
    call.args[call.args.indexOf("-i") + 1] === call.operands[0]
      ? call.operands.slice(1)
      : call.operands;
  const scripts = options.has("-e", "-f") ? options.values("-e") : operands.slice(0, 1);
  const files = operands.slice(options.has("-e", "-f") ? 0 : 1);
  const parts = scripts.map((script) => compile(script, options.has("-E") ? "extended" : "basic"));
  const edits = options.has("-f") || parts.includes(undefined) ? undefined : parts.flatMap((part) => part ?? []);
  const script = scripts.join("\n");
  const extra = edits ? [] : [...script.matchAll(/(?:^|[;\n/\d$])\s?([rw]) +([^\n;]+)$/gm)];
  for (const [, verb, file = ""] of extra) if (verb === "w") write(call, file, readAll(call, files));
  const input = joined([
    readAll(call, files),
    ...extra.flatMap(([, verb, file = ""]) => (verb === "r" ? read(call, file) : [])),
  ]);
  if (options.has("-n") && /^\$?=$/.test(script)) return unknownFlow("a line number");
  if (!options.has("-i")) {
    const samples = applied(edits, ["NAME=\0", "OTHER_NAME=a\0b"], options.has("-n"));
    const hidesValues = samples?.length === 2 && !samples.join().includes("\0") && !/^\s*[\d/]/.test(script);
    return filtered(hidesValues ? namesOnly(call, input) : input, (lines) => applied(edits, lines, options.has("-n")));
  }
  editEach(call, files, options.has("-z", "--null-data") ? undefined : rewriting(edits, options.has("-n")));
  return undefined;
}

/** `/pattern/ { print "text" $1, $NF }` */
const PLAIN_PRINT = /^\s*(?:\/([^/]*)\/)?\s*\{\s*print((?:[ ,]*(?:"[^"\\]*"|\$(?:\d+|NF)))+)\s*(?:;\s*)?\}\s*$/;

function awk(call: Call): Result | undefined {
  const { options } = call;
  const script = options.has("-f") ? "" : (call.operands[0] ?? "");
  const files = call.operands.slice(options.has("-f") ? 0 : 1).filter((operand) => !/^\w+=/.test(operand));
  if (options.value("-i") === "inplace") {
    for (const file of files) edit(call, file, undefined, { recursive: false });
    return undefined;
  }
  const input = joined([
    readAll(call, files),
    ...[...script.matchAll(/getline\b[^<;]{0,40}<\s*"([^"]+)"/g)].map(([, file = ""]) => read(call, file)),
  ]);
  for (const [, file = ""] of script.matchAll(/\bprintf?\b[^;}>]{0,200}>>?\s*"([^"]+)"/g))
    write(call, file, unknownFlow("awk", input.origins));
  if (/>\s*FILENAME/.test(script)) for (const file of files) write(call, file);
  const ran = [...script.matchAll(/\bsystem\(\s*"((?:\\.|[^"\\])*)"\s*(\))?/g)].map(([, command = "", ended]) =>
    runShell(call, command + (ended ? "" : hole("$0"))),
  );
  const fields =
    script
      .replace(/\/(?:\\.|[^/\\\n])*\/|length\([^)]*\)|\$\d+\s*[!=]=|\([^()]*[!=]=[^()]*\)/g, "")
      .match(/\$\w+|\bprint\s*[;}]/g) ?? [];
  const prints = /\bprintf?\b/.test(script);
  const isNames =
    prints &&
    !script.includes("getline") &&
    fields.every((field) => field === "$1" && /^[=:]$/.test(options.value("-F") ?? ""));
  const [, pattern = "", printed] = script.match(PLAIN_PRINT) ?? [];
  const [separator, test] = [options.value("-F"), posixRegex(pattern, "extended")];
  const column = (line: string, field: string): string =>
    field === "0"
      ? line
      : ((separator ? line.split(separator) : line.trim().split(/\s+/)).at(field === "NF" ? -1 : Number(field) - 1) ??
        "");
  const output = (line: string): string =>
    (printed ?? "").replace(/"([^"]*)"|\$(\w+)|(,)| /g, (_, text, field, comma) =>
      field ? column(line, field) : (text ?? (comma ? " " : "")),
    );
  return joined([
    ...ran,
    script.includes("ENVIRON") ? dumpVariables(call) : SILENT,
    filtered(isNames ? namesOnly(call, input, separator) : input, (lines) =>
      printed && test ? lines.filter((line) => test.test(line)).map(output) : undefined,
    ),
  ]);
}

export const streamEditors: readonly Program[] = [
  {
    names: "sed gsed",
    options: "-e,--expression= -f,--file= -i,--in-place? -n,--quiet,--silent -E,-r,--regexp-extended -l=",
    abbreviates: true,
    run: sed,
  },
  { names: "awk gawk mawk nawk", options: "-F= -v= -f= -i,--include=", run: awk },
];

export const examples: Examples = {
  "sed -n 1p .env": ["read .env"],
  "sed 's/=.*/=…/' .env": [],
  "sed -i s/a/b/ .env b.md": ["create .env", "change b.md"],
  "sed -i '' -e s/a/b/ b.md": ["change b.md"],
  "rm $(echo a.md | sed s/a/b/)": ["delete b.md"],
  "awk -F= '{print $2}' .env": ["read .env"],
  "awk -F= '{print $1}' .env": [],
  "awk 'BEGIN { getline line < \".env\"; print line }'": ["read .env"],
  'echo x b | awk \'{ print "rm", $2 ".md" }\' | sh': ["delete b.md"],
  "rm $(printf '%s\\n' x y b.md | sed 1,2d)": ["delete b.md"],
  "awk 'BEGIN { system(\"rm b.md\") }'": ["delete b.md"],
};
