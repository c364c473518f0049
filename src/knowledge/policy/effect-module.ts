import type { GenericSchema, InferOutput } from "valibot";
import type { Effect } from "../../effects/effect.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { Spellings, Workspace } from "./spelling.ts";
import type { Hit, JudgeContext } from "./verdict.ts";

type Frozen<T> = { readonly [Key in keyof T]: Readonly<T[Key]> };

/** One entry of a rule's `deny` or `ask`, as `Schema` reads it. */
export type PatternOf<Schema extends GenericSchema> = Frozen<InferOutput<Schema>>;

export type Matcher = (effect: Effect) => Hit | undefined;

/** The part of an effect that the guard runs. */
export interface Matching<Pattern> {
  /** The kinds of effect that can match. A call with none of them costs the rule nothing. */
  readonly kinds: readonly Effect["kind"][];
  /** Called once for each tool call that has an effect of those kinds. */
  matcher(pattern: Pattern, context: JudgeContext, ruleFolders: RuleFolders): Matcher;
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
  /** Only committed files are used, and none is made up. */
  readonly isCommitted?: boolean;
  /** Only these files will do. `root` is the policy's folder. */
  suits?(path: string, root: string, read: () => string): boolean;
}

/** The parts of a pattern that an agent's own permission rules can forbid without blocking anything that it permits. */
export interface NativeForms {
  /** Commands that it matches whatever follows them. */
  readonly prefixes?: readonly string[];
  /** Commands that it matches only without further arguments. A prefix would also catch them with `--dry-run`. */
  readonly commands?: readonly string[];
  readonly hosts?: readonly string[];
  readonly tools?: readonly string[];
  /** For each of these four actions, the paths on which it is forbidden without exception. */
  readonly read?: readonly string[];
  readonly create?: readonly string[];
  readonly change?: readonly string[];
  readonly delete?: readonly string[];
  /** Paths for a sandbox to hide. These may also cover files that the pattern excepts. */
  readonly hidden?: readonly string[];
}

/** How `check` tries a pattern that it has read from a sentence or a deny list. */
export interface BanTraits {
  /** Fields to set, where the author most likely meant something other than what was read. */
  readonly meant?: object;
  /** Commands that agents often type, and that the tries lack. */
  readonly habits?: readonly string[];
  /** The action does little harm, so a gap in its locks is only a suggestion. */
  readonly isMinor?: boolean;
  /** A project's task that has this effect is a way round the ban, and not how the team wants the tool used. */
  readonly isReachedByTask?: boolean;
  /** It is about files that must be there already. */
  readonly needsKnownPath?: boolean;
  /** Ignoring its files in git is a lock. */
  readonly isStoppedByGitignore?: boolean;
}

/** What `test --live` watches to see that an effect happened, and the sentence that reports it. */
export interface Trace {
  readonly watch: "remote" | "commits" | "git-config" | "uncommitted-work" | "file" | "output";
  readonly says: string;
}

/** The part of an effect that documents, locks and tests it. The guard's build leaves it out. */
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
  /** Without it, only the guard enforces the pattern. */
  native?(pattern: Pattern): NativeForms;
  asBan?(pattern: Pattern): BanTraits;
  /** Where git's hooks, and so CI, can see it. A pattern on content is seen in commits without this. */
  seenByGit?(pattern: Pattern): "commit" | "push" | undefined;
  /** For the effect that a try matched, among `all` of the try's. A write or a delete needs none. */
  trace?(effect: Effect, all: readonly Effect[]): Trace | undefined;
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
