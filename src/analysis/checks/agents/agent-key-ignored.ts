import type { Agent } from "../../../knowledge/agents/agent.ts";
import { type ConfigFile, placeIn } from "../../../knowledge/agents/shared/config-file.ts";
import { hookMisreadings } from "../../../knowledge/agents/shared/hook-misreadings.ts";
import { misnamedServers } from "../../../knowledge/agents/shared/server-tables.ts";
import { valueAt } from "../../../syntax/formats/json.ts";
import { about, type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { hooksIn } from "../examples.ts";
import { inClause } from "../wording.ts";

function* inConfig({ title }: Agent, file: ConfigFile): Generator<Claim> {
  for (const [path, instead] of file.format.strayKeys ?? []) {
    const value = valueAt(file.value, path);
    if (value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0)) continue;
    // A key for older clients may stand beside the present one, with the same text or list.
    const hasTwin =
      /^["[]/.test(JSON.stringify(value)) && JSON.stringify(file.value).split(JSON.stringify(value)).length > 2;
    yield {
      at: placeIn(file, path),
      severity: hasTwin ? "info" : undefined,
      message: `${title} does not know \`${path.join(".")}\`, so it has no effect.`,
      fix: inClause(instead),
    };
  }
  const { misreadings, serversKey } = file.format;
  const servers = serversKey ? misnamedServers(title, serversKey, file) : [];
  for (const { path, isMinor, ...claim } of [
    ...hookMisreadings(title, file),
    ...(misreadings?.(file) ?? []),
    ...servers,
  ])
    yield { at: placeIn(file, path), severity: isMinor ? "info" : undefined, ...claim };
}

const GUARD = { type: "command", command: "./guard" };

const geminiHook = (group: object): ExampleFiles => hooksIn(".gemini/settings.json", { BeforeTool: [group] });

export const agentKeyIgnored = defineCheck({
  code: "agent-key-ignored",
  severity: "warning",
  what: "A file of Codex, Gemini CLI, Copilot or Cursor holds a misspelt setting, event, hook type or table of MCP servers, a hook or server in the wrong shape, or another agent's key, tool name or unit. An event that a newer client may know is only a suggestion.",
  why: "The formats look alike, so a block gets copied across. The client ignores what it does not know: the hook never runs, or the rule is not scoped.",
  fix: "Write it as this client does.",
  *find(project) {
    for (const agent of project.agentsInUse()) {
      for (const file of agent.configFiles?.(project.session) ?? []) yield* about(agent, inConfig(agent, file));
      for (const { strayKey } of agent.scopedRules?.(project.session) ?? []) {
        if (!strayKey) continue;
        yield {
          at: strayKey.at,
          agents: [agent],
          message: `${agent.title} does not know \`${strayKey.name}\`, so it does not decide when the rule loads.`,
          fix: `rename it to \`${strayKey.instead}\`.`,
        };
      }
    }
  },
  fires: {
    "Claude Code's event for Gemini CLI": { ".gemini/settings.json": '{"hooks": {"PreToolUse": [{}]}}' },
    "Claude Code's tool for Gemini CLI": geminiHook({ matcher: "Bash", hooks: [GUARD] }),
    "seconds for Gemini CLI": geminiHook({ hooks: [{ ...GUARD, timeout: 10 }] }),
    "a command in tools.exclude": { ".gemini/settings.json": '{"tools": {"exclude": ["run_shell_command(rm)"]}}' },
    "a capital in the type for Gemini CLI": geminiHook({ hooks: [{ ...GUARD, type: "Command" }] }),
    "no type for Codex": hooksIn(".codex/hooks.json", { Stop: [{ hooks: [{ command: "./guard" }] }] }),
    "no list of hooks for Codex": hooksIn(".codex/hooks.json", { Stop: [GUARD] }),
    "a misspelt event for Copilot": hooksIn(".github/hooks/a.json", { userPromptSubmit: [GUARD] }),
    "in a subfolder of Copilot's hooks": hooksIn(".github/hooks/log/hooks.json", { userPromptSubmit: [GUARD] }),
    "a misspelt event for Cursor": hooksIn(".cursor/hooks.json", { afterFileEdits: [GUARD] }),
    "perhaps a newer client's event, as info": hooksIn(".codex/hooks.json", {
      PostToolUseSummary: [{ hooks: [GUARD] }],
    }),
    "beside a copy that runs, as info": hooksIn(".cursor/hooks.json", { Stop: [GUARD], stop: [GUARD] }),
    "an event outside hooks": { ".github/hooks/a.json": JSON.stringify({ preToolUse: [GUARD] }) },
    "an old key beside the present one, as info": {
      ".gemini/settings.json": '{"contextFileName": "AGENTS.md", "context": {"fileName": "AGENTS.md"}}',
    },
    "another form of a word, for Cursor": hooksIn(".cursor/hooks.json", { beforeShellExecute: [GUARD] }),
    "hooks in the singular": { ".gemini/settings.json": '{"hook": {"BeforeTool": []}}' },
    "a misspelt tool for Gemini CLI": geminiHook({ matcher: "write_files", hooks: [GUARD] }),
    "the flat format for Gemini CLI": { ".gemini/settings.json": '{"excludeTools": ["run_shell_command"]}' },
    "an option's name for Codex": { ".codex/config.toml": 'sandbox = "read-only"' },
    "a misspelt policy for Codex": { ".codex/config.toml": 'approval_policy = "on_request"' },
    "a list of servers for Codex": { ".codex/config.toml": '[[mcp_servers]]\ncommand = "db"' },
    "a command that is a list for Codex": { ".codex/config.toml": '[mcp_servers.db]\ncommand = ["db", "-v"]' },
    "servers in no table for Cursor": { ".cursor/mcp.json": '{"db": {"command": "db", "args": []}}' },
    "a misspelt flag for Cursor": { ".cursor/rules/a.mdc": "---\nalways_apply: true\n---\nA" },
    "servers one level down": { ".gemini/settings.json": '{"tools": {"mcpServers": {"db": {"command": "db"}}}}' },
    "mcp.servers for Codex": { ".codex/config.toml": '[mcp.servers.db]\ncommand = "db"' },
    "VS Code's table for Cursor": { ".cursor/mcp.json": '{"servers": {"db": {"command": "db"}}}' },
    "mcpServers for Codex": { ".codex/config.toml": '[mcpServers.db]\ncommand = "db"' },
    "globs for Copilot": { ".github/instructions/a.instructions.md": "---\nglobs: src/**\n---\nA" },
    "paths for Cursor": { ".cursor/rules/a.mdc": "---\npaths: src/**\n---\nA" },
  },
  quiet: {
    "both names": geminiHook({ matcher: "Bash|run_shell_command", hooks: [{ ...GUARD, timeout: 5000 }] }),
    "paths for Copilot, which reads it": { ".github/instructions/a.instructions.md": "---\npaths: src/**\n---\nA" },
    "one rule for two agents": { ".cursor/rules/a.mdc": "---\npaths: src/**\nglobs: src/**\n---\nA" },
    "Claude Code's event for Copilot": hooksIn(".github/hooks/a.json", { PreToolUse: [GUARD] }),
    "a part of a tool's name": geminiHook({ matcher: "write_fil|shell", hooks: [GUARD] }),
    "a change to the user's own server": { ".codex/config.toml": "[mcp_servers.db]\nenabled = false" },
    "Gemini CLI's own mcp key": { ".gemini/settings.json": '{"mcp": {"allowed": ["db"]}}' },
    "Codex's record of trust": { ".codex/config.toml": "[hooks.state.a]\nenabled = false" },
  },
});
