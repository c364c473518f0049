import * as v from "valibot";

const path = v.array(v.string());

const jsonEntry = v.object({ kind: v.picklist(["json-item", "json-key"]), at: path, value: v.unknown() });

/** What was added to one file, so that exactly that can be taken out again, in any clone. */
const fileRecord = v.object({
  kind: v.picklist(["file", "block", "script", "yaml-item", "json"]),
  /** The file did not exist. */
  created: v.optional(v.boolean()),
  /** Of a whole file as it was written, to tell whether somebody has edited it. */
  sum: v.optional(v.string()),
  /** The sum of each line that was written, to tell it from a line that somebody added. Since version 2. */
  lines: v.optional(v.array(v.string())),
  entries: v.optional(v.array(jsonEntry)),
  /** Lists and objects that did not exist. */
  made: v.optional(v.array(path)),
  /** Lists and objects that were empty, with the white space that they held. */
  blank: v.optional(v.array(v.object({ at: path, text: v.pipe(v.string(), v.regex(/^(\[\s*\]|\{\s*\})$/)) }))),
});

/** Choices made on the command line, which later runs keep. */
const choices = v.object({
  sandbox: v.optional(v.boolean()),
  mcp: v.optional(v.boolean()),
  workflow: v.optional(v.boolean()),
  /** Whether a starter is committed in place of the guard. A text also says where npm finds the package. */
  guardPackage: v.optional(v.union([v.boolean(), v.string()])),
});

/** Release 0.1.0 reads only version 1, so it stops before it can put its older guard back. */
export const RECORD_VERSION = 2;

export const recordSchema = v.object({
  version: v.picklist([1, RECORD_VERSION]),
  choices: v.optional(choices, {}),
  files: v.record(v.string(), fileRecord),
});

export type JsonEntry = v.InferOutput<typeof jsonEntry>;
export type FileRecord = v.InferOutput<typeof fileRecord>;
export type Choices = v.InferOutput<typeof choices>;
export type InstallRecord = v.InferOutput<typeof recordSchema>;
export type Files = InstallRecord["files"];

/** A file's text with exactly the wanted placements in it. Without `record`, nothing that `sync` wrote is left. */
export interface Settled {
  readonly text: string;
  readonly record?: FileRecord;
  /** Something that was wanted and left undone, as a sentence. */
  readonly remarks?: readonly string[];
  /** A hand edit that had to be overwritten for the guard to run. A copy of it is kept. */
  readonly displaced?: string;
}

/** The file cannot be changed safely, and is left alone. */
export class Obstacle extends Error {
  constructor(
    message: string,
    readonly line?: number,
  ) {
    super(message);
  }
}
