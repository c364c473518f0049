import type { Place } from "../../syntax/formats/place.ts";
import type { Session } from "./session.ts";

/** Whose file it is: the organisation's, the user's for every project, the team's, or the user's for this project. */
export type Scope = "managed" | "user" | "project" | "local";

export interface ContextFile {
  readonly path: string;
  readonly kind: "instructions" | "import" | "rule" | "memory" | "skill" | "subagent";
  readonly scope: Scope;
  /** Why it loads, in a few words for a person. */
  readonly why: string;
  /** What the model receives of this file itself. */
  readonly text: string;
  readonly importedAt?: Place;
  /** The patterns of a path-scoped rule. */
  readonly patterns?: readonly string[];
  /** The client cuts the text short. */
  readonly cut?: boolean;
}

export interface SkippedFile {
  readonly path: string;
  /** A stable word for programs, such as `shadowed`. A file that is `waiting` loads after the right read. */
  readonly reason: string;
  /** The same, as a sentence. */
  readonly why: string;
  /** The line that causes it. */
  readonly cause?: Place;
  /** A skill, a command or a subagent: the model would have received only its description. */
  readonly isExtension?: boolean;
}

export interface ContextRequest {
  /** Files that the agent goes on to read, in order. */
  readonly touch?: readonly string[];
  /** The conversation is compacted after those reads. */
  readonly afterCompaction?: boolean;
  /** The subagent that runs as the whole session. */
  readonly asAgent?: string;
}

/** What the model receives, in load order. */
export interface AgentContext {
  readonly start: readonly ContextFile[];
  readonly onDemand: readonly ContextFile[];
  /** The descriptions of the skills and subagents that the model is offered. */
  readonly listed: readonly ContextFile[];
  readonly skipped: readonly SkippedFile[];
}

export interface ObservedFile {
  readonly path: string;
  readonly predicted: boolean;
  /** The client's reason, when it reported the file. */
  readonly reported?: string;
  /** `silent`: the client loads such a file without telling the hook. */
  readonly verdict: "agrees" | "not-reported" | "not-predicted" | "silent";
}

export interface Observation {
  readonly sessionId: string;
  readonly files: readonly ObservedFile[];
}

/** What a client itself reports of the files that it loads. */
export interface LoadLog {
  /** Its usual place, under the project. */
  readonly file: string;
  readonly howToRecord: string;
  /** Sets the last session in `log` that started in this folder beside the prediction for the same reads. */
  compare(session: Session, log: string): Observation | undefined;
}
