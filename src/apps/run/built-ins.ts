import { subagentAtWork } from "../../knowledge/agents/claude/runtime.ts";
import type { Session } from "../../knowledge/agents/session.ts";

interface BuiltIn {
  readonly description: string;
  readonly prompt: string;
  readonly model?: string;
  /** Its shell runs only commands that read, and it has only the MCP tools that say they do. */
  readonly isReadOnly?: boolean;
}

/** The subagents that need no file. A file of the same name replaces one. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map([
  [
    "Explore",
    {
      description: "Finds files and answers questions about the code. Read-only.",
      prompt:
        "You search a repository and change nothing. Answer the question, with the path and line of each finding.",
      model: "haiku",
      isReadOnly: true,
    },
  ],
  [
    "Plan",
    {
      description: "Studies the code and designs a change, step by step. Read-only.",
      prompt: "You design a change and make none. Study the code, then give the steps, the files and the risks.",
      isReadOnly: true,
    },
  ],
  [
    "general-purpose",
    {
      description: "Does a task of several steps, with every tool.",
      prompt: "You are a coding agent. Do the whole task, and report what you did and found.",
    },
  ],
]);

export const isReadOnly = (session: Session): boolean =>
  BUILT_INS.get(session.subagent ?? "")?.isReadOnly === true && !subagentAtWork(session);
