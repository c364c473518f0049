import { posixRegex } from "../../syntax/shell/patterns.ts";
import { editEach, read, readAll, write } from "../files.ts";
import { type Flow, fromLines, joined, linesOf, originsOf, type Result, SILENT, unknownFlow } from "../flow.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";
import { awkAsSed } from "./as-sed.ts";
import { dumpVariables } from "./builtins.ts";
import { filtered, namesOnly } from "./filters.ts";
import { applied, type Command, compile } from "./sed-script.ts";

const rewriting =
  (edits: readonly Command[] | undefined, quiet: boolean) =>
  (text: string): string =>
    fromLines((isKnown(text) && applied(edits, linesOf(text), quiet)) || [hole("edited text")]);

const PERL_SUBSTITUTION = /^\s*s([/|#,!~])((?:\\.|(?!\1)[^\\])+)\1((?:\\.|(?!\1)[^\\])*)\1([gims]*)\s*(?:;\s*|$)/;

/** The edit that a Perl script of only `s///` commands makes. With `whole`, a file is one text, as under `-0777`. */
export function perlSubstitution(script: string, whole: boolean): ((text: string) => string) | undefined {
  const steps: ((text: string) => string)[] = [];
  for (let rest = script; rest !== ""; ) {
    const [all, , from = "", to = "", flags] =
      (isKnown(rest) && rest.length < 4000 && rest.match(PERL_SUBSTITUTION)) || [];
    const pattern = posixRegex(from, "extended", whole || flags?.includes("m") ? flags : `${flags}m`);
    const hasVariables = /[$@][a-z_{]|\\[ULQ]/i.test(`${from} ${to}`.replace(/\\[$@]|\$\{\d\}/g, ""));
    if (!all || !pattern || hasVariables) return undefined;
    const replacement = to.replace(/\\(.)|\$\{(\d)\}/g, (_, letter, group) =>
      group
        ? `$0${group}`
        : ({ n: "\n", t: "\t", $: "$$" }[String(letter)] ?? (/\d/.test(letter) ? `$${letter}` : letter)),
    );
    // Each line comes with its line end, after which Perl's `^` and `$` do not match again.
    const isLineWise = !whole && !/\\[ns]/.test(from);
    steps.push((text) =>
      isLineWise
        ? text.replace(/.*/, (line) => line.replace(pattern, replacement))
        : text.replace(pattern, replacement),
    );
    rest = rest.slice(all.length);
  }
  return (text) => {
    const parts = whole ? [text] : text.split(/(?<=\n)/);
    if (!isKnown(text) || steps.length === 0 || parts.some((part) => part.length > (whole ? 20_000 : 1000)))
      return hole("edited text");
    return parts.map((part) => steps.reduce((edited, step) => step(edited), part)).join("");
  };
}

const READS_FILE = /^[ \t]*(?:\d+|\$|\/(?:\\.|[^\\/\n])*\/)? *r +\S|[;{] *r +\S/m;

/** The edit that an awk or Perl program makes, once `as-sed.ts` has translated it to `script`. */
export const rewritingAs = (script: string | undefined): ((text: string) => string) | undefined =>
  script === undefined ? undefined : rewriting(compile(script, "extended"), true);

function sed(call: Call): Result | undefined {
  const { options } = call;
  // BSD sed takes the suffix of `-i` as a word of its own.
  const operands =
    options.has("-i") &&
    /^([._~][\w.-]*)?$/.test(call.operands[0] ?? "-") &&
    call.args[call.args.findIndex((arg) => /^-[Enr]*[iI]$/.test(arg)) + 1] === call.operands[0]
      ? call.operands.slice(1)
      : call.operands;
  const scripts = options.has("-e", "-f") ? options.values("-e") : operands.slice(0, 1);
  const files = operands.slice(options.has("-e", "-f") ? 0 : 1);
  const script = scripts.join("\n");
  const inserted = new Map<string, Flow>();
  const linesIn = (file: string): string[] => linesOf(inserted.get(file)?.text() ?? hole("a file"));
  const edits = options.has("-f") ? undefined : compile(script, options.has("-E") ? "extended" : "basic", linesIn);
  const isPlain = edits && !READS_FILE.test(script);
  const extra = isPlain ? [] : [...script.matchAll(/(?:^|[;\n/\d$])\s?([rw]) +([^\n;]+)$/gm)];
  for (const [, verb, file = ""] of extra)
    if (verb === "r") inserted.set(file, file === "/dev/stdin" ? call.stdin : read(call, file));
  for (const [, verb, file = ""] of extra) if (verb === "w") write(call, file, readAll(call, files));
  const own = readAll(call, files);
  const input = { ...own, origins: originsOf([own, ...inserted.values()]) };
  if (options.has("-n") && /^\$?=$/.test(script)) return unknownFlow("a line number");
  if (!options.has("-i")) {
    const samples = applied(edits, ["NAME=\0", "OTHER_NAME=a\0b"], options.has("-n"));
    const hidesValues =
      inserted.size === 0 && samples?.length === 2 && !samples.join().includes("\0") && !/^\s*[\d/]/.test(script);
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
    editEach(call, files, rewritingAs(awkAsSed(script)));
    return undefined;
  }
  const input = joined([
    readAll(call, files),
    ...[...script.matchAll(/getline\b[^<;]{0,40}<\s*"([^"]+)"/g)].map(([, file = ""]) => read(call, file)),
  ]);
  for (const [, file = ""] of script.matchAll(/\bprintf?\b[^;}>]{0,200}>>?\s*"([^"]+)"/g))
    write(call, file, unknownFlow("awk", input.origins));
  if (/>\s*FILENAME/.test(script)) for (const file of files) write(call, file, undefined, { edits: true });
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
  const byLines = (lines: string[]): string[] | undefined => {
    const asSed = awkAsSed(script);
    return asSed === undefined ? undefined : applied(compile(asSed, "extended"), lines, true);
  };
  return joined([
    ...ran,
    script.includes("ENVIRON") ? dumpVariables(call) : SILENT,
    filtered(isNames ? namesOnly(call, input, separator) : input, (lines) =>
      printed && test ? lines.filter((line) => test.test(line)).map(output) : byLines(lines),
    ),
  ]);
}

export const streamEditors: readonly Program[] = [
  {
    names: "sed gsed",
    options: "-e,--expression= -f,--file= -i,-I,--in-place? -n,--quiet,--silent -E,-r,--regexp-extended -l=",
    abbreviates: true,
    run: sed,
  },
  { names: "awk gawk mawk nawk", options: "-F= -v= -f= -i,--include=", run: awk },
];

export const examples: Examples = {
  "sed -n 1p .env": ["read .env"],
  "sed 's/=.*/=…/' .env": [],
  "sed '1r .env' b.md": ["read b.md", "read .env"],
  "sed -n '1{s/a/b/;r .env\n}' b.md": ["read b.md", "read .env"],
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
