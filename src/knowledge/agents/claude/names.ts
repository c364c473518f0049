// The names that Claude Code 2.1.358 knows. A newer client knows more, so a name missing here may still be right.

import { words } from "../shared/words.ts";

/** What a session is offered, as its start-up event lists it. */
export const SESSION_TOOLS = words(`
  Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree
  ListAgents Monitor NotebookEdit Read ReportFindings ScheduleWakeup SendMessage Skill TaskStop ToolSearch WebFetch
  WebSearch Workflow Write`);

/** Offered only where Bash is not. */
export const SEARCH_TOOLS = words("Glob Grep");

/** Documented, and offered on some plans, systems or settings. */
const OTHER_TOOLS = words(`
  Artifact EndConversation ListMcpResourcesTool LSP PowerShell PushNotification ReadMcpResourceTool RemoteTrigger
  SendUserFile ShareOnboardingGuide TaskCreate TaskGet TaskList TaskOutput TaskUpdate TodoWrite WaitForMcpServers
  OfferChromeSetup Projects ProposeGoal ProposeSkills ReadMcpResourceDirTool ReadNotifications RefreshMcpTools
  ShowOnboardingRolePicker`);

export const RETIRED_TOOLS = words("MultiEdit");
const FORMER_NAMES: ReadonlyMap<string, string> = new Map([["Task", "Agent"]]);

/** Every name that works, MCP tools aside. */
export const TOOLS: readonly string[] = [...SESSION_TOOLS, ...SEARCH_TOOLS, ...OTHER_TOOLS, ...FORMER_NAMES.keys()];
export const EDIT_TOOLS = words("Edit Write NotebookEdit");

export const currentToolName = (name: string): string => FORMER_NAMES.get(name) ?? name;
export const isMcpTool = (name: string): boolean => name.startsWith("mcp__");
export const isKnownTool = (name: string): boolean => TOOLS.includes(name) || isMcpTool(name);

export const MODES = words("default acceptEdits plan auto dontAsk bypassPermissions");
export const currentModeName = (name: string): string => (name === "manual" ? "default" : name);

export const BUILT_IN_SUBAGENTS = words("claude Explore general-purpose Plan statusline-setup");
export const DEFAULT_SUBAGENT = "general-purpose";
export const SUBAGENT_KEYS = words(`
  name description tools disallowedTools model permissionMode maxTurns skills mcpServers hooks memory background effort
  isolation color initialPrompt omitClaudeMd`);

export const HOOK_EVENTS = words(`
  SessionStart Setup InstructionsLoaded UserPromptSubmit UserPromptExpansion MessageDisplay PreToolUse PermissionRequest
  PostToolUse PostToolUseFailure PostToolBatch PermissionDenied Notification SubagentStart SubagentStop TaskCreated
  TaskCompleted Stop StopFailure TeammateIdle ConfigChange CwdChanged DirectoryAdded FileChanged WorktreeCreate
  WorktreeRemove PreCompact PostCompact SessionEnd Elicitation ElicitationResult PreSkillShellCommand Interrupt
  PreModelSwitch PostModelSwitch`);

/** The events whose hooks can stop a call before it runs. The second, from 2.1.358, is for a skill's inline commands. */
export const BEFORE_CALL_EVENTS = words("PreToolUse PreSkillShellCommand");
/** The events whose matcher is tried on a tool's name. */
export const TOOL_EVENTS = words(
  "PreToolUse PreSkillShellCommand PermissionRequest PostToolUse PostToolUseFailure PermissionDenied",
);
export const HANDLER_TYPES = words("command http mcp_tool prompt agent");
export const COMMAND_HANDLER_KEYS = words(
  "type command args if timeout async asyncRewake shell statusMessage once onFailure",
);

/** A command that exits with an error raises the second, and may have changed files all the same. */
export const AFTER_CALL_EVENTS = ["PostToolUse", "PostToolUseFailure"];
