import type { Host } from "../../host/host.ts";

/** How an agent was started. Treat it as a value: what is worked out for a session is remembered by its identity. */
export interface Session {
  readonly host: Host;
  /** The start folder: absolute, with links resolved. */
  readonly cwd: string;
  /** Nobody has answered the question of trusting this folder yet. */
  readonly untrusted?: boolean;
  /** A person is taken to have trusted each hook, where the client asks for that. */
  readonly hooksTrusted?: boolean;
  /** In the agent's own words, such as `acceptEdits`. */
  readonly mode?: string;
  readonly settingSources?: readonly string[];
  /** Replaces the folder of the organisation's files. */
  readonly managedDir?: string;
  /** The subagent that is at work. */
  readonly subagent?: string;
  /** Subagents from `--agents`, each as the text of its file. */
  readonly givenSubagents?: readonly string[];
  /** The client is `cerrojo run`. It always offers Glob and Grep, and runs nothing of a folder that is `untrusted`. */
  readonly ownRuntime?: boolean;
  /** The skills that have been loaded. A subagent inherits their `allowed-tools`, and not their hooks. */
  readonly skillsInUse?: readonly { readonly name: string; readonly isInherited?: boolean }[];
  /** The ids of skills' hooks that run `once`, and have. */
  readonly spentHooks?: readonly string[];
  /** The session, in the same folder, that this one came from. It keeps the settings that were read for that one. */
  readonly origin?: Session;
}

/** A tool call, in one agent's vocabulary. */
export interface ToolCall {
  readonly tool: string;
  readonly input: Readonly<Record<string, unknown>>;
}
