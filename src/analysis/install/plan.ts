import type { FileEdit } from "../../host/file-edit.ts";

/** Something that a person should know. A `problem` means that a lock was not written; a `step` is theirs to take. */
export interface Notice {
  readonly level: "problem" | "step" | "note";
  readonly text: string;
  readonly file?: string;
  readonly line?: number;
}

/** The edits below one folder, in the order in which they are applied. */
export interface Changes {
  /** `clone`: inside git's own folder, so not committed. */
  readonly scope: "project" | "clone" | "user";
  readonly root: string;
  readonly edits: readonly FileEdit[];
  /** The record, written before the edits too, so that an interrupted run can still be finished or undone. */
  readonly journal?: FileEdit;
  /** Whether an earlier run left its record here. */
  readonly wasInstalled: boolean;
}

export interface Plan {
  readonly changes: readonly Changes[];
  readonly notices: readonly Notice[];
}

/** The last edit of each file. */
export const editsOf = ({ changes }: Plan): FileEdit[] => [
  ...new Map(changes.flatMap(({ edits }) => edits).map((edit) => [edit.path, edit])).values(),
];

export const combined = (...plans: readonly Plan[]): Plan => ({
  changes: plans.flatMap(({ changes }) => changes),
  notices: plans.flatMap(({ notices }) => notices),
});

export const noticesOnly = (notices: readonly Notice[]): Plan => ({ changes: [], notices });
