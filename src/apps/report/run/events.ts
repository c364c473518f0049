/** Why an agent stopped. Only `done` is a success. */
export type Ending = "done" | "max-turns" | "max-tokens" | "check-failed" | "hook" | "interrupted" | "error";

export interface AgentUsage {
  /** `main`, or a subagent's name and number: `reviewer#1`. */
  readonly agent: string;
  readonly model: string;
  turns: number;
  inputTokens: number;
  outputTokens: number;
  /** What a subagent read and wrote, less the summary that it returned. */
  keptOutTokens: number;
}

export type AgentEvent =
  | { readonly type: "loaded"; readonly files: readonly string[] }
  | { readonly type: "text"; readonly text: string }
  | { readonly type: "call"; readonly id: string; readonly tool: string; readonly input: unknown }
  | {
      readonly type: "result";
      readonly id: string;
      readonly tool: string;
      /** Absent for a call that never reached the locks, such as one with malformed arguments. */
      readonly decision?: "allow" | "ask" | "deny";
      readonly by?: string;
      readonly outcome: "ok" | "failed" | "refused";
      readonly text: string;
    }
  /** The text of the reply that failed is void. */
  | { readonly type: "retry"; readonly cause: string; readonly waitMs: number }
  | { readonly type: "compacted"; readonly tokensBefore: number; readonly tokensAfter: number }
  | { readonly type: "notice"; readonly text: string }
  | { readonly type: "subagent-start"; readonly model: string; readonly parent: string }
  | { readonly type: "subagent-end"; readonly ending: Ending };

export interface RunEnd {
  readonly type: "end";
  readonly ending: Ending;
  /** The last thing that the model said. */
  readonly answer: string;
  /** What went wrong, for any ending but `done`. */
  readonly why?: string;
  readonly usage: readonly AgentUsage[];
}

export interface RunStart {
  readonly type: "start";
  readonly version: 1;
  readonly id: string;
  readonly cwd: string;
  readonly model: string;
  readonly mode: string;
  readonly transcript: string;
}

/** What `cerrojo run --json` prints, one to a line. */
export type RunEvent = RunStart | (AgentEvent & { readonly agent: string }) | RunEnd;

export const MAIN = "main";

/** A call that waits for a person. */
export interface Question {
  readonly agent: string;
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
  readonly why: string;
}
