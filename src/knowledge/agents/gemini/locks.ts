import { hookGroup } from "../hook-groups.ts";
import { AFTER_HOOK_SECONDS, type Locks, STOP_HOOK_SECONDS, TOOL_HOOK_SECONDS } from "../locks.ts";
import { MANAGED } from "./settings.ts";

const SETTINGS = ".gemini/settings.json";

// No native rules: a project's policy files load only through `policyPaths`, which replaces the user's own.
export const geminiLocks: Locks = {
  instructions({ pathFrom, holdsOnlyRules, text, loaded: [first] }) {
    // An import works from a subfolder too, which the `context.fileName` setting does not.
    const imports = holdsOnlyRules || first === undefined;
    const file = first ?? "GEMINI.md";
    return [{ kind: "block", file, text: imports ? `@${pathFrom(file).replace(/^(?!\.\.\/)/, "./")}` : text }];
  },
  hooks: {
    // Without the braces, the client pastes in a path that is already quoted.
    projectFolder: { unix: "${GEMINI_PROJECT_DIR}", powerShell: "${env:GEMINI_PROJECT_DIR}" },
    file: SETTINGS,
    userFile: SETTINGS,
    managed: { folder: MANAGED, file: "settings.json" },
    register: (file, { tool, after, stop }) =>
      [
        ...hookGroup(file, "BeforeTool", tool, { name: "cerrojo", timeout: TOOL_HOOK_SECONDS * 1000 }),
        ...hookGroup(file, "AfterTool", after, { name: "cerrojo-after", timeout: AFTER_HOOK_SECONDS * 1000 }),
        ...hookGroup(file, "AfterAgent", stop, { name: "cerrojo-checks", timeout: STOP_HOOK_SECONDS * 1000 }),
      ].map((placement) => ({ ...placement, comments: true })),
  },
  mcp: (value) => ({ kind: "json-key", file: SETTINGS, at: ["mcpServers", "cerrojo"], value, comments: true }),
  step: "Trust this folder when it asks.",
  limit: "Its shell switches git's hooks off, and inside an editor (--acp) it runs no hooks.",
  skipsGitHooks: true,
};
