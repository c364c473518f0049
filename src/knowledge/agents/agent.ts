import type { Action } from "../../effects/action.ts";
import type { Host } from "../../host/host.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { AgentContext, ContextRequest, LoadLog } from "./context.ts";
import type { Decision, HookOutcomes } from "./decision.ts";
import type { Locks } from "./locks.ts";
import type { GuardProtocol } from "./protocol.ts";
import type { Session, ToolCall } from "./session.ts";
import type { ConfigFile } from "./shared/config-file.ts";
import type { ScopedRule } from "./shared/context-files.ts";

/** A file that says what the agent, or one of its subagents or skills, may do. */
export interface WrittenSettings extends Pick<ConfigFile, "path" | "value" | "error" | "lineOf"> {
  readonly subagent?: string;
  readonly skill?: string;
}

export type InstructionPlace = readonly [
  pattern: RegExp,
  kind: "instructions" | "rule" | "skill" | "subagent" | "command",
];

export type ExtensionKind = "command" | "skill" | "subagent";

/** An agent's rules, skills, subagents and commands. */
export interface ExtensionSupport {
  /** The name of the folder that holds them, at the root or further down. */
  readonly folder: string;
  /** The folders inside it that hold them. */
  readonly subfolders: readonly string[];
  /** The variable that stands for a skill's folder in its text. */
  readonly skillVariable: string;
  /** The files that the agent finds in such a folder, even those that git ignores or that lie behind a link. */
  filesIn(host: Host, folder: string): readonly string[];
  /** The files, from the root, of which any one would define this name. */
  placesFor(kind: ExtensionKind, name: string): readonly string[];
  defined(session: Session, kind: ExtensionKind): readonly string[];
  /** The commands and subagents that come with the client. */
  readonly builtIn: readonly string[];
  /** Whether the project enables a plugin, which may define any name, that it lacked shortly before `commit`. */
  gainedPlugins(session: Session, commit: string): boolean;
}

/** How an agent loads instruction files that take `@path` imports, in the syntax of `syntax/markdown/imports.ts`. */
export interface Loading {
  /** The agent skips a larger file. */
  readonly maxBytes: number;
  /** A file that loads on demand is cut at this length. */
  readonly onDemandCharacters: number;
  canImport(path: string): boolean;
  /** Clients up to `version` take the punctuation after an import as part of its path. */
  readonly keptPunctuation: { readonly version: string; readonly pattern: RegExp };
}

interface Subagents {
  /** The built-in subagent that takes any task. */
  readonly general: string;
  /** The tools worth showing when we say what a subagent is offered. */
  readonly everydayTools: readonly string[];
  names(session: Session): readonly string[];
}

/** All that the product knows of one client. Code outside the agent's folder reaches it only through this. */
export interface Agent {
  /** As typed after `--agent`. */
  readonly name: string;
  readonly title: string;
  /** The client version that was recorded. Absent when only its documentation was read. */
  readonly recordedWith?: string;
  /** Our tables of its names, which `tools/follow-clients` compares with those that the client publishes. */
  readonly knownNames?: Readonly<Partial<Record<"events" | "settings" | "tools" | "modes", readonly string[]>>>;
  /** Its permission modes, the default first. */
  readonly modes: readonly string[];
  /** Whether the project holds files that only this agent reads. */
  isUsedIn(host: Host, root: string): boolean;
  /** Matches the paths, from the root, that are named after the agent. Others, such as AGENTS.md, are shared. */
  readonly ownPaths: RegExp;
  /** Where its own instructions lie. Each pattern matches what follows the folder that they are about. */
  readonly instructionPlaces: readonly InstructionPlace[];
  /** For an agent without `extensions`: the file, from the root, that would define a slash command. */
  commandFile?(name: string): string;
  /** From HOME: where `sync --user` writes for every project. That is the first file with text, or else the last. */
  readonly userInstructions?: readonly string[];
  readonly extensions?: ExtensionSupport;
  readonly loading?: Loading;
  /** Its files, from the root, that teams use in place of AGENTS.md for every agent. */
  readonly teamFiles?: readonly string[];
  /** Names under which people save its files by mistake, each with the right name, in which `$1` is a group. */
  readonly misnamings?: readonly (readonly [wrong: RegExp, right: string])[];
  /** Matches the absolute paths of its files that state rules. Rules on content leave those alone. */
  readonly statesRules?: RegExp;
  /** Matches its instruction files that belong to one person. */
  readonly personalPaths?: RegExp;
  /** The file in HOME that holds its sign-in. The stock policy forbids reading it. */
  readonly credentials?: string;
  /** Settings that apply only when it starts in their folder. `check` takes such a folder for a project of its own. */
  readonly startFolderSettings?: string;
  /** Matches its settings files, where people paste keys and tokens. */
  readonly settingsPaths?: RegExp;
  /** The file that lists the paths that it must leave alone, such as `.cursorignore`. */
  readonly ignoreFile?: string;
  /** Where a project keeps the scripts of its hooks. */
  readonly hookFolder?: string;
  /** The key and value with which a settings file switches all its hooks off. */
  readonly hooksOffSwitch?: readonly [key: readonly string[], value: boolean];
  /** Matches the names of the environment variables that change what it loads or decides. */
  readonly variables?: RegExp;
  /** Whether the client's own record says that a person trusted the folder. */
  wasTrusted?(session: Session): boolean;
  /** For a file in which the client also keeps private data: the part that a snapshot of `cwd` needs. */
  shareablePart?(path: string, text: string, cwd: string): string | undefined;
  /** The configuration that it reads in this session, the files that do not parse included. */
  configFiles?(session: Session): readonly ConfigFile[];
  /** What `diff` compares, where that is more than `configFiles`. */
  writtenSettings?(session: Session): readonly WrittenSettings[];
  /** Matches the dotted keys of the lists that close or open something in its sandbox, which `diff` cannot try by a call. */
  readonly sandboxLists?: { readonly closing: RegExp; readonly opening: RegExp };
  /** The rule files of its own that it knows at the start. Those with no patterns are not scoped. */
  scopedRules?(session: Session): readonly ScopedRule[];
  /** What to do so that it loads `file`, named from the root. It follows "Fix:". Absent where that cannot be told. */
  howToLoad?(file: string): string;
  context(session: Session, request?: ContextRequest): AgentContext;
  /** Present where `context` can show a subagent's view, and what compaction leaves. */
  readonly subagents?: Subagents;
  /** Absent for a client that cannot report what it loads. */
  readonly loadLog?: LoadLog;
  /** Ask once to learn which hooks the call meets, and again with their outcomes. */
  decide(session: Session, call: ToolCall, outcomes?: HookOutcomes): Decision;
  /** The call with which this agent would do `action` from `cwd`. */
  callFor(action: Action, cwd: string): ToolCall | undefined;
  /** The entries of its deny lists whose text does not show what effect is meant. */
  unclearDenials?(session: Session): readonly { readonly text: string; readonly at: Place }[];
  /** The permission rule that lets `command` run unasked, and the whole text of a settings file that has gained it. */
  allowing?(session: Session, command: string, anyArguments: boolean): { rule: string; file: string; text: string };
  /** Absent for an agent with no hooks. */
  readonly protocol?: GuardProtocol;
  readonly locks: Locks;
}
