// Clients gain tools faster than our tables do. A tool that no table describes is judged by the fields of its input.
import { resolve } from "../host/paths.ts";
import { isRecord, parseJson } from "../syntax/formats/json.ts";
import { quoteWord } from "../syntax/shell/quote.ts";
import type { Action } from "./action.ts";
import type { Context } from "./context.ts";

type Input = Readonly<Record<string, unknown>>;

const COMMAND = /^(command|cmd|commandline|shellcommand)$/;
const FOLDER = /^(cwd|workdir|workingdir(ectory)?|dirpath)$/;
const PATH = /^((file|notebook|local|absolute|relative|target|script|image)?paths?|(target)?files?|filenames?)$/;
const TEXT = /^(contents?|filetext|new(str|string|text|code|source|content))$/;
/** With one of these, the command runs, or the path lies, somewhere else. */
const ELSEWHERE = /^(owner|repo|repository|host|hostname|bucket|container(id)?|pod|sandboxid)$/;

const CHANGES = /\b(write|edit|create|append|insert|replace|update|patch|save|modify|overwrite|delete|remove)\b/;
const DELETES = /\b(delete|remove|rm|unlink)( (files?|path|dir|directory|folder))?$/;
const SHOWS_NO_CONTENT = /\b(list|ls|glob|stat|info|exists|tree|metadata)\b/;

function textsAt(input: Input, name: RegExp): string[] {
  return Object.entries(input)
    .filter(([key]) => name.test(key.toLowerCase().replace(/[-_]/g, "")))
    .flatMap(([, value]) => [value].flat().filter((item) => typeof item === "string"));
}

/** `deleteFile` and `delete_file` both give `delete file`. */
export function inWords(name: string): string {
  const spaced = name.replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.replace(/[^a-z0-9]+/gi, " ").toLowerCase();
}

/** A `command` that is a list is the words of one command. Otherwise it is shell text, which `args` may follow. */
function commandIn(input: Input): string {
  const given = textsAt(input, COMMAND);
  const words = [input.command, input.cmd].some(Array.isArray) ? given.map(quoteWord) : given.slice(0, 1);
  return words.length === 0 ? "" : [...words, ...textsAt(input, /^(args|arguments)$/).map(quoteWord)].join(" ");
}

function fileActions({ world: { disk }, shell }: Context, purpose: string, input: Input): Action[] {
  const [text] = textsAt(input, TEXT);
  return textsAt(input, PATH).flatMap((path): Action | [] => {
    // The `/users/1` of a web service is no file.
    if (path.startsWith("/") && !disk.kind(path.split("/", 2).join("/"))) return [];
    if (DELETES.test(purpose)) return { kind: "delete", path };
    if (text !== undefined || CHANGES.test(purpose)) return { kind: "write", path, fragment: text ?? "" };
    const mayBeFile = path.startsWith("~") || disk.kind(resolve(shell.cwd, path)) === "file";
    return mayBeFile && !SHOWS_NO_CONTENT.test(purpose) ? { kind: "read", path } : [];
  });
}

/** The commands of a task in `.vscode/tasks.json`, after those of the tasks that it depends on. */
function taskCommands(tasks: readonly Input[], label: string, seen = new Set<Input>()): string[] {
  const task = tasks.find((each) => [each.label, `${each.type}: ${each.label}`].includes(label));
  const script = task ? task.type === "npm" && task.script : /^npm: (\S+)/.exec(label)?.[1];
  if (typeof script === "string") return [`npm run ${quoteWord(script)}`];
  if (!task || seen.has(task)) return [];
  seen.add(task);
  return [...textsAt(task, /^dependson$/).flatMap((other) => taskCommands(tasks, other, seen)), commandIn(task)];
}

/** VS Code's tools name a task, or describe one. */
function editorTask({ world: { disk }, shell }: Context, folder: string, { id, task }: Input): Action[] {
  const file = disk.text(resolve(shell.cwd, folder, ".vscode/tasks.json")) ?? "";
  const { tasks } = Object(parseJson(file, { comments: true, trailingCommas: true }).value);
  const commands = isRecord(task) ? [commandIn(task)] : taskCommands([tasks].flat().filter(isRecord), String(id));
  return commands.map((command) => ({
    kind: "shell",
    command: command.replace(/\$\{workspaceFolder\}/g, "."),
    cwd: folder,
  }));
}

export function guessActions(context: Context, tool: string, input: Input): Action[] {
  if (tool.endsWith("run_task") && typeof input.workspaceFolder === "string")
    return editorTask(context, input.workspaceFolder, input);
  if (textsAt(input, ELSEWHERE).length > 0) return [];
  const command = commandIn(input);
  // Beside a path, one word such as `view` says what to do with that path.
  const isVerb = /^\w+$/.test(command) && textsAt(input, PATH).length > 0;
  const files = fileActions(context, inWords(isVerb ? command : tool), input);
  return command === "" || isVerb ? files : [{ kind: "shell", command, cwd: textsAt(input, FOLDER)[0] }, ...files];
}
