import { commandsOf, GIT_TOP, scriptAmong, type Word } from "../../../../../analysis/checks/hook-scripts.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { isAbsolute, resolve } from "../../../../../host/paths.ts";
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

const PROJECT_FOLDER = new RegExp(
  String.raw`^(?:\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::?-[^{}]*)?\}|${GIT_TOP})`,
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
