import type { Action } from "../../effects/action.ts";
import type { Host } from "../../host/host.ts";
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

/** All that the product knows of one client. */
export interface Agent {
  /** As typed after `--agent`. */
  readonly name: string;
  readonly title: string;
  /** The client version that was recorded. Absent when only its documentation was read. */
  readonly recordedWith?: string;
  /** Its permission modes, the default first. */
  readonly modes: readonly string[];
  /** Whether the project holds files that only this agent reads. */
  isUsedIn(host: Host, root: string): boolean;
  /** Matches the paths, from the root, that are named after it. The rest, such as AGENTS.md, are everybody's. */
  readonly ownPaths: RegExp;
  /** Where its own instructions lie. Each pattern matches what follows the folder that they are about. */
  readonly instructionPlaces: readonly InstructionPlace[];
  /** The configuration that it reads in this session, the files that do not parse included. */
  configFiles?(session: Session): readonly ConfigFile[];
  /** What `diff` compares, where that is more than `configFiles`. */
  writtenSettings?(session: Session): readonly WrittenSettings[];
  /** The rule files of its own that it knows at the start. Those with no patterns are not scoped. */
  scopedRules?(session: Session): readonly ScopedRule[];
  /** What to do so that it loads `file`, named from the root. It follows "Fix:". Absent where that cannot be told. */
  howToLoad?(file: string): string;
  context(session: Session, request?: ContextRequest): AgentContext;
  /** Whether `context` can show a subagent's view, and what compaction leaves. */
  readonly showsSubagentsAndCompaction?: boolean;
  /** Absent for a client that cannot report what it loads. */
  readonly loadLog?: LoadLog;
  /** Ask once to learn which hooks the call meets, and again with their outcomes. */
  decide(session: Session, call: ToolCall, outcomes?: HookOutcomes): Decision;
  /** The call with which this agent would do `action` from `cwd`. */
  callFor(action: Action, cwd: string): ToolCall | undefined;
  /** Absent for an agent with no hooks. */
  readonly protocol?: GuardProtocol;
  readonly locks: Locks;
}
