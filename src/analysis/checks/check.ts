import type { Place } from "../../syntax/formats/place.ts";
import type { TextEdit } from "../../syntax/formats/text-edit.ts";
import type { Project } from "./project.ts";

export type Severity = "error" | "warning" | "info";

/** One change of a safe repair. */
export type Repair =
  | { readonly file: string; readonly edits: readonly TextEdit[] }
  | { readonly file: string; readonly moveTo: string }
  | { readonly file: string; readonly create: string }
  | { readonly file: string; readonly executable: true };

/** What a check found. */
export interface Claim {
  readonly at: Place;
  /** What will happen, in the reader's own names. */
  readonly message: string;
  /** What to do, starting in lower case: it follows "Fix:". */
  readonly fix: string;
  /** Only where applying it unseen is safe. */
  readonly repairs?: readonly Repair[];
  /** Other places of which the same message is true. */
  readonly also?: readonly Place[];
  /** People are shown a check's claims with the same cause as one. By default, the cause is the message. */
  readonly cause?: string;
  /** Claims with different fixes are shown apart, unless this names one change that each `fix` spells in its own names. */
  readonly change?: string;
  /** Where this case weighs less, or more, than the check's usual one. */
  readonly severity?: Severity;
}

/** A claim at one place. Its text holds no secret. */
export interface Finding extends Omit<Claim, "also" | "cause" | "change"> {
  readonly code: string;
  readonly severity: Severity;
  /** Findings of one run that share this number have one cause and one fix. */
  readonly group: number;
}

export type ExampleFile = string | { readonly link: string } | { readonly executable: string };
export type ExampleFiles = Readonly<Record<string, ExampleFile | null>>;
/** A tiny repository: its files, or a list of commits, in which null deletes a file. */
export type Example = ExampleFiles | readonly ExampleFiles[];

export interface Check {
  readonly code: string;
  readonly severity: Severity;
  /** The page that `check --explain` and the docs show: a sentence or two each. */
  readonly what: string;
  readonly why: string;
  readonly fix: string;
  /** It runs only under `--machine`. In its examples, paths that start with `~/` are in HOME. */
  readonly machine?: boolean;
  find(project: Project): Iterable<Claim>;
  /** One test runs every example, applies each repair and expects the finding gone. */
  readonly fires: Readonly<Record<string, Example>>;
  readonly quiet: Readonly<Record<string, Example>>;
}

export const defineCheck = (check: Check): Check => check;
