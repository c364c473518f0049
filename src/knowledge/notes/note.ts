import type { Place } from "../../syntax/formats/place.ts";

export const NOTE_FORMAT_VERSION = 1;

/** A place that holds notes and decision records. */
export interface Store {
  /** Where a result came from: `project`, `personal`, or the path that the policy gives. */
  readonly name: string;
  /** Nothing outside it is read or written. */
  readonly root: string;
  /** Holds notes in our own format. */
  readonly notesFolder: string;
  /** Hold decision records in the MADR and adr-tools layouts. */
  readonly recordFolders: readonly string[];
}

export const STATUSES = ["current", "proposed", "rejected", "deprecated", "superseded"] as const;
export type Status = (typeof STATUSES)[number];

export interface Note {
  /** The file's name without `.md`. */
  readonly id: string;
  readonly file: string;
  readonly store: Store;
  /** Our own format, or a numbered record of MADR or adr-tools. */
  readonly layout: "note" | "record";
  readonly kind: "note" | "decision";
  readonly title: string;
  readonly date?: string;
  /** As the file states it. Another note may still supersede this one: ask the library. */
  readonly status: Status;
  readonly tags: readonly string[];
  /** Gitignore patterns, from the top of the project. */
  readonly paths: readonly string[];
  readonly rules: readonly string[];
  /** References to other notes: an id, a file or a record's number. */
  readonly supersedes: readonly string[];
  readonly supersededBy: readonly string[];
  readonly byAssistant: boolean;
  /** The text below the frontmatter. */
  readonly body: string;
}

export interface NoteProblem {
  readonly at: Place;
  readonly message: string;
}
