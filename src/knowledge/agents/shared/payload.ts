import type { Action } from "../../../effects/action.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import type { HookOutcome } from "../decision.ts";
import type { HookRequest } from "../protocol.ts";
import type { ToolCall } from "../session.ts";

export type Fields = Readonly<Record<string, unknown>>;
/** For each tool of a client, what its input asks for. */
export type ToolTable = Readonly<Record<string, (input: Fields) => readonly Action[]>>;

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** The strings of a value that is one string or a list of them. */
export const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

export const numberOr = (value: unknown, fallback: number): number => (typeof value === "number" ? value : fallback);

/** A free-form call, such as a patch, has text for its input: it becomes the field `input`. */
export function toolCall(tool: unknown, input: unknown): ToolCall | undefined {
  if (typeof tool !== "string") return undefined;
  if (typeof input === "string") return { tool, input: fieldsIn(input) ?? { input } };
  return isRecord(input) ? { tool, input } : undefined;
}

/** The call in a payload with `tool_name`, `tool_input` and `cwd`, from a client that lets no hook ask the user. */
export function plainRequest(payload: Fields): HookRequest | undefined {
  const call = toolCall(payload.tool_name, payload.tool_input);
  return call && { call, cwd: textOf(payload.cwd) ?? ".", canAsk: false };
}

/** The JSON object that `text` holds, if it is one. Unlike `jsonIn`, it takes no byte order mark. */
export function fieldsIn(text: string): Fields | undefined {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Most tools that no table lists, such as a to-do list, name no command and no file, and need no closer look. */
const unknownTool = ({ tool: name, input }: ToolCall): Action => ({
  ...{ kind: "tool", name, input },
  ...(Object.keys(input).some((key) => /command|cmd|path|file|folder/i.test(key)) && { isUnknown: true }),
});

/** `names` are the tool's names in Claude Code, so that one `tool` rule of a policy holds for every agent. */
export function actionsFrom(table: ToolTable, { tool, input }: ToolCall, names: readonly string[] = []): Action[] {
  const named = [...new Set([tool, ...names])].map((name) => ({ kind: "tool", name, input }) as const);
  if (Object.hasOwn(table, tool)) return [...named, ...(table[tool]?.(input) ?? [])];
  // An MCP tool is judged under its name in Claude Code.
  const isMcp = named.some(({ name }) => name.startsWith("mcp__"));
  return isMcp ? named : [unknownTool({ tool, input }), ...named.slice(1)];
}

/** Every `mcp__server__tool` that `joined` may stand for: both names can hold the separator. */
export function mcpNames(joined: string, separator: string): string[] {
  const parts = joined.split(separator, 16);
  return parts.slice(1).map((_, index) => {
    const server = parts.slice(0, index + 1).join(separator);
    return `mcp__${server}__${joined.slice(server.length + 1)}`;
  });
}

export const runs = (command: unknown, cwd?: unknown): Action[] =>
  typeof command === "string" ? [{ kind: "shell", command, cwd: textOf(cwd) || undefined, dialect: "system" }] : [];

export const runsPowerShell = ({ command }: Fields): Action[] =>
  typeof command === "string" ? [{ kind: "shell", command, dialect: "powershell" }] : [];

export const reads = (paths: unknown): Action[] => textsOf(paths).map((path) => ({ kind: "read", path }));

export const fetches = (urls: unknown): Action[] => textsOf(urls).map((url) => ({ kind: "fetch", url }));

export const searches = (paths: unknown, glob?: unknown, pattern?: unknown): Action[] =>
  textsOf(paths || ".").map((path) => ({ kind: "search", path, glob: textOf(glob), pattern: textOf(pattern) }));

export const writes = (path: unknown, content?: unknown): Action[] =>
  typeof path === "string" ? [{ kind: "write", path, content: textOf(content) }] : [];

export function replaces(path: unknown, old: unknown, replacement: unknown, all?: unknown): Action[] {
  const edits = [{ old: textOf(old) ?? "", new: textOf(replacement) ?? "", all: all === true }];
  return typeof path === "string" ? [{ kind: "write", path, edits }] : [];
}

/** Exit status 0 always: a registration takes any other for a guard that could not run. */
export const printing = (answer: Fields | undefined): HookOutcome => ({
  status: 0,
  stdout: answer ? `${JSON.stringify(answer)}\n` : "",
  stderr: "",
});

/** After a call, in the format that Claude Code, Codex and Gemini CLI share. */
export const addingContext = (additionalContext: string, { hook_event_name: hookEventName }: Fields): HookOutcome =>
  printing({ hookSpecificOutput: { hookEventName, additionalContext } });

/** Before a call, in the format that Claude Code and Codex share. */
export const permissionDecision = (hookEventName: string, answer: "ask" | "deny", reason: string): Fields => ({
  hookSpecificOutput: { hookEventName, permissionDecision: answer, permissionDecisionReason: reason },
});
