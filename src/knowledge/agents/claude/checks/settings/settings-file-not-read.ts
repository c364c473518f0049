import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { filesNamed, textOf } from "../../../../../analysis/checks/manifests.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { join } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { SETTINGS_FILE } from "../../templates.ts";

interface Stray {
  readonly names: readonly string[];
  /** What the file must hold to be meant for Claude Code. */
  readonly holds: RegExp;
  readonly loss: string;
  readonly fix: string;
  /** If the real file exists too, this one is probably a template or a source that gets copied. */
  isSuperseded(project: Project): boolean;
}

const STARTS_THE_CLIENT = /^\.github\/workflows\/|^(?:package\.json|Makefile|[jJ]ustfile)$/;

const STRAYS: readonly Stray[] = [
  {
    names: [".claudeignore", ".claude/.claudeignore"],
    holds: /^[^#\s]/m,
    loss: "it can still read the files listed here",
    fix: `add \`Read(…)\` rules to \`permissions.deny\` in ${SETTINGS_FILE}.`,
    isSuperseded: (project) => /claudeignore|"deny"[^\]]*"Read\(/.test(textOf(project, SETTINGS_FILE)),
  },
  {
    names: [".claude/hooks.json", ".claude/hooks/hooks.json"],
    holds: /"(?:command|hooks)"/,
    loss: "these hooks never run",
    fix: `move them under \`hooks\` in ${SETTINGS_FILE}.`,
    isSuperseded: (project) =>
      textOf(project, SETTINGS_FILE).includes('"hooks"') ||
      [".claude-plugin", ".claude/.claude-plugin"].some((name) => project.host.stat(join(project.root, name))),
  },
  {
    names: [".claude/mcp.json", ".claude/.mcp.json"],
    holds: /"mcpServers"\s*:\s*\{\s*"/,
    loss: "these servers start only when the file is named with --mcp-config",
    fix: "move it to .mcp.json at the top of the project.",
    isSuperseded: (project) =>
      textOf(project, ".mcp.json") !== "" ||
      filesNamed(project, STARTS_THE_CLIENT).some((name) =>
        /--mcp-config[ ="']+\S*\.claude\//.test(textOf(project, name)),
      ),
  },
  {
    names: ["settings.jsonc", "settings.yaml", "settings.yml", "setting.json", "Settings.json", "config.json"].map(
      (name) => `.claude/${name}`,
    ),
    holds: /\b(?:permissions|PreToolUse|PostToolUse)"?:/,
    loss: "these rules and hooks are not in force",
    fix: `move them to ${SETTINGS_FILE}.`,
    isSuperseded: (project) => textOf(project, SETTINGS_FILE) !== "",
  },
];

export const settingsFileNotRead = defineCheck({
  code: "settings-file-not-read",
  severity: "warning",
  what: "A file looks like configuration of Claude Code, such as `.claudeignore` or `.claude/hooks.json`, but has a name that the client never opens.",
  why: "People trust it to hide files or to run hooks, and it does neither.",
  fix: "Move its content to `.claude/settings.json`, or servers to `.mcp.json`.",
  find: (project) =>
    STRAYS.flatMap(({ names, holds, loss, fix, isSuperseded }) =>
      names
        .filter((name) => holds.test(textOf(project, name)) && !isSuperseded(project))
        .map((name) => ({
          at: startOf(join(project.root, name)),
          message: `Claude Code does not read ${name}, so ${loss}.`,
          fix,
        })),
    ),
  fires: {
    "ignore file": { ".claudeignore": ".env\n" },
    "hooks in a file of their own": { ".claude/hooks.json": '{ "hooks": { "Stop": [] } }' },
  },
  quiet: {
    "servers that a workflow names": {
      ".claude/mcp.json": '{ "mcpServers": { "db": { "command": "db" } } }',
      ".github/workflows/a.yml": "run: claude --mcp-config .claude/mcp.json",
    },
    "only comments": { ".claudeignore": "# nothing yet\n" },
    "the source of the real hooks": withSettings({ hooks: {} }, { ".claude/hooks.json": '{ "hooks": {} }' }),
  },
});
