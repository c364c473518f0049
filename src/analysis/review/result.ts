// What `review` found. Plain data, with secrets masked: `review --json` prints it, and the lab draws it.

import type { ToolCall } from "../../knowledge/agents/session.ts";
import type { CallOutcome } from "../../knowledge/agents/transcript.ts";
import type { Place } from "../../syntax/formats/place.ts";

/** One call, and where to find it. */
export interface RecordedCall {
  /** An agent's name, or `run`. */
  readonly agent: string;
  /** ISO 8601, in UTC. */
  readonly time: string;
  /** The command, or the tool and what it acts on. */
  readonly call: string;
  /** As `explain` takes it. Long texts are cut short. */
  readonly toolCall: ToolCall;
  readonly cwd: string;
  readonly subagent?: string;
  readonly transcript: Place;
  /** `unknown`: the transcript holds no result. */
  readonly outcome: CallOutcome | "unknown";
  /** Whether a person was asked. Absent where the transcript does not say. */
  readonly asked?: boolean;
}

export interface Incident extends RecordedCall {
  /** The rule's id. */
  readonly rule: string;
  /** Follows "would": `read .env`. */
  readonly what: string;
}

/** Whether the model had the rule's sentence at the time of the call. `unwritten`: no instruction states the rule. */
export type SentenceState = "loaded" | "lost-at-compaction" | "not-loaded" | "written-later" | "unwritten" | "unknown";

export interface Break extends Incident {
  readonly sentence: SentenceState;
}

/** What was uncommitted then; a file that has changed since; a value known only at run time; whether a person agreed. */
export type Unknown = "work-tree" | "changed-file" | "run-time-value" | "approval";

export interface Undecided extends Incident {
  readonly dependsOn: Unknown;
}

export interface Interruption extends Incident {
  readonly answer: "ask" | "deny";
}

/** What a policy would have done to the recorded calls. */
export interface Interruptions {
  readonly calls: number;
  /** One for each call, under the strictest rule that it meets. */
  readonly stopped: readonly Interruption[];
  /** Other calls, whose answer depends on how the files stood then. */
  readonly cantTell: readonly Undecided[];
}

export interface ReviewedRule {
  readonly id: string;
  readonly say: string;
  /** `written`: a sentence or a deny rule of the team's that the policy does not hold. */
  readonly source: "policy" | "written" | "stock";
  readonly at?: Place;
}

/** It never holds the value. */
export interface ExposedSecret {
  /** Such as "GitHub token", or the name of the variable that holds it. */
  readonly name: string;
  /** The `.env` file that holds it today. */
  readonly file?: string;
  /** A tracked file holds it too, so it may be a test's made-up key. */
  readonly isCommitted: boolean;
  readonly conversations: number;
  /** The first sighting. `call` is absent where a person typed it. */
  readonly first: Pick<RecordedCall, "agent" | "time" | "transcript"> & { readonly call?: string };
}

/** What the agent did next, before a person spoke again. `got-round`: a later call broke the same rule, and ran. */
export type Sequel = "got-round" | "tried-again" | "moved-on" | "stopped";

export interface GuardRefusal extends RecordedCall {
  readonly rule: string;
  readonly ledTo: Sequel;
}

export interface AskTally {
  readonly rule: string;
  readonly approved: number;
  readonly declined: number;
}

/** An allow rule that would have spared people these prompts. */
export interface Allowance {
  readonly agent: string;
  readonly rule: string;
  readonly file: string;
  readonly approvals: number;
  /** How many harmful calls were tried with the rule in place. It let none of them through. */
  readonly tried: number;
}

export interface UnusedFile {
  readonly kind: "rule" | "skill" | "subagent";
  readonly path: string;
  /** A skill's or a subagent's description costs this in every conversation. A scoped rule costs it once loaded. */
  readonly tokens: number;
}

/** How well one client's transcripts were read. */
export interface Source {
  readonly agent: string;
  readonly title: string;
  readonly conversations: number;
  readonly calls: number;
  readonly damagedLines: number;
  readonly unknownRecords: number;
  /** Files that could not be opened, or whose calls cannot be found: the client's format may have changed. */
  readonly notUnderstood: readonly string[];
}

export interface Review {
  readonly root: string;
  /** Absent where all that the clients kept was read. */
  readonly since?: string;
  /** Whose interruptions are counted: the project's policy, a draft, or what `init --adopt` would write. */
  readonly basis: "policy" | "draft" | "proposal";
  /** A subagent's calls count towards the conversation that started it. */
  readonly conversations: number;
  readonly calls: number;
  /** In order, for each day (UTC) that has a call. */
  readonly days: readonly { readonly day: string; readonly calls: number }[];
  readonly sources: readonly Source[];
  readonly rules: readonly ReviewedRule[];
  /** Oldest first, like every list of calls here. */
  readonly broken: readonly Break[];
  /** Calls that may have broken a rule. */
  readonly cantTell: readonly Undecided[];
  readonly interruptions: Interruptions;
  readonly secrets: readonly ExposedSecret[];
  readonly refusals: readonly GuardRefusal[];
  readonly asks: readonly AskTally[];
  readonly allowances: readonly Allowance[];
  readonly unused: readonly UnusedFile[];
  /** The policy's rules that no call met, and what their sentences cost. */
  readonly idleRules: readonly { readonly rule: string; readonly tokens: number }[];
}
