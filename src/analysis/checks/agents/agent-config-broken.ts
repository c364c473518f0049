import { defineCheck } from "../check.ts";

export const agentConfigBroken = defineCheck({
  code: "agent-config-broken",
  severity: "error",
  what: "A configuration file of Codex, Gemini CLI, Copilot, Cursor or Aider does not parse as that client reads it.",
  why: "The client then refuses to start, or goes on without the file's hooks and rules. If one Codex rules file is broken, Codex ignores the others too.",
  fix: "Correct the line that the finding names.",
  *find(project) {
    for (const agent of project.agentsInUse()) {
      for (const { path, error, format } of agent.configFiles?.(project.session) ?? []) {
        if (!error) continue;
        const isEmpty = project.host.stat(path)?.size === 0;
        const fault = isEmpty ? "is empty" : `does not parse (${error.cause})`;
        yield {
          at: { file: path, line: error.line },
          agents: [agent],
          message: `${project.show(path)} ${fault}, so ${agent.title} ${format.ifBroken}.`,
          fix: isEmpty ? "write `{}` in it, or remove it." : "correct this line.",
        };
      }
    }
  },
  fires: {
    "a trailing comma for Gemini CLI": { ".gemini/settings.json": '{"context": {},}' },
    "a byte order mark for Gemini CLI": { ".gemini/settings.json": "\uFEFF{}" },
    "TOML for Codex": { ".codex/config.toml": "model = gpt" },
    "Cursor's version in Codex's hooks": { ".codex/hooks.json": '{"version": 1, "hooks": {}}' },
    "a decision that Codex lacks": { ".codex/rules/a.rules": 'prefix_rule(pattern=["rm"], decision="deny")' },
    "a byte order mark in Codex's rules": { ".codex/rules/a.rules": '\uFEFFprefix_rule(pattern=["rm"])' },
    "Codex's rules in Latin-1": { ".codex/rules/a.rules": 'prefix_rule(pattern=["rm"])\n# a\uFFFDo' },
    "UTF-16 for Aider": { ".aider.conf.yml": "\uFFFD\uFFFDa\0:\0 \x001\0" },
    "a comment in Copilot's hooks": { ".github/hooks/a.json": '// Ours.\n{"hooks": {}}' },
    "Cursor's hooks": { ".cursor/hooks.json": '{"hooks": {' },
    "YAML for Aider": { ".aider.conf.yml": "read: [AGENTS.md" },
  },
  quiet: {
    "a comment for Gemini CLI": { ".gemini/settings.json": "// Ours.\r\n{}" },
    "the settings of a script among Copilot's hooks": { ".github/hooks/src/tsconfig.json": "// Ours.\n{}" },
    "a byte order mark for Codex": { ".codex/config.toml": '\uFEFFmodel = "gpt"\r\n' },
    "a loop in Codex's rules": { ".codex/rules/a.rules": 'for p in ["rm"]:\n  prefix_rule(pattern=[p])\n' },
    "Claude Code's settings, which Copilot also reads": { ".github/hooks/a.json": "{}", ".claude/settings.json": "{" },
  },
});
