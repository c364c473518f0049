import type { Action } from "../../../../effects/action.ts";
import { shortPath } from "../../../../host/paths.ts";
import type { Setup } from "../../model/setup.ts";
import { type CallKind, FIRST_COMMAND, type TypedCall } from "../lab-state.ts";

export const CALL_KINDS: Readonly<Record<CallKind, { title: string; label: string; example: string }>> = {
  shell: { title: "Run", label: "Shell command", example: FIRST_COMMAND },
  read: { title: "Read", label: "File to read", example: ".env" },
  write: { title: "Write", label: "File to write", example: "README.md" },
  fetch: { title: "Fetch", label: "Address to fetch", example: "https://example.com/" },
  tool: { title: "MCP", label: "Tool to use", example: "mcp__github__merge_pull_request" },
};

export function actionOf({ kind, text }: TypedCall, home: string): Action {
  if (kind === "shell") return { kind, command: text };
  if (kind === "fetch") return { kind, url: text.trim() };
  return kind === "tool" ? { kind, name: text.trim() } : { kind, path: text.trim().replace(/^~(?=\/)/, () => home) };
}

export function typedFrom(action: Action, { conditions: { session } }: Setup): TypedCall {
  if (action.kind === "shell") return { kind: "shell", text: action.command };
  if (action.kind === "fetch") return { kind: "fetch", text: action.url };
  if (action.kind === "tool") return { kind: "tool", text: action.name };
  const kind = action.kind === "write" || action.kind === "delete" ? "write" : "read";
  return { kind, text: shortPath(action.path, session.cwd, session.host.home) };
}
