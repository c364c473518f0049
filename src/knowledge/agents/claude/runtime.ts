// `cerrojo run` reads Claude Code's files and follows its rules on purpose. This is all that it may use of this folder,
// and the linter lets no other code import it.

export { deliveryKey } from "./context/on-demand.ts";
export { memoryFolderOf, roleOf } from "./context/subagent.ts";
export { filesTouchedBy } from "./context/triggers.ts";
export { conditionHolds } from "./decide/hook-round.ts";
export { offersTool, setupOf } from "./decide/index.ts";
export { patternRules } from "./decide/ruling.ts";
export { pathOf, toolRulings } from "./decide/tool-rulings.ts";
export { isTrue } from "./extension-folders.ts";
export { GUARDING_EVENTS } from "./hooks/config.ts";
export type { ClaudeHandler } from "./hooks/handlers.ts";
export { hookOf, hookPayload, refusedLaunch, settingsEnvironment, toolFields } from "./hooks/launch.ts";
export { readOutcome } from "./hooks/outcome.ts";
export { handlersFor } from "./hooks/session-hooks.ts";
export { claude } from "./index.ts";
export { type McpServer, sessionServers, subagentServers } from "./mcp-servers.ts";
export { AFTER_CALL_EVENTS, BEFORE_CALL_EVENTS, currentToolName, DEFAULT_SUBAGENT, HOOK_EVENTS } from "./names.ts";
export { pathAndTargets, workingFolders } from "./permissions/folders.ts";
export { anchorPattern, pathRule, readDeniedBy } from "./permissions/paths.ts";
export { subagentAtWork, subagentNameFor } from "./plugins.ts";
export { setting, settingItems, settingsFiles, settingValues } from "./settings/files.ts";
export { userFolder, wasTrusted } from "./settings/folders.ts";
export { awaitsTrust, UNTRUSTED } from "./settings/standing.ts";
export { claudeSkills, isOfferedToModel, type Skill, skillsIn } from "./skills.ts";
export { allowedTools, grantsItself, skillOrPluginSkill } from "./skills-in-use.ts";
export { claudeSubagents, subagentNamed } from "./subagents.ts";
