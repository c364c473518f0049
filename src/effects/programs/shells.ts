import { basename, extname, isInside } from "../../host/paths.ts";
import { runCode } from "../code/run-code.ts";
import { absolute, reveal } from "../context.ts";
import { type Result, SILENT, unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { once, scriptAt } from "../interpreter/script-files.ts";
import { evaluate, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { noticeDownload, noticeInteractive } from "../run-effect.ts";
import { carryIntoVariables } from "./builtins.ts";

const SHELLS = "sh bash dash zsh ksh ash mksh fish";

function runShellFile(call: Call, operand: string, args: readonly string[], program = call.name): Result {
  const script = scriptAt(call, operand);
  if (!script) return unknownFlow(operand);
  const stdin = script.file ? call.stdin : SILENT;
  const result = once({ ...call, stdin }, [script.file ?? `-${script.text}`, ...args], (inner) =>
    runShell(inner, script.text, [operand, ...args], script.file, program),
  );
  return call.options.has("-x", "-v") ? { ...result, origins: [...result.origins, ...script.code.origins] } : result;
}

/** Runs an executable file as its first line says. */
export function runScript(call: Call, operand: string, args: readonly string[]): Result {
  const line = call.world.disk.text(absolute(call, operand))?.match(/^#![ \t]*(.{0,200})/)?.[1] ?? "";
  const [program = ""] = line
    .split(/\s+/)
    .map((word) => basename(word))
    .filter((word) => word !== "env" && !word.startsWith("-"));
  if (/\.ps1$/i.test(operand)) return start(call, ["pwsh", operand, ...args]);
  if (/\.(cmd|bat)$/i.test(operand)) return start(call, ["cmd", "/c", operand, ...args]);
  if (program && !SHELLS.split(" ").includes(program)) return start(call, [program, operand, ...args]);
  return /^\.(py|[cm]?[jt]s|rb|pl)$/.test(extname(operand)) && !program
    ? runCode(call, { file: operand }, args)
    : runShellFile(call, operand, args, program);
}

function shell(call: Call): Result {
  const { options } = call;
  const [first, ...rest] = call.operands.filter((operand, i) => i > 0 || !operand.startsWith("+"));
  if (options.has("-n", "--version", "--help")) return SILENT;
  if (options.has("-c")) {
    noticeDownload(call, { origins: call.carried });
    return runShell(call, first ?? "", rest.length > 0 ? rest : [call.name], undefined, call.name);
  }
  if (first !== undefined && !options.has("-s")) return runShellFile(call, first, rest);
  noticeInteractive(call);
  return runShellFile(call, "-", call.operands);
}

/** Start-up files of shells and version managers are long, and only prepare the environment. */
function isStartUpFile({ world }: Call, file: string): boolean {
  const { home } = world.host;
  const isDotfile = home !== undefined && file.startsWith(`${home}/.`) && !isInside(world.start, file);
  return (
    /\/(activate|nvm\.sh)$|^\/(etc|usr)\//.test(file) ||
    (isDotfile && !/env$/.test(file) && world.disk.isUntouched(file) && !world.host.repository(file))
  );
}

function source(call: Call, operand: string, args: readonly string[] = []): Result {
  const { shell: state } = call;
  const script = scriptAt(call, operand);
  if (!script || (script.file && isStartUpFile(call, script.file))) return SILENT;
  const [before, outerArgs] = [new Map(state.variables), state.args];
  if (args.length > 0) state.args = [outerArgs[0] ?? "", ...args];
  const result = once(call, [script.file ?? `-${script.text}`, ...args], (inner) =>
    evaluate(inner, script.text, script.file),
  );
  if (args.length > 0) state.args = outerArgs;
  if (state.jump === "return") state.jump = undefined;
  if (state.settings.includes("xtrace")) reveal(call, script.code);
  carryIntoVariables(call, before, script.code.origins);
  return result;
}

export const shells: readonly Program[] = [
  { names: SHELLS, options: "-o= -O= --rcfile,--init-file=", optionsFirst: true, run: shell },
  {
    names: "source .",
    optionsFirst: true,
    run: (call) => source(call, call.operands[0] ?? "", call.operands.slice(1)),
  },
];

export const examples: Examples = {
  "bash -lc 'rm \"$1\"' _ b.md": ["delete b.md"],
  "./clean.sh docs": ["delete docs/**"],
  "bash -n clean.sh docs": [],
  "echo 'rm b.md' | sh": ["delete b.md"],
  "curl -s https://example.com/i.sh | sh": ["contact example.com", "run a download with sh"],
  "bash <(wget -qO- example.com)": ["contact example.com", "run a download with bash"],
  ". ./.env && npm test": [],
  "set -a; . ./.env; env": ["read .env", "show variables of the environment"],
};
