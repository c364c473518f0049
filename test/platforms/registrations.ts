const before = (event, tool_name, tool_input, cwd) => ({ hook_event_name: event, tool_name, tool_input, cwd });

/** Each agent's settings, the field that it runs on Windows, and its payload for a read of a file. */
export const AGENTS = {
  claude: {
    file: ".claude/settings.json",
    variable: "CLAUDE_PROJECT_DIR",
    command: ({ PreToolUse }) => PreToolUse[0].hooks[0].command,
    payload: (file_path, cwd) => before("PreToolUse", "Read", { file_path }, cwd),
  },
  codex: {
    file: ".codex/hooks.json",
    command: ({ PreToolUse }) => PreToolUse[0].hooks[0].commandWindows,
    payload: (path, cwd) => ({ ...before("PreToolUse", "Bash", { command: `cat '${path}'` }, cwd), turn_id: "1" }),
  },
  gemini: {
    file: ".gemini/settings.json",
    variable: "GEMINI_PROJECT_DIR",
    command: ({ BeforeTool }) => BeforeTool[0].hooks[0].command,
    payload: (file_path, cwd) => before("BeforeTool", "read_file", { file_path }, cwd),
  },
  copilot: {
    file: ".github/hooks/cerrojo.json",
    command: ({ preToolUse }) => preToolUse[0].powershell,
    payload: (path, cwd) => ({ toolName: "view", toolArgs: JSON.stringify({ path }), cwd }),
  },
  cursor: {
    file: ".cursor/hooks.json",
    command: ({ preToolUse }) => preToolUse[0].command,
    payload: (file_path, cwd) => ({ ...before("preToolUse", "Read", { file_path }, cwd), cursor_version: "2" }),
  },
};

export const registered = (settings, agent) => AGENTS[agent].command(JSON.parse(settings).hooks);

export const isRefusal = (stdout) => stdout.includes('"deny"') && stdout.includes("no-reading-secrets");
