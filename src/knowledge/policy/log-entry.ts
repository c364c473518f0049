/** One line of the guard's log. Secrets in its texts are masked. */
export interface LogEntry {
  readonly version: 1;
  /** ISO 8601, in UTC. */
  readonly time: string;
  readonly agent: string;
  /** `would-…` in watch mode; `excepted` when a person's exception let the call through; `found` after it ran. */
  readonly outcome: "deny" | "ask" | "would-deny" | "would-ask" | "excepted" | "found";
  readonly rule: string;
  readonly call: string;
  readonly what: string;
  readonly chain: readonly string[];
}
