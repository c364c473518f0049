import type { Severity } from "../../../analysis/checks/check.ts";

/** Without `text`, the page knows only that the file exists. */
export type HeldFile =
  { readonly link: string } | { readonly size: number; readonly executable: boolean; readonly text?: string };

export interface Excerpt {
  readonly firstLine: number;
  readonly lines: readonly string[];
}

/** The findings that have one cause. */
export interface ShownFinding {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly why: string;
  readonly places: readonly { readonly file: string; readonly line: number; readonly excerpt?: Excerpt }[];
}

/** What `check` says. It follows the snapshot, so that the page need not wait for it. */
export interface Checked {
  readonly findings: readonly ShownFinding[];
  /** What the checks could not know, as sentences. */
  readonly limits: readonly string[];
}

type Pairs<Value> = readonly (readonly [string, Value])[];

/** All that the page knows of a repository. It is plain data, its paths are absolute, and it holds no secret. */
export interface Snapshot {
  readonly isExample: boolean;
  /** The user's and the organisation's agent settings are in it. */
  readonly machine: boolean;
  /** The agent that the page opens on, if one was named. */
  readonly agent?: string;
  readonly root: string;
  /** Where the agent starts. */
  readonly cwd: string;
  readonly home: string;
  readonly gitDir: string;
  readonly commonDir: string;
  readonly managedDir?: string;
  readonly env: Readonly<Record<string, string>>;
  /** The folders whose every entry is known, as `encodeListing` writes them. */
  readonly listings: Pairs<string>;
  /** Folders outside the repository that are known to exist. */
  readonly folders: readonly string[];
  readonly files: Pairs<HeldFile>;
  /** For each instruction file whose text is withheld, a stand-in that loads as it does and imports what it does. */
  readonly outlines: Pairs<string>;
  /** What a file costs, by `costKey`, where its text is masked or withheld. */
  readonly costs: Pairs<number>;
  /** In git's index and in no listing, from the root. */
  readonly trackedElsewhere: readonly string[];
  /** What git printed, by `questionKey`. */
  readonly answers: Pairs<string>;
}

export const costKey = (agent: string, path: string): string => `${agent} ${path}`;

export const questionKey = (args: readonly string[]): string => args.join(" ");

export const REFS = ["for-each-ref", "--format=%(refname)"] as const;
