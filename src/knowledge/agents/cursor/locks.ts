import type { Rule } from "../../policy/policy.ts";
import type { Locks, Placement } from "../locks.ts";
import { asGlobs, frozenPaths, nativeForms } from "../native-rules.ts";
import { registering } from "../shared/registering.ts";
import { MANAGED } from "./hooks.ts";

const register = registering(
  { tool: ["preToolUse"], after: ["postToolUse", "postToolUseFailure"], stop: ["stop"] },
  ({ either }, timeout, moment) => ({ command: either, timeout, ...(moment === "tool" && { failClosed: true }) }),
);

function nativeRules({ deny }: Rule): Placement[] {
  const globs = (paths: readonly string[]): string[] => paths.filter((path) => !path.startsWith("~")).flatMap(asGlobs);
  const denied = [
    ...globs(nativeForms(deny, "read")).map((glob) => `Read(${glob})`),
    ...globs(frozenPaths(deny)).map((glob) => `Write(${glob})`),
    ...nativeForms(deny, "hosts").map((host) => `WebFetch(${host})`),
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
    return { kind: "file", file: `.cursor/rules/${name}.mdc`, text: `---\n${header}\n---\n\n${text}` };
  },
  nativeRules,
  hooks: {
    projectFolder: { unix: ".", powerShell: "." },
    file: ".cursor/hooks.json",
    userFile: ".cursor/hooks.json",
    managed: { folder: MANAGED, file: "hooks.json" },
    register: (file, commands) => [{ kind: "json-key", file, at: ["version"], value: 1 }, ...register(file, commands)],
  },
  mcp: (value) => ({ kind: "json-key", file: ".cursor/mcp.json", at: ["mcpServers", "cerrojo"], value }),
  step: "Trust this workspace when it asks.",
};
