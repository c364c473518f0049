import { words } from "../../../shared/words.ts";
import type { Argument } from "./line.ts";
import { isPrintingSed } from "./sed.ts";

/** The paths that the client sees in a command. It knows few programs, and this is all that it knows of them. */
interface Operands {
  readonly reads: readonly Argument[];
  readonly writes: readonly Argument[];
}

interface Syntax {
  /** Options that take a value which is no path. */
  readonly valued?: string;
  /** The first operand is a pattern or a program, unless one of these options gives it. */
  readonly scriptFrom?: string;
  /** Options whose value is a path. */
  readonly paths?: string;
}

const GREP: Syntax = {
  valued: "-e --regexp -A -B -C -m --include --exclude --exclude-dir --max-count --context",
  scriptFrom: "-e --regexp -f --file",
  paths: "-f --file",
};
const SYNTAX: ReadonlyMap<string, Syntax> = new Map([
  ...words(`cat wc diff cmp comm strings stat ls nl tac rev od hexdump file uniq base64 md5sum sha1sum
    sha256sum fold fmt expand cd pushd tee rm rmdir touch mkdir`).map((name): [string, Syntax] => [name, {}]),
  ...Object.entries({
    head: { valued: "-n -c" },
    tail: { valued: "-n -c" },
    cut: { valued: "-d -f -c -b" },
    paste: { valued: "-d" },
    column: { valued: "-s -o -c" },
    sort: { valued: "-k -t" },
    cp: { paths: "-t --target-directory" },
    mv: { paths: "-t --target-directory" },
    grep: GREP,
    egrep: GREP,
    fgrep: GREP,
    rg: { ...GREP, valued: `${GREP.valued} -g --glob -t --type -T --type-not --max-depth -r --replace` },
    sed: { valued: "-e --expression", scriptFrom: "-e --expression -f", paths: "-f" },
    awk: { valued: "-F -v", scriptFrom: "-f", paths: "-f" },
    jq: { valued: "--arg --argjson --indent", scriptFrom: "-f", paths: "-f" },
    "git diff": {},
    "git grep": GREP,
  }),
]);
const WRITERS = words("tee rm rmdir touch mkdir");
const NONE: Operands = { reads: [], writes: [] };

function pathsIn(args: readonly Argument[], { valued = "", scriptFrom = "", paths = "" }: Syntax): Argument[] {
  const [operands, ofOptions]: [Argument[], Argument[]] = [[], []];
  const lists = (options: string, option = ""): boolean => option !== "" && options.split(" ").includes(option);
  let [hasScript, optionsEnded] = [scriptFrom === "", false];
  let option: string | undefined;
  for (const arg of args) {
    const previous = option;
    option = undefined;
    if (lists(paths, previous)) ofOptions.push(arg);
    else if (lists(valued, previous)) continue;
    else if (optionsEnded || !arg.value.startsWith("-")) operands.push(arg);
    else {
      option = arg.value;
      optionsEnded = option === "--";
      const [name, attached] = option.split("=");
      hasScript ||= lists(scriptFrom, name);
      if (attached && lists(paths, name)) ofOptions.push({ ...arg, value: attached });
    }
  }
  return [...operands.slice(hasScript ? 0 : 1), ...ofOptions];
}

export function operandsOf(command: readonly Argument[]): Operands {
  const [program = "", verb] = command.map(({ value }) => value);
  const args = command.slice(program === "git" ? 2 : 1);
  if (program === "find") {
    const firstTest = args.findIndex(({ value }) => /^(-(?![HLP]$)|[(!])/.test(value));
    const compared = args.filter(
      (_, at) => /^-(newer|path|samefile)$/.test(args[at - 1]?.value ?? "") && !args[at]?.value.includes("*"),
    );
    return { reads: [...pathsIn(firstTest === -1 ? args : args.slice(0, firstTest), {}), ...compared], writes: [] };
  }
  const syntax = SYNTAX.get(program === "git" ? `git ${verb}` : program);
  if (!syntax || (program === "awk" && args.some(({ value }) => value === "="))) return NONE;
  const paths = pathsIn(args, syntax);
  if (program === "cp") {
    const hasTargetOption = args.some(({ value }) => value === "-t");
    const writes = paths.filter(({ hasGlob }, index) => hasTargetOption || hasGlob || index === paths.length - 1);
    return { reads: paths.slice(0, -1), writes };
  }
  if (program === "mv") return { reads: paths.slice(0, -1), writes: paths };
  if (program === "sed" && !isPrintingSed(args.map(({ value }) => value))) return { reads: paths, writes: paths };
  return WRITERS.includes(program) ? { reads: [], writes: paths } : { reads: paths, writes: [] };
}
