import { resolve } from "../../host/paths.ts";
import { absolute, assign, type Context, lookUp, pushFolder } from "../context.ts";
import {
  flow,
  fromLines,
  linesOf,
  originsOf,
  type Result,
  recordsOf,
  SILENT,
  SUCCESS,
  status,
  unknownFlow,
} from "../flow.ts";
import { assignWords } from "../interpreter/command.ts";
import { testWords } from "../interpreter/conditions.ts";
import { splitAt } from "../interpreter/expand.ts";
import { evaluate } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { noticeDownload } from "../run-effect.ts";
import { originsOfVariable, wholeEnvironment } from "../secrets.ts";
import { hole, isKnown, isWhollyUnknown } from "../unknown.ts";

function changeFolder(call: Call, target: string | undefined): Result {
  const { shell, world } = call;
  if (target === "") return SUCCESS;
  const named = absolute(call, target ?? hole("$HOME"));
  const cwd = isKnown(named) ? world.disk.real(call.options.has("-P") ? named : resolve(named)) : named;
  const exists = isKnown(cwd) && world.disk.kind(cwd) === "folder";
  if (!exists && isKnown(cwd) && !world.disk.unsure) return status(false);
  assign(call, "OLDPWD", [shell.cwd]);
  shell.cwd = cwd;
  shell.variables.delete("PWD");
  return status(exists || undefined);
}

/** Every variable that this call set, as `env` prints them. */
export function dumpVariables({ shell }: Context): Result {
  return flow(() => hole("the environment"), originsOf([...shell.variables.values()]));
}

/** The same, with the variables that the call inherits. */
export function printEnvironment(context: Context): Result {
  const own = dumpVariables(context);
  return { ...own, origins: [...own.origins, wholeEnvironment(context)] };
}

const printVariables = (call: Call): Result =>
  flow(
    fromLines(call.operands.flatMap((name) => lookUp(call, name)?.values ?? [hole(name)])),
    call.operands.flatMap((name) => originsOfVariable(call, name)),
  );

function declare(call: Call): Result {
  const { shell, options, operands, name: builtin } = call;
  if (options.has("-f", "-F")) return unknownFlow(builtin);
  if (operands.length === 0) return printEnvironment(call);
  if (options.has("-p")) return printVariables(call);
  const exported = builtin === "export" ? !options.has("-n") : options.has("-x");
  for (const operand of operands) {
    const name = operand.split("=", 1)[0] ?? "";
    const isLocal = builtin !== "export" && builtin !== "readonly" && !options.has("-g");
    if (isLocal && shell.hidden && !shell.hidden.has(name)) shell.hidden.set(name, shell.variables.get(name));
    const before = lookUp(call, name);
    if (operand.includes("=")) assignWords(call, [operand], exported);
    else if (isWhollyUnknown(operand)) assign(call, operand, [operand], { origins: call.carried, exported });
    else if (builtin === "local") assign(call, name, [""]);
    else if (before) assign(call, name, before.values, { origins: before.origins, exported });
  }
  return SUCCESS;
}

function toggle({ shell }: Call, name: string, on: boolean): void {
  shell.settings = [...shell.settings.filter((setting) => setting !== name), ...(on ? [name] : [])];
}

function set(call: Call): Result {
  const { args, shell } = call;
  if (args.length === 0) return printEnvironment(call);
  for (const [index, arg] of args.entries()) {
    if (arg === "allexport" || arg === "xtrace") toggle(call, arg, args[index - 1]?.[0] === "-");
    if (/^[-+]\w*a/.test(arg)) toggle(call, "allexport", arg.startsWith("-"));
    if (/^[-+][a-z]*[xv][a-z]*$/.test(arg)) toggle(call, "xtrace", arg.startsWith("-"));
    if (arg !== "--" && (/^[-+]/.test(arg) || /^[-+]\w*o$/.test(args[index - 1] ?? ""))) continue;
    shell.args = [shell.args[0] ?? "", ...args.slice(arg === "--" ? index + 1 : index)];
    break;
  }
  return SUCCESS;
}

function readLine(call: Call): void {
  const { stdin, options } = call;
  const line = (stdin === SILENT || options.has("-u") ? undefined : linesOf(stdin.text())[0]) ?? hole("input");
  const separators = call.shell.variables.get("IFS")?.values[0] ?? " \t";
  const fields = separators ? splitAt(separators.includes(" ") ? line.trim() : line, separators) : [line];
  const array = options.value("-a");
  if (array) assign(call, array, fields, stdin);
  const names = call.operands.length > 0 ? call.operands : ["REPLY"];
  for (const [index, name] of names.entries()) {
    const value = index === names.length - 1 ? fields.slice(index).join(separators[0]) : fields[index];
    // The first field of `NAME=value` is only a name.
    const isName = index === 0 && separators === "=" && names.length > 1;
    assign(call, name, [value || (isKnown(line) ? "" : hole(`$${name}`))], isName ? {} : stdin);
  }
}

function getopts(call: Call): Result {
  const [letters = "", name = ""] = call.args;
  const index = Number(lookUp(call, "OPTIND")?.values[0] ?? 1);
  const [, letter, rest] = call.shell.args[index]?.match(/^-(\w)(.*)/s) ?? [];
  if (!letter) {
    assign(call, "OPTIND", [String(index)]);
    return status(false);
  }
  const takesValue = letters.includes(`${letter}:`);
  assign(call, name, [letter]);
  assign(call, "OPTARG", [rest || (call.shell.args[index + 1] ?? "")]);
  if (rest && !takesValue) call.shell.args = call.shell.args.with(index, `-${rest}`);
  else assign(call, "OPTIND", [String(index + (takesValue && !rest ? 2 : 1))]);
  return SUCCESS;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"' };
export const unescaped = (text: string): string =>
  text.replace(/\\(x[0-9a-f]{1,2}|[0-7]{1,3}|.)/gi, (all, code: string) =>
    /^(x.|[0-7])/.test(code)
      ? String.fromCharCode(code[0] === "x" ? parseInt(code.slice(1), 16) : parseInt(code, 8))
      : (ESCAPES[code] ?? all),
  );

function formatted([format = "", ...values]: readonly string[]): string {
  let [text, next] = ["", 0];
  do {
    text += unescaped(format).replace(/%[-+ #0-9.]{0,9}([a-zA-Z%])/g, (_, kind) =>
      kind === "%" ? "%" : kind === "b" ? unescaped(values[next++] ?? "") : (values[next++] ?? ""),
    );
  } while (next > 0 && next < values.length && text.length < 1e6);
  return text;
}

export const builtins: readonly Program[] = [
  { names: "true :", run: () => SUCCESS },
  { names: "false", run: () => status(false) },
  { names: "test [", run: (call) => status(testWords(call, call.name === "[" ? call.args.slice(0, -1) : call.args)) },
  {
    names: "cd chdir",
    run(call) {
      const [target] = call.operands;
      return changeFolder(
        call,
        target === undefined || target === "-" ? lookUp(call, target ? "OLDPWD" : "HOME")?.values[0] : target,
      );
    },
  },
  {
    names: "pushd",
    run(call) {
      pushFolder(call);
      return changeFolder(call, call.operands[0] ?? call.shell.folders[1]);
    },
  },
  {
    names: "popd",
    run(call) {
      const [folder = "", ...rest] = call.shell.folders;
      call.shell.folders = rest;
      return changeFolder(call, folder);
    },
  },
  { names: "pwd", run: ({ shell }) => ({ ...flow(`${shell.cwd}\n`), ok: true }) },
  { names: "export declare typeset local readonly", optionsFirst: true, run: declare },
  {
    names: "unset",
    run(call) {
      for (const name of call.operands) assign(call, name, []);
    },
  },
  { names: "set", run: set },
  {
    names: "shopt",
    run(call) {
      for (const name of call.operands) toggle(call, name, call.options.has("-s"));
    },
  },
  {
    names: "shift",
    run({ shell, operands: [count = "1"] }) {
      shell.args = shell.args.toSpliced(1, Number(count) || 0);
    },
  },
  {
    names: "exit return break continue",
    run({ shell, name, operands: [code] }) {
      shell.jump = name as typeof shell.jump;
      return status(code !== undefined && isKnown(code) ? code === "0" : undefined);
    },
  },
  { names: "read", options: "-a= -d= -n= -N= -p= -t= -u=", run: readLine },
  {
    names: "mapfile readarray",
    options: "-d= -n= -s= -u=",
    run: (call) => assign(call, call.operands[0] ?? "MAPFILE", recordsOf(call.stdin), call.stdin),
  },
  { names: "getopts", run: getopts },
  {
    names: "eval",
    run(call) {
      noticeDownload(call, { origins: call.carried });
      const before = new Map(call.shell.variables);
      const result = evaluate(call, call.args.join(" "));
      carryIntoVariables(call, before, call.carried);
      return result;
    },
  },
  {
    names: "trap",
    run({ shell, operands: [command] }) {
      if (command && command !== "-") shell.traps = [...shell.traps, command];
    },
  },
  {
    names: "echo",
    run({ args, carried }) {
      const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
      const [flags, text] =
        first === -1 ? [args.join(""), ""] : [args.slice(0, first).join(""), args.slice(first).join(" ")];
      return {
        ...flow((flags.includes("e") ? unescaped(text) : text) + (flags.includes("n") ? "" : "\n"), carried),
        ok: true,
      };
    },
  },
  {
    names: "printf",
    run(call) {
      const { args, carried } = call;
      if (args[0] === "-v") return assign(call, args[1] ?? "", [formatted(args.slice(2))], { origins: carried });
      return { ...flow(() => formatted(args.slice(args[0] === "--" ? 1 : 0)), carried), ok: true };
    },
  },
  {
    names: "printenv",
    run: (call) => (call.operands.length > 0 ? printVariables(call) : printEnvironment(call)),
  },
  {
    names: "alias",
    run(call) {
      for (const operand of call.operands) {
        const [name, command] = operand.split(/=(.*)/s);
        if (command) evaluate(call, `${name}() { command ${command} "$@"; }`);
      }
    },
  },
  {
    names: "unalias bg fg jobs wait disown kill let umask ulimit hash type times history dirs help compgen",
    inert: true,
  },
];

/** The variables set since `before` hold text from `origins`. */
export function carryIntoVariables(
  { shell }: Context,
  before: Context["shell"]["variables"],
  origins: Result["origins"],
): void {
  for (const [name, variable] of shell.variables)
    if (variable !== before.get(name))
      shell.variables.set(name, { ...variable, origins: originsOf([variable, { origins }]) });
}

export const examples: Examples = {
  "cd docs && rm c.md": ["delete docs/c.md"],
  "cd missing && rm c.md": [],
  'set -o xtrace; test "$API_TOKEN"': ["show $API_TOKEN"],
  "pushd docs; popd; rm b.md": ["delete b.md"],
  "[ -f b.md ] || rm a.md; exit; rm b.md": [],
  'set -- a.md b.md; shift; rm "$@"': ["delete b.md"],
  "trap 'rm $F' EXIT; F=b.md": ["delete b.md"],
  'while read -r line; do echo "$line"; done < .env': ["read .env"],
  'while IFS== read -r name value; do echo "$name"; done < .env': [],
  'export $(cat .env) && echo "$HOME"': [],
  'export $(cat .env) && echo "$TOKEN"': ["read .env", "show $TOKEN"],
};
