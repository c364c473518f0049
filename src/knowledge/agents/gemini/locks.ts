import type { Locks } from "../locks.ts";
import { inGroup, registering } from "../shared/registering.ts";
import { MANAGED } from "./settings.ts";

const SETTINGS = ".gemini/settings.json";
const HOOK_NAMES = { tool: "cerrojo", after: "cerrojo-after", stop: "cerrojo-checks" };

const register = registering(
  { tool: ["BeforeTool"], after: ["AfterTool"], stop: ["AfterAgent"] },
  ({ either }, seconds, moment) => inGroup({ command: either, name: HOOK_NAMES[moment], timeout: seconds * 1000 }),
);

// No native rules: a project's policy files load only through `policyPaths`, which replaces the user's own.
export const geminiLocks: Locks = {
  instructionFile: () => "GEMINI.md",
  // An import works from a subfolder too, which the `context.fileName` setting does not.
  include: (file) => ({ kind: "block", file: "GEMINI.md", text: `@./${file}` }),
  hooks: {
    // Without the braces, the client pastes in a path that is already quoted.
    projectFolder: { unix: "${GEMINI_PROJECT_DIR}", powerShell: "${env:GEMINI_PROJECT_DIR}" },
    file: SETTINGS,
    userFile: SETTINGS,
    managed: { folder: MANAGED, file: "settings.json" },
    switchedOffBy:
      /"(hooksConfig|hooks)"\s*:\s*\{[^{}]{0,500}("enabled"\s*:\s*false|"disabled"\s*:\s*\[[^\]]{0,500}cerrojo)/,
    register: (file, commands) => register(file, commands).map((placement) => ({ ...placement, comments: true })),
  },
  mcp: (value) => ({ kind: "json-key", file: SETTINGS, at: ["mcpServers", "cerrojo"], value, comments: true }),
  step: "Trust this folder when it asks.",
  limit: "Its shell switches git's hooks off, and inside an editor (--acp) it runs no hooks.",
  skipsGitHooks: true,
};
