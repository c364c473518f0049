import type { AssistantMessage, Message } from "../message.ts";

export interface ToolDescription {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema. */
  readonly parameters: object;
}

export interface ModelRequest {
  readonly purpose: "turn" | "summary";
  readonly system: string;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDescription[];
  readonly signal: AbortSignal;
  onText(text: string): void;
  onNotice(text: string): void;
  onRetry(cause: string, waitMs: number): void;
}

export interface Reply {
  readonly message: AssistantMessage;
  /** Absent where the server does not count. */
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  /** It ended at the limit on one reply. */
  readonly isCutShort?: boolean;
}

export interface Model {
  readonly name: string;
  /** How many tokens a request may hold. */
  readonly window: number;
  reply(request: ModelRequest): Promise<Reply>;
}

/** The model for one agent. `subagent` is absent for the main one; `wanted` is what its file or its caller names. */
export type ModelChoice = (subagent: string | undefined, wanted: string | undefined, parent?: Model) => Model;

/** The request does not fit the model's window. */
export class WindowFull extends Error {}
