import type { Repository } from "../host/host.ts";
import type { Changes } from "./changes.ts";

/** One step of the chain that leads to an effect: `npm run release → scripts/release.sh:4 → git push -f`. */
export interface Step {
  /** A command as written, or a place such as `scripts/release.sh:4`. */
  readonly text: string;
  /** On a place: the real path of the script, Makefile or package.json that was followed. */
  readonly script?: string;
  /** The same call wrote that script earlier, so it is not the version that the team committed. */
  readonly rewritten?: boolean;
}

/** An operand that cannot be known without running something. It starts with `prefix` and ends with `suffix`. */
export interface Unresolved {
  /** As a person would recognise it: `$DIR/.env`. */
  readonly text: string;
  /** For a path, absolute or empty. */
  readonly prefix: string;
  readonly suffix: string;
}

export interface RunEffect {
  readonly kind: "run";
  /** Without its folder. */
  readonly program: string;
  /** As given, after expansion. */
  readonly args: readonly string[];
  /** Subcommands and operands, in order. Values of options are left out where the program's entry lists them. */
  readonly operands: readonly string[];
  /** Other operands that would do the same, or a part of it: `install` for `npm i`, `deploy` for `make test deploy`. */
  readonly readings?: readonly (readonly string[])[];
  /** Each without its value, bundles taken apart, with the other spellings that the entry lists: `-f`, `--force`. */
  readonly options: readonly string[];
  /** The values of an option under any spelling, where the entry says that the option takes one. */
  optionValues(name: string): readonly string[];
  /** Whether the program has an entry, or is a script that was followed. */
  readonly known: boolean;
  /** A command of PowerShell or cmd itself, whose effects are all reported. */
  readonly isBuiltIn?: boolean;
  /** The folder that it runs in. Undefined when that is not known. */
  readonly cwd?: string;
  /** The code that it runs comes from the network: `curl … | sh`. */
  readonly downloaded: boolean;
  /** A shell or interpreter that was given no code, and so runs what is typed into it. */
  readonly interactive?: boolean;
  /** Set when the program itself is not known: `$TOOL x`. */
  readonly unresolved?: Unresolved;
}

/** What a removal or an overwrite takes from the disk. Paths are absolute. */
export interface Destruction {
  /** The files whose content exists nowhere else. May ask git. */
  lost(): readonly string[];
  /** Every file, link and folder that goes, but for build output and caches. */
  files(): Iterable<string>;
}

interface FileFacts {
  /** Absolute, with links followed. For an unresolved operand, its text. */
  readonly path: string;
  /** The effect reaches files below `path`. */
  readonly recursive: boolean;
  readonly unresolved?: Unresolved;
  /** On a write or a delete: the text of every file that the whole call changes, before and after. */
  readonly changes?: Changes;
  /** On a delete, or a write that replaces what was there. An edit has none. */
  readonly destroys?: Destruction;
  /**
   * The first affected path that `matches`: the file (by its real name, then as it was named), or what lies below the
   * folder. A folder that is itself made or removed is offered with a final `/`. Only folders that `mayHold` a match
   * are listed. Finds nothing for an unresolved operand.
   */
  find(matches: (path: string) => boolean, mayHold?: (folder: string) => boolean): string | undefined;
}

export type FileEffect =
  | ({
      readonly kind: "read" | "delete";
      /** On a call's delete, for a path from `find`: whether it is in HEAD. Asks git. */
      isCommitted?(path: string): boolean;
    } & FileFacts)
  | ({
      readonly kind: "write";
      /** For a path from `find`. May ask git, since editing a file that is not in HEAD is still `create`. */
      how(path: string): "create" | "change";
      /** What the file then holds, where that is known. */
      content?(): string | undefined;
    } & FileFacts);

/** One remote ref. */
export interface PushEffect {
  readonly kind: "push";
  /** A name or a URL. Undefined when unresolved. */
  readonly remote: string | undefined;
  /** Undefined for a tag or another ref, and when unresolved. `*` is every branch of the remote. */
  readonly branch: string | undefined;
  /** True with a lease too. */
  readonly force: boolean;
  readonly lease: boolean;
  readonly delete: boolean;
  /** The branch is not known. */
  readonly unresolved?: Unresolved;
}

export interface AddedText {
  readonly path: string;
  /** Undefined for a file that is too large to read. */
  readonly text: string | undefined;
}

export interface CommitMessage {
  /** Before a call has run, the parts that cannot be known are holes (see `unknown.ts`). */
  readonly text: string;
  /** Where the effect stands for several commits: this one's short id, and what it alone holds. */
  readonly commit?: { readonly id: string } & Pick<CommitEffect, "files" | "added">;
}

export interface CommitEffect {
  readonly kind: "commit";
  /** Undefined on a detached HEAD, or when unknown. */
  readonly branch: string | undefined;
  /** The branch is not known. */
  readonly unresolved?: Unresolved;
  /** The top of the work tree. */
  readonly root: string;
  /** Absolute paths of the files that it adds or changes; removals are left out. Asks git; undefined when unknown. */
  files(): readonly string[] | undefined;
  /** An ignore file was rewritten with text that is not known, so `files` may name some that stay out. */
  isUnsure?(): boolean;
  /** The text that it adds to each file, or nothing where that can hold no secret. Asks git; undefined when unknown. */
  added(): readonly AddedText[] | undefined;
  /** Absent where git makes up the message, keeps an old one, or has yet to ask for it. */
  messages?(): readonly CommitMessage[];
  /** Absent where the commit is only a part of a change, as with `--amend`. */
  changes?(): Changes | undefined;
}

interface DiscardEffect {
  readonly kind: "discard-work";
  readonly repository: Repository;
  /** The work is in a linked worktree. */
  readonly linked: boolean;
  /** The command names the files or folders, rather than taking whatever is uncommitted. */
  readonly byName?: boolean;
  /** Paths from the root, stashes or branches. Empty when there is nothing to lose. Asks git; undefined when unknown. */
  lost(): readonly string[] | undefined;
  /** Absolute paths of the files that are removed or overwritten, whether or not a copy exists. */
  files?(): readonly string[];
  /** Absolute paths of the files that may get their text from another commit than HEAD. Asks git. */
  taken?(): readonly string[];
  /** The stashes and branches that are deleted. */
  refs?(): readonly string[];
}

export const SYSTEMS = ["database", "cluster", "cloud", "containers", "forge", "machine", "registry"] as const;
export type System = (typeof SYSTEMS)[number];
export const PURPOSES = ["deploy", "publish", "bypass-review", "open-access", "reconfigure"] as const;

/** What a call acts on. */
export interface Targets {
  /** Hosts, databases, contexts, profiles and the like. Never the name of a resource. */
  readonly names: readonly string[];
  /** The other machines that it connects to. */
  readonly hosts: readonly string[];
  /** Describes a name that could not be worked out. If it is set, `names` may be incomplete. */
  readonly unknown?: string;
}

/** A call acts on a system outside the repository. */
export interface OperateEffect {
  readonly kind: "operate";
  readonly on: System;
  readonly does: "read" | "change" | "destroy";
  readonly to?: (typeof PURPOSES)[number];
  /** The program and its verbs: `kubectl delete`, `psql DROP TABLE`. */
  readonly command: string;
  /** Part of its input is not known, so it may do worse. */
  readonly isUnsure?: boolean;
  /** Reads the tool's own settings. */
  targets(): Targets;
}

export interface ShownVariable {
  readonly name: string;
  /** Undefined when it is not known. */
  readonly value?: string;
}

/** The agent is shown a secret from a store, or variables, which may be secrets. */
export interface SecretEffect {
  readonly kind: "secret";
  /** The command that asks the store. */
  readonly command?: string;
  /** The variables are printed with their names, as by `env`. */
  readonly isListing?: boolean;
  variables(): readonly ShownVariable[];
}

export type BareEffect =
  | OperateEffect
  | SecretEffect
  | RunEffect
  | FileEffect
  | PushEffect
  | CommitEffect
  | DiscardEffect
  | { readonly kind: "skip-hooks"; readonly how: string }
  /** `host` is in lower case, without a port. For an unresolved one, its text. */
  | { readonly kind: "fetch"; readonly host: string; readonly unresolved?: Unresolved }
  | { readonly kind: "tool"; readonly name: string; readonly input?: Readonly<Record<string, unknown>> }
  /** Text that was not followed: bad syntax, or past a limit. */
  | { readonly kind: "unparsed"; readonly text: string; readonly reason: string; readonly pastLimit: boolean };

/** Something that a call would do. `chain` is outermost first, and empty for a file, fetch or MCP tool. */
export type Effect = BareEffect & { readonly chain: readonly Step[] };

/** Whether the effect comes from a script that existed before the call. */
export const isInOwnScript = ({ chain }: Pick<Effect, "chain">): boolean =>
  chain.findLast(({ script }) => script !== undefined)?.rewritten === false;
