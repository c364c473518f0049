import { groupsOf } from "../../../syntax/formats/groups.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { isDotfilesRepository } from "../dotfiles.ts";
import { workflowTexts } from "../manifests.ts";
import type { Project } from "../project.ts";
import { causeOf, faultsThatCount, type Reading } from "./definition-faults.ts";

/** A workflow may hand the agent a page by its path, wherever the page lies. */
const isPassedByWorkflow = (project: Project, file: string): boolean =>
  workflowTexts(project).some((text) => text.includes(project.show(file)));

/** Clients that reject the same file share a finding, which gives the first one's reason. */
function claimFor(project: Project, sameFile: readonly Reading[]): Claim | [] {
  const [{ kind, file, fault } = {}] = sameFile;
  if (!kind || !file || !fault) return [];
  const agents = [...new Set(sameFile.filter((one) => one.fault?.kind === fault.kind).map(({ agent }) => agent))];
  const skips = `${agents.length > 1 ? "skip" : "skips"} ${kind === "file" ? "" : `the ${kind} `}${project.show(file)}`;
  return {
    at: { file, line: fault.line },
    agents,
    message: `${listed(agents.map(({ title }) => title))} ${fault.effect ?? skips}, because ${fault.why}.`,
    fix: fault.fix,
    ...causeOf(kind, fault),
  };
}

const page = (path: string, frontmatter: string): ExampleFiles => ({ [path]: `---\n${frontmatter}\n---\nDo it.\n` });
const skill = (folder: string, frontmatter: string) => page(`${folder}/skills/tidy/SKILL.md`, frontmatter);
const TIDY = "name: tidy\ndescription: Tidies.";
const SERVERS = '{ "mcpServers": { "db": { "command": "db" } } }';

export const agentFileIgnored = defineCheck({
  code: "agent-file-ignored",
  severity: "warning",
  what: "Codex, Gemini CLI, Copilot, Cursor or OpenCode skips a skill, a subagent, a command, a rule's frontmatter or a list of servers or hooks, or the part of it that holds the prompt or limits the tools.",
  why: "Each client has its own parser, and most are stricter than Claude Code's. The model is never told of what they skip.",
  fix: "Correct the line that the finding names, or move the file.",
  find: (project) =>
    groupsOf(faultsThatCount(project), ({ file }) => file)
      .filter(([first]) => first?.kind !== "file" || !isDotfilesRepository(project))
      .filter(([first]) => first?.fault?.kind !== "place" || !isPassedByWorkflow(project, first.file))
      .flatMap((sameFile) => claimFor(project, sameFile)),
  fires: {
    "YAML that Codex cannot recover from": skill(".codex", "name: tidy\ndescription: Use for these:"),
    "no frontmatter, in the shared folder": { ".agents/skills/tidy/SKILL.md": "# Tidy\n" },
    "a loose skill": page(".agents/skills/tidy.md", TIDY),
    "no name for Gemini CLI": skill(".gemini", "description: Tidies."),
    "a hint that is a list for Copilot": skill(".github", `${TIDY}\nargument-hint: [folder]`),
    "Claude Code's key for Gemini CLI": page(".gemini/agents/tidy.md", `${TIDY}\ncolor: red`),
    "Claude Code's limit for Copilot": page(".github/agents/tidy.agent.md", `${TIDY}\nallowed-tools: [read]`),
    "a prompt under another key for Codex": { ".codex/agents/a.toml": 'name = "a"\ndescription = "A"\nprompt = "B"' },
    "Claude Code's placeholder for Gemini CLI": { ".gemini/commands/fix.toml": 'prompt = "Fix $ARGUMENTS"' },
    "Claude Code's table for VS Code": { ".vscode/mcp.json": SERVERS },
    "a misspelt limit for Cursor": page(".cursor/agents/tidy.md", `${TIDY}\nread_only: true`),
    "Claude Code's limit for OpenCode": page(".opencode/agent/tidy.md", `${TIDY}\nallowed-tools: read`),
    "a title above a rule's frontmatter": { ".cursor/rules/a.mdc": "# Style\n\n---\nalwaysApply: true\n---\nA" },
    "the same, with spaces at the ends of lines": {
      ".cursor/rules/a.mdc": "# Style \n \n--- \nalwaysApply: true\n---\nA",
    },
    "CR alone in a subagent for OpenCode": { ".opencode/agent/a.md": "---\rdescription: A\r---\rDo it." },
    "CR alone in a subagent for Cursor": { ".cursor/agents/a.md": "---\rname: a\rread_only: true\r---\rDo it." },
    "CR alone in a rule": { ".cursor/rules/a.mdc": "---\ralwaysApply: true\r---\rA" },
    "CR alone below a title": { ".cursor/rules/a.mdc": "# Style\r\r---\ralwaysApply: true\r---\rA" },
    "no description for OpenCode": skill(".opencode", "name: tidy"),
    "a misspelt placeholder for OpenCode": { ".opencode/commands/a.md": "---\ndescription: A\n---\nFix $ARGUMENT." },
    "hooks beside Copilot's folder": { ".github/hooks.json": '{ "hooks": { "agentStop": [{ "bash": "./log" }] } }' },
    "servers in a file of their own": { ".gemini/mcp.json": SERVERS },
  },
  quiet: {
    "a colon that Codex tolerates, with CRLF": {
      ".codex/skills/tidy/SKILL.md": "---\r\nname: tidy\r\ndescription: Use when: asked\r\n---\r\nDo it.",
    },
    "Claude Code's skill, which Copilot also finds": {
      ...skill(".claude", `${TIDY}\nargument-hint: [folder]`),
      ".github/copilot-instructions.md": "Use pnpm.",
    },
    "a shared skill that only an unused client skips": skill(".agents", "description: Tidies."),
    "a role that config.toml describes": {
      ".codex/config.toml": '[agents.a]\ndescription = "A"\nconfig_file = "agents/a.toml"',
      ".codex/agents/a.toml": 'model = "gpt"',
    },
    "a comment and a trailing comma for VS Code": { ".vscode/mcp.json": '// Ours.\n{ "servers": {}, }' },
    "VS Code's servers, commented out": { ".vscode/mcp.json": '// { "servers": {} }' },
    "a page that a workflow passes": {
      ...page(".github/skills/tidy.md", TIDY),
      ".github/workflows/a.yml": "run: agent --file .github/skills/tidy.md",
    },
    "a page beside the subagents": { ".github/agents/notes.md": "How we write these." },
  },
});
