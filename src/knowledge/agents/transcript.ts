import type { Database } from "../../host/database.ts";
import type { Session, ToolCall } from "./session.ts";

/** `declined`: a person said no. `refused`: a rule, a hook or the client did. `failed`: the tool did nothing. */
export type CallOutcome = "ran" | "declined" | "refused" | "failed";

export interface CallEvent {
  readonly kind: "call";
  readonly id: string;
  /** In the vocabulary of the agent's hooks, even where an older version of the client had other names. */
  readonly call: ToolCall;
  /** ISO 8601. */
  readonly time?: string;
  readonly subagent?: string;
}

export interface ResultEvent {
  readonly kind: "result";
  readonly id: string;
  readonly outcome: CallOutcome;
  /** What the model was sent. */
  readonly text: string;
  /** Whether a person was asked. Absent where the transcript does not say. */
  readonly asked?: boolean;
  /** What the file held before this call wrote it. Null if the call made it. */
  readonly before?: string | null;
}

/** What a transcript says, in a vocabulary that all agents share. */
export type TranscriptEvent =
  | CallEvent
  | ResultEvent
  /** Where the agent works from here on. The first one says whose project the conversation is. */
  | { readonly kind: "place"; readonly cwd: string; readonly branch?: string; readonly time?: string }
  /** What a person typed or attached. */
  | { readonly kind: "prompt"; readonly text: string }
  /** Instructions that the model was sent. Those `onDemand` do not outlast a compaction. */
  | { readonly kind: "instructions"; readonly text: string; readonly path?: string; readonly onDemand?: boolean }
  | { readonly kind: "compaction" }
  /** A skill, a command or a subagent was started. */
  | { readonly kind: "used"; readonly name: string }
  /** A call was made, and the transcript does not show what it was. */
  | { readonly kind: "unknown" };

/** Takes one file's records in order. It answers undefined for a record of a kind that it does not know. */
export type RecordReader = (record: Readonly<Record<string, unknown>>) => readonly TranscriptEvent[] | undefined;

export interface TranscriptFile {
  /** One JSON record on each line or, where the name ends in `.json`, one record in all. */
  readonly path: string;
  /** The start folder, for a client that keeps it outside the file. */
  readonly cwd?: string;
  /** Written by an old client that did not always record the start folder. Without one, the file is left out. */
  readonly mayLackFolder?: boolean;
  readonly subagent?: string;
}

/** One of the conversations in a database. */
export interface StoredConversation extends Omit<TranscriptFile, "path"> {
  readonly id: string;
  /** Milliseconds since 1970. */
  readonly modified: number;
  /** Undefined stands for a record that is damaged. */
  records(): Iterable<unknown>;
}

/** How one client keeps its conversations on disk. */
export interface TranscriptFormat {
  /** The agent whose tools the calls name. */
  readonly agent: string;
  /** Given by a client that is not that agent, but has the same tools. */
  readonly client?: { readonly name: string; readonly title: string };
  /** The files that may be about one of `folders`, or about a folder below. Each is left at its first `place` if not. */
  files(session: Session, folders: readonly string[]): readonly TranscriptFile[];
  /** Given by a client whose files are SQLite databases: the conversations that started in a folder that it `holds`. */
  conversationsIn?(database: Database, holds: (folder: string) => boolean): Iterable<StoredConversation>;
  /** Matches the start of a line that holds nothing for a review. Parsing such lines would take much of its time. */
  readonly unneeded?: RegExp;
  reader(): RecordReader;
}
