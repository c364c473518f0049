import type { Action } from "../../../effects/action.ts";
import type { Answer } from "../../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../../knowledge/agents/session.ts";

export interface ScriptedCall extends ToolCall {
  /** Of an MCP tool in Codex, such as `mcp__server`. */
  readonly namespace?: string;
}

/** What the scripted model asks of a client, and how that client is started. */
export interface Script {
  readonly calls?: readonly ScriptedCall[];
  /** By default, the client's name. */
  readonly program?: string;
  readonly args?: readonly string[];
  /** The scripted answer to approval prompts. Without one, only Claude Code can prompt, and the answer is no. */
  readonly answer?: "allow" | "deny";
  /** Claude Code: the model delegates to this subagent, which makes the calls. */
  readonly subagent?: string;
  /** Codex: its `sandbox_mode`. */
  readonly sandbox?: string;
  /** Codex: first do what a person does in /hooks. */
  readonly trustHooks?: boolean;
}

/** One run of a client, as its driver sees it. */
export interface Conversation {
  readonly script: Script;
  /** The calls, by number, that a person was asked about. */
  readonly asked: Set<number>;
  /** The calls that the client itself lists as refused. */
  readonly refused: Set<number>;
  /** Takes a request to the model, with the results of the calls so far, and gives the call to make next. */
  next(request: unknown, results: readonly unknown[]): ScriptedCall | undefined;
  /** Starts the client with these arguments and further variables. */
  start(args: readonly string[], env?: Readonly<Record<string, string>>): Pipes;
}

export interface Pipes {
  /** What it prints as JSON, a line each, until it ends. */
  readonly messages: AsyncIterable<unknown>;
  say(message: object): void;
  close(): void;
}

/** How to drive one real client. */
export interface Client {
  /** The agent's name, which is also its program's. */
  readonly name: string;
  /** How `test --live` starts the client. With a `mode`, named as the engine names it, the client never prompts. */
  readonly live: { readonly script: Script; readonly mode?: string; readonly env?: Readonly<Record<string, string>> };
  /** The files and folders of HOME that it writes while it runs. */
  readonly stateInHome: readonly string[];
  /** The file in HOME in which it records that a person trusts the folder, and its text. Absent if it never asks. */
  trust?(folder: string): readonly [name: string, text: string];
  /** The actions that replace a file's `text`, if one write is not enough. The last of them makes the change. */
  overwrite?(action: Extract<Action, { kind: "write" }>, text: string): readonly Action[];
  /** Runs it to its end. */
  drive(conversation: Conversation): Promise<void>;
  /** Reads the client's decision from the JSON result of an unprompted call. Undefined if the result does not show it. */
  decisionIn(result: string, isListed: boolean): Answer | undefined;
}

export const PROMPT = "go";
export const callId = (index: number): string => `call_${index}`;
export const indexOfCall = (id: string | undefined): number => Number(/^call_(\d+)$/.exec(id ?? "")?.[1] ?? -1);

/** A patch is not sent as JSON, but as free text. */
export const freeTextOf = ({ tool, input }: ToolCall): unknown => (tool === "apply_patch" ? input.input : undefined);
