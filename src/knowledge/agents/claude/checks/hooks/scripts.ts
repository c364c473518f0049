import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { basename, isAbsolute, resolve } from "../../../../../host/paths.ts";
import { type ShellWord, simpleCommands } from "../../../../../syntax/shell/commands.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import { guardRegistration } from "../../../guard-registration.ts";
import type { ClaudeHandler } from "../../hooks/handlers.ts";
import { configuredHooks } from "./configured.ts";

/** A script that a hook's command starts. */
export interface ScriptRun {
  readonly handler: ClaudeHandler;
  /** Without quotes, variables left as they are. */
  readonly written: string;
  /** Absolute, for an agent that has not changed folder. Undefined when it depends on what cannot be known. */
  readonly path?: string;
  /** The program that is handed the script. Absent when it is started directly. */
  readonly interpreter?: string;
  /** It is looked for in whichever folder the agent is in. */
  readonly isRelative: boolean;
  /** Where the word starts in the command. Absent inside `sh -c` and with `args`. */
  readonly offset?: number;
}

const INTERPRETER = /^(bash|sh|zsh|dash|source|\.|python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|uv)$/;
const WRAPPER = /^((\/usr\/bin\/)?env|exec|nohup|timeout|npx|bunx|[\d.]+s?|-y|\w+=.*)$/;
/** These take a package, whose name may hold a slash: `npx @scope/tool`, `npx owner/repository`. */
const PACKAGE_RUNNER = /^(npx|bunx)$/;
/** `https://…`, `jsr:…` or `npm:…`, which Deno and uv download. */
const REMOTE = /^[a-z+]{2,}:/;
const SCRIPT_NAME = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const HARMLESS_OPTION =
  /^(run|-[elux]+|-B|-File|-NoProfile|--(script|quiet|no-project|no-warnings|allow-\w+|experimental-[\w-]+))$/;
const TOP = String.raw`\$\(git rev-parse --show-toplevel[^()]*\)`;
const PROJECT_FOLDER = new RegExp(
  String.raw`^(?:\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::?-[^{}]*)?\}|${TOP})`,
);

/** `written` with its leading variable expanded. */
function expanded({ root, host }: Project, { source }: ClaudeHandler, written: string): string | undefined {
  const starts = [
    [PROJECT_FOLDER, root],
    [/^\$(?:CLAUDE_PLUGIN_ROOT\b|\{CLAUDE_PLUGIN_ROOT\})/, source.pluginRoot],
    [/^(?:~(?=\/)|\$HOME\b|\$\{HOME\})/, host.home],
    [/^/, ""],
  ] as const;
  const [start, folder] = starts.find(([pattern]) => pattern.test(written)) ?? starts[3];
  const rest = written.replace(start, "");
  return folder === undefined || /[$`*?{%\\]|^[A-Za-z]:/.test(rest) ? undefined : folder + rest;
}

type Word = Pick<ShellWord, "value"> & { readonly offset?: number };

function scriptAmong(words: readonly Word[]): { script: Word; interpreter?: string } | undefined {
  const start = words.findIndex(({ value }) => !WRAPPER.test(value));
  const [program, ...args] = start === -1 ? [] : words.slice(start);
  if (!program) return undefined;
  const interpreter = basename(program.value);
  const isPackage =
    words.slice(0, start).some(({ value }) => PACKAGE_RUNNER.test(value)) && /^[@\w]/.test(program.value);
  if (!INTERPRETER.test(interpreter))
    return program.value.includes("/") && !isPackage ? { script: program } : undefined;
  const script = args.find(({ value }) => !HARMLESS_OPTION.test(value));
  const isScript =
    script &&
    !script.value.startsWith("-") &&
    !REMOTE.test(script.value) &&
    SCRIPT_NAME.test(script.value) &&
    !/[;(]\s/.test(script.value.replace(PROJECT_FOLDER, ""));
  return isScript ? { script, interpreter } : undefined;
}

function* commandsOf(text: string, isTop = true): Generator<readonly Word[]> {
  for (const { words, node } of simpleCommands(parseShell(text).script)) {
    const inner = /^(ba|z)?sh$/.test(basename(words[0]?.value ?? "")) && /^-\w*c$/.test(words[1]?.value ?? "");
    const offsets = [node.name, ...node.args].map((word) => (isTop ? word?.pos : undefined));
    if (inner && isTop) yield* commandsOf(words[2]?.value ?? "", false);
    else yield words.map(({ value }, index) => ({ value, offset: offsets[index] }));
  }
}

export function* scriptsOf(project: Project, handler: ClaudeHandler): Generator<ScriptRun> {
  const { command, args } = handler;
  let [folder, hasMoved]: [string | undefined, boolean] = [project.root, false];
  const absolute = (path: string | undefined): string | undefined =>
    path && (isAbsolute(path) ? resolve(path) : folder && resolve(folder, path));
  for (const words of args ? [[command, ...args].map((value): Word => ({ value }))] : commandsOf(command)) {
    if (/^(cd|pushd|popd)$/.test(words[0]?.value ?? ""))
      [folder, hasMoved] = [absolute(expanded(project, handler, words[1]?.value ?? "")), true];
    const found = scriptAmong(words);
    if (!found) continue;
    const { value: written, offset } = found.script;
    const path = expanded(project, handler, written);
    const isRelative = !hasMoved && path !== undefined && !isAbsolute(path);
    // A relative path in the user's own settings means another file in each project.
    const isKnown = !isRelative || (handler.source.scope !== "user" && handler.source.scope !== "managed");
    yield {
      handler,
      written,
      path: isKnown ? absolute(path) : undefined,
      interpreter: found.interpreter,
      isRelative,
      offset,
    };
  }
}

/** Whether a hook blocks when its script is not found. Python then exits with 2. */
export const blocksWhenNotFound = ({ handler, interpreter = "" }: ScriptRun): boolean =>
  handler.blocksOnFailure || (interpreter.startsWith("python") && !handler.command.includes("||"));

/** The handlers that run a command, cerrojo's own guard aside. */
export const commandHandlers = memoize((project: Project): readonly ClaudeHandler[] =>
  configuredHooks(project).handlers.filter(
    ({ type, command }) => type === "command" && !guardRegistration(project.host, command, project.root),
  ),
);

export const scriptRuns = memoize((project: Project): readonly ScriptRun[] =>
  commandHandlers(project).flatMap((handler) => [...scriptsOf(project, handler)]),
);
