import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { DefinitionFormat } from "../../knowledge/agents/shared/definitions.ts";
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
  /** Given only if it is safe to apply without review. */
  readonly repairs?: readonly Repair[];
  /** Other places of which the same message is true. */
  readonly also?: readonly Place[];
  /** Claims that share a cause are shown as one finding. By default, it is the message. */
  readonly cause?: string | readonly string[];
  /** Claims with different fixes, or of different checks, are grouped only if they share this key too. So are those of one line. */
  readonly change?: string;
  /** Overrides the check's severity for this claim. */
  readonly severity?: Severity;
  /** The agents that it concerns. By default, the agent that owns the check, or else those that read the file. */
  readonly agents?: readonly Agent[];
}

/** A claim at one place. Its text holds no secret. */
export interface Finding extends Omit<Claim, "also" | "cause" | "change"> {
  readonly code: string;
  readonly severity: Severity;
  readonly agents: readonly Agent[];
  /** Findings of one run that share this number have one cause. */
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
  /** One test runs each example, compares its findings with a snapshot, applies the repair and expects them gone. */
  readonly fires: Readonly<Record<string, Example>>;
  readonly quiet: Readonly<Record<string, Example>>;
}

/** Marks claims as concerning one agent, whichever files they are in. */
export const about = (agent: Agent, claims: Iterable<Claim>): Claim[] =>
  Array.from(claims, (claim) => ({ ...claim, agents: [agent] }));

/** Causes that show in several files, or for several agents. Checks that meet one give it the same keys. */
export const sharedCause = (
  cause: "skill header" | "skill place" | "dead pattern" | "not executable" | "bypass mode",
): Pick<Claim, "cause" | "change"> => ({ cause, change: cause });

export const defineCheck = (check: Check): Check => check;

/** The locks that enforce one prohibition, for one agent that loads it. */
export interface Backing {
  readonly at: Place;
  readonly sentence: string;
  readonly agent: string;
  /** Whether the everyday spellings are all stopped, some or none. `unknown`: a hook or the like would have to run. */
  readonly backed: "yes" | "partly" | "no" | "unknown";
  readonly by: readonly (Rung | "gitignore")[];
}

export interface Caret {
  readonly file: string;
  /** From 1. */
  readonly line: number;
  readonly offset: number;
}

/** What an agent's `checks/index.ts` adds to `check` and to the language server. */
export interface AgentChecks {
  readonly agent: Agent;
  readonly checks: readonly Check[];
  /** How it reads a project's skills, subagents and the like, for an agent with no checks of its own on them. */
  readonly definitions?: readonly DefinitionFormat[];
  /** What the setting under the editor's caret does, as plain text. */
  describeAt?(project: Project, caret: Caret): string | undefined;
}
