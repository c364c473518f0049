import { type Context, subshell } from "../context.ts";
import { read } from "../files.ts";
import type { Result } from "../flow.ts";
import type { Call } from "../program.ts";
import { fromBase64 } from "../programs/filters.ts";
import { fromUtf16 } from "./dotnet.ts";
import { located } from "./items.ts";
import type { Given } from "./parameters.ts";
import type { Scope } from "./scope.ts";
import { compile, invoke, runFile } from "./scripts.ts";
import { runStatements } from "./statements.ts";
import { flowOf, UNKNOWN } from "./values.ts";

function newProcess(context: Context): Scope {
  const inner = subshell(context);
  inner.shell.jump = undefined;
  return { ...inner, locals: new Map(), processFolder: inner.shell.cwd, run: runStatements };
}

/** Follows the text that an agent's PowerShell tool, or `pwsh -Command`, is given. */
export function runPowerShell(context: Context, text: string): Result {
  const scope = newProcess(context);
  const { stdin } = context;
  const input = text.includes("$input") ? [stdin] : undefined;
  return flowOf(invoke(scope, compile(scope, text, context.carried), { input, isDotted: true }));
}

/** The options of `pwsh` that take a value, whole or cut short. */
const VALUED = /^(ex\w*|ep|wo\w*|wd|w|wi\w*|inp\w*|if|o|ou\w*|of|config\w*|settings\w*|custom\w*|psc\w*|v|ve\w*)$/;

function scriptArgument(word: string): Given {
  const [, parameter, value] = word.match(/^-([a-z]\w*)(?::(.*))?$/is) ?? [];
  if (!parameter) return { value: word };
  return { parameter, value: value !== undefined && /^\$?(true|false)$/i.test(value) ? /true/i.test(value) : value };
}

/** The programs `pwsh` and `powershell`. */
export function startPowerShell(outer: Call): Result {
  const call = subshell(outer);
  const words = [...call.args];
  const fromInput = (): Result => {
    const code = read(call, "-");
    return runPowerShell({ ...call, carried: [...code.origins] }, code.text());
  };
  const command = (): Result => (words[0] === "-" ? fromInput() : runPowerShell(call, words.join(" ")));
  const file = ([path = "-", ...args] = words): Result => {
    const scope = newProcess(call);
    return path === "-"
      ? fromInput()
      : flowOf(runFile(scope, located(scope, path), { args: args.map(scriptArgument) }));
  };
  for (;;) {
    const option = words[0]?.match(/^(?:--?|\/)(\w+)$/)?.[1]?.toLowerCase();
    if (option === undefined) return call.name === "pwsh" || words.length === 0 ? file() : command();
    words.shift();
    if ("command".startsWith(option)) return command();
    if (option === "cwa" || option === "commandwithargs") return runPowerShell(call, words[0] ?? "");
    if ("file".startsWith(option)) return file();
    if (option === "ec" || "encodedcommand".startsWith(option)) {
      const bytes = fromBase64(words[0] ?? "");
      return runPowerShell(call, bytes === undefined ? UNKNOWN : fromUtf16(bytes));
    }
    if (/^(v|version|h|help)$/.test(option) && words.length === 0) return flowOf([UNKNOWN]);
    const value = VALUED.test(option) ? words.shift() : undefined;
    if (value && /^(wo|wd)/.test(option)) call.shell.cwd = located(newProcess(call), value);
  }
}
