import type { SystemFolder } from "../../host/system-folder.ts";
import type { Policy, Rule } from "../policy/policy.ts";
import type { Session } from "./session.ts";

/** Something that `sync` keeps in a file. `file` is relative to the project, or to HOME for a user's registration. */
export type Placement = {
  readonly file: string;
} /** `editableAround`: the team may edit the file, as long as it still holds this text. */ & (
  | { readonly kind: "file"; readonly text: string; readonly editableAround?: string }
  /** Marked lines at the end of a file. Markdown gets HTML comments, and any other file `#`. */
  | { readonly kind: "block"; readonly text: string }
  /** Marked lines at the start of a shell script, where no `exit` of the script's own comes first. */
  | { readonly kind: "script"; readonly text: string }
  /** A marked item of the list under a top-level key. `text` starts with its dash. */
  | { readonly kind: "yaml-item"; readonly key: string; readonly text: string }
  /** An item of the list `at`, or the value of the key `at`. `comments`: the client accepts them in this file. */
  | {
      readonly kind: "json-item" | "json-key";
      readonly at: readonly string[];
      readonly value: unknown;
      readonly comments?: boolean;
    }
);

/** The command that starts the guard, in each form that a client may need. */
export interface HookCommand {
  readonly unix: string;
  /** For a field that the client uses on Windows only. */
  readonly windows: string;
  /** For a client with one field, which it gives to a Unix shell or to PowerShell. */
  readonly either: string;
}

/** A folder as it is written inside double quotes in a hook's command. */
export interface FolderInShells {
  readonly unix: string;
  readonly powerShell: string;
  /** Only for a client that may use cmd. */
  readonly cmd?: FolderInCmd;
}

export interface FolderInCmd {
  /** A command that goes to the place from which `folder` is counted. */
  readonly enter?: string;
  readonly folder: string;
}

/** The shell commands to register. `after` and `stop` are absent when no rule needs them. */
export interface HookCommands {
  readonly tool: HookCommand;
  readonly after?: HookCommand;
  readonly stop?: HookCommand;
}

/** Well above the guard's own deadline, since most clients let a call through when its hook times out. */
export const TOOL_HOOK_SECONDS = 30;
export const AFTER_HOOK_SECONDS = 120;
export const STOP_HOOK_SECONDS = 600;
export const HOOK_SECONDS = { tool: TOOL_HOOK_SECONDS, after: AFTER_HOOK_SECONDS, stop: STOP_HOOK_SECONDS };

interface HookLocks {
  readonly projectFolder: FolderInShells;
  /** `projectFolder` is the top of the repository, also for a policy further down. */
  readonly startsAtTop?: boolean;
  readonly file: string;
  /** From HOME. */
  readonly userFile: string;
  /** Absent where an organisation cannot deploy hooks. */
  readonly managed?: { readonly folder: SystemFolder; readonly file: string };
  /** Other files, from the project or from HOME, that can turn its hooks off. */
  readonly switchedOffIn?: readonly string[];
  /** Matches the text of a setting that turns its hooks off. The guard refuses an edit that adds one. */
  readonly switchedOffBy?: RegExp;
  register(file: string, commands: HookCommands): readonly Placement[];
}

/** How a policy is written into one agent's own files. What an agent cannot carry is left out. */
export interface Locks {
  /** The file that takes the rules where `AGENTS.md` does not serve. `loaded`: its instruction files, from the root. */
  instructionFile?(loaded: readonly string[]): string | undefined;
  /** Makes it load one more file at the start. `file` is named from the root. */
  include?(file: string): Placement;
  /** Marks another agent's rule file so that this agent, which would load it too, skips it. */
  skipping?(ruleFile: Placement): Placement;
  /** A file that `init` adds beside a new `AGENTS.md`, unless the agent would then load less. */
  readonly pointer?: { readonly file: string; readonly text: string };
  /** A rule file for the paths of `scope`. With none, it loads in every session. */
  scopedRule?(name: string, scope: readonly string[], text: string): Placement;
  /** Rules in the agent's own format that block nothing which the policy permits. */
  nativeRules?(rule: Rule): readonly Placement[];
  /** Drops our native rules that contradict the team's own. `session` shows the project without ours. */
  withoutClashes?(session: Session, placements: readonly Placement[]): readonly Placement[];
  /** The rules that its existing deny lists intend. */
  intendedRules?(session: Session): readonly Rule[];
  readonly hooks?: HookLocks;
  sandbox?(policy: Policy): readonly Placement[];
  mcp?(server: { readonly command: string; readonly args: readonly string[] }): Placement;
  /** What is left for a person to do. */
  readonly step?: string;
  /** Where the locks do not reach. */
  readonly limit?: string;
  /** Git's hooks do not run for its commits and pushes. */
  readonly skipsGitHooks?: boolean;
}
