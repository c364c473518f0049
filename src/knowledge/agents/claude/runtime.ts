// `cerrojo run` reads Claude Code's files and follows its rules on purpose. This is all that it may use of this folder,
// and the linter lets no other code import it.

export { deliveryKey } from "./context/on-demand.ts";
export { memoryFolderOf, roleOf } from "./context/subagent.ts";
export { filesTouchedBy } from "./context/triggers.ts";
export { offersTool } from "./decide/index.ts";
export { isTrue } from "./extension-folders.ts";
export { GUARDING_EVENTS } from "./hooks/config.ts";
export type { ClaudeHandler } from "./hooks/handlers.ts";
export { settingsEnvironment } from "./hooks/launch.ts";
export { readOutcome } from "./hooks/outcome.ts";
export { handlersFor } from "./hooks/session-hooks.ts";
export { claude } from "./index.ts";
export { type McpServer, sessionServers, subagentServers } from "./mcp-servers.ts";
export { currentToolName, DEFAULT_SUBAGENT } from "./names.ts";
export { workingFolders } from "./permissions/folders.ts";
export { pathRule, readDeniedBy } from "./permissions/paths.ts";
export { subagentAtWork, subagentNameFor } from "./plugins.ts";
export { launchesOf, meetsCondition, modeOf, pathOfCall, rulingsOn } from "./run/calls.ts";
export { sandboxSettings } from "./run/sandbox.ts";
export { grantedByTrust } from "./run/trust.ts";
export { setting, settingsFiles } from "./settings/files.ts";
export { UNTRUSTED } from "./settings/standing.ts";
export { isOfferedToModel, type Skill, skillsIn } from "./skills.ts";
export { grantsItself, skillOrPluginSkill } from "./skills-in-use.ts";
export { claudeSubagents, subagentNamed } from "./subagents.ts";
