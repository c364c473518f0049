import type { Host } from "../host/host.ts";

/** What each client sets for the commands that its agent runs. Cursor's is from its documentation. */
const MARKS = ["CLAUDE_CODE_CHILD_SESSION", "CODEX_THREAD_ID", "GEMINI_CLI", "COPILOT_CLI", "CURSOR_AGENT", "AI_AGENT"];

/** Whether an agent started this process. `CLAUDECODE` may also be set in an editor's terminal, where a person types. */
export const isAgentAtWork = (env: Host["env"], hasTerminal: boolean): boolean =>
  MARKS.some((name) => env[name]) || (Boolean(env.CLAUDECODE) && !hasTerminal);
