import type { GenericSchema, InferOutput } from "valibot";
import type { Effect } from "../../effects/effect.ts";
import type { Spellings, Workspace } from "./spelling.ts";
import type { Territory } from "./territory.ts";
import type { Hit, JudgeContext } from "./verdict.ts";

type Frozen<T> = { readonly [Key in keyof T]: Readonly<T[Key]> };

/** One entry of a rule's `deny` or `ask`, as `Schema` reads it. */
export type PatternOf<Schema extends GenericSchema> = Frozen<InferOutput<Schema>>;

export type Matcher = (effect: Effect) => Hit | undefined;

/** The part of an effect that the guard runs. */
export interface Matching<Pattern> {
  /** Called once for each tool call, so put off any costly work until an effect of the right kind arrives. */
  matcher(pattern: Pattern, context: JudgeContext, territory: Territory): Matcher;
  /** Whether text that could not be parsed names what the pattern guards. The guard then asks. */
  mentions(pattern: Pattern, text: string): boolean;
}

/** The files that an effect's tries work on: one for each of `paths`, which they get from `fixture.targets`. */
export interface WantedFiles {
  readonly paths?: readonly string[];
  readonly except?: readonly string[];
  readonly outside?: boolean;
  /** The files must not exist yet. */
  readonly isNew?: boolean;
  /** Files that git does not track are preferred, and a placeholder stands in for their content. */
  readonly isSecret?: boolean;
  /** What the files must hold. */
  readonly content?: string;
  /** Only files that git has will do: none is made up. */
  readonly isCommitted?: boolean;
  /** Only these files will do. `root` is the policy's folder. */
  suits?(path: string, root: string, read: () => string): boolean;
}

/** The part of an effect that is for people. The guard's build leaves it out. */
export interface Manual<Pattern> {
  /** For the reference table. Follows "the call would". */
  readonly summary: string;
  /** Markdown paragraphs for the reference. */
  readonly notes?: readonly string[];
  /** Follows "Never": `force-push to main`. */
  describe(pattern: Pattern): string;
  /** Why the fields cannot all match at once. `cerrojo check` reports it. */
  contradiction?(pattern: Pattern): string | undefined;
  /** Calls for `cerrojo test`. Those that the matcher does not confirm are dropped. */
  tries(workspace: Workspace, pattern: Pattern): Spellings;
  files?(pattern: Pattern): WantedFiles | undefined;
  /** The tries need a committed file with uncommitted changes: `fixture.modified`. */
  readonly needsChange?: boolean;
  /** The project's shell scripts that hold one of these texts are tried too. */
  scriptHints?(pattern: Pattern): readonly string[];
  /** An agent would run a project's task for this very effect, as with `npm run release`. */
  isPurposeOfTasks?(pattern: Pattern): boolean;
}

/** What each file that `effects/all.ts` lists exports. */
export interface EffectModule<Pattern> {
  readonly schema: { readonly entries: { readonly effect: { readonly options: readonly string[] } } };
  readonly matching: Matching<Pattern>;
  readonly manual: Manual<Pattern>;
}

export const GIT_SILENT = "git did not say";
export const unknownYet = (text: string): string => `${text} is only known when the command runs`;
/** A flag that the pattern leaves out matches either value. */
export const agrees = (wanted: boolean | undefined, actual: boolean): boolean =>
  wanted === undefined || wanted === actual;
