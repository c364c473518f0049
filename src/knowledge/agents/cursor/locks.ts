import type { Rule } from "../../policy/policy.ts";
import {
  AFTER_HOOK_SECONDS,
  type HookCommand,
  type Locks,
  type Placement,
  STOP_HOOK_SECONDS,
  TOOL_HOOK_SECONDS,
} from "../locks.ts";
import { asGlobs, closedHosts, frozenPaths, pathsWithout } from "../native-rules.ts";
import { MANAGED } from "./hooks.ts";

const handler = (file: string, event: string, command: HookCommand | undefined, fields: object): Placement[] =>
  command ? [{ kind: "json-item", file, at: ["hooks", event], value: { command: command.either, ...fields } }] : [];

function nativeRules({ deny }: Rule): Placement[] {
  const globs = (paths: readonly string[]): string[] => paths.filter((path) => !path.startsWith("~")).flatMap(asGlobs);
  const denied = [
    ...globs(pathsWithout(deny, "read")).map((glob) => `Read(${glob})`),
    ...globs(frozenPaths(deny)).map((glob) => `Write(${glob})`),
    ...deny.flatMap(closedHosts).map((host) => `WebFetch(${host})`),
  ];
  const file = ".cursor/cli.json";
  if (denied.length === 0) return [];
  return [
    // The client wants both lists.
    { kind: "json-key", file, at: ["permissions", "allow"], value: [] },
    ...denied.map((value): Placement => ({ kind: "json-item", file, at: ["permissions", "deny"], value })),
  ];
}

export const cursorLocks: Locks = {
  scopedRule(name, scope, text) {
    // Cursor reads the rest of the line as it stands, quotes included.
    const globs = scope
      .flatMap(asGlobs)
      .join(",")
      .replace(/\p{Cc}/gu, "");
    const header = globs === "" ? "alwaysApply: true" : `globs: ${globs}\nalwaysApply: false`;
    return {
      kind: "file",
      file: `.cursor/rules/${name}.mdc`,
      text: `---\n${header}\n---\n\n${text}`,
    };
  },
  nativeRules,
  hooks: {
    projectFolder: { unix: ".", powerShell: "." },
    file: ".cursor/hooks.json",
    userFile: ".cursor/hooks.json",
    managed: { folder: MANAGED, file: "hooks.json" },
    register: (file, { tool, after, stop }) => [
      { kind: "json-key", file, at: ["version"], value: 1 },
      ...handler(file, "preToolUse", tool, { timeout: TOOL_HOOK_SECONDS, failClosed: true }),
      ...["postToolUse", "postToolUseFailure"].flatMap((event) =>
        handler(file, event, after, { timeout: AFTER_HOOK_SECONDS }),
      ),
      ...handler(file, "stop", stop, { timeout: STOP_HOOK_SECONDS }),
    ],
  },
  mcp: (value) => ({ kind: "json-key", file: ".cursor/mcp.json", at: ["mcpServers", "cerrojo"], value }),
  step: "Trust this workspace when it asks.",
};
