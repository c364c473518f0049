import { readText } from "../../../host/host.ts";
import { basename, join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { TEAM_FILES } from "../../../knowledge/agents/all.ts";
import { valueAt } from "../../../syntax/formats/json.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { ownText } from "../../install/files/marked.ts";
import { about, type Claim, defineCheck } from "../check.ts";
import { isDotfilesRepository } from "../dotfiles.ts";
import type { Project } from "../project.ts";

const BLOCK = "<!-- cerrojo:begin -->\n\n- Never force-push.\n\n<!-- cerrojo:end -->\n";

/** The settings name the file under a key that the client does not know, which `agent-key-ignored` reports. */
export const isUnderStrayKey = ({ session }: Project, agent: Agent, name: string): boolean =>
  (agent.configFiles?.(session) ?? []).some(({ format, value }) =>
    format.strayKeys?.some(([key]) => [valueAt(value, key)].flat().includes(name)),
  );

function claimFor(project: Project, agent: Agent, team: readonly string[]): Claim | undefined {
  const { host, root, show } = project;
  const [name = ""] = team;
  const path = join(root, name);
  const { start, skipped } = project.context(agent);
  const loaded = start.filter(({ scope }) => scope === "project");
  const texts = team.map((file) => ownText(readText(host, join(root, file))));
  if (loaded.some(({ text }) => texts.some((own) => ownText(text).startsWith(own.slice(0, 200))))) return undefined;
  const fix = agent.howToLoad?.(name) ?? "";

  const refusal = skipped.find((file) => file.path === path);
  const override = refusal?.reason === "shadowed" ? refusal.cause : undefined;
  if (override) {
    // An override that git ignores is one person's choice.
    if (!project.files().includes(show(override.file))) return undefined;
    // The override sends the agent to the team's file.
    if (loaded.some(({ text }) => text.includes(name))) return undefined;
    const message = `${agent.title} never reads ${name}: it reads ${show(override.file)} in its place.`;
    return { at: override, message, fix: `merge the two, or have git ignore ${show(override.file)}.` };
  }
  if (refusal?.cause || isUnderStrayKey(project, agent, name)) return undefined;
  const own = loaded.find(({ text }) => ownText(text) !== "");
  if (own) {
    if (loaded.some(({ text }) => team.some((file) => text.includes(basename(file))))) return undefined;
    const message = `${agent.title} reads this file and never ${name}, so the two can drift apart.`;
    return { at: startOf(own.path), message, fix, severity: "info" };
  }
  const [pointer] = loaded;
  if (pointer?.text.includes(name)) {
    if (!pointer.text.includes("@") && pointer.text.trim() !== name) return undefined;
    const message = `${agent.title} does not follow this import, so it starts without the text of ${name}.`;
    return { at: startOf(pointer.path), message, fix };
  }
  if (agent.scopedRules?.(project.session).length || skipped.some(({ reason }) => reason === "misplaced"))
    return undefined;
  if (loaded.some(({ text }) => text.includes("cerrojo:begin"))) {
    const message = `${agent.title} gets cerrojo's rules and none of the project's own instructions: it never reads ${name}.`;
    return { at: startOf(path), message, fix: "run `cerrojo init --share-instructions`." };
  }
  const message = `${agent.title} is set up here, but it starts with no instructions: it never reads ${name}.`;
  // Toolkits write commands, servers and hooks for every agent. Other settings show that the team works with this one.
  const hasSettings = agent.configFiles?.(project.session).some(({ scope, value }) => {
    const keys = Object.keys(value);
    return scope === "project" && (keys.length === 0 || keys.some((key) => !/^(?:mcp|hooks|\$schema)/.test(key)));
  });
  return { at: startOf(path), message, fix, severity: hasSettings ? undefined : "info" };
}

export const agentMissesInstructions = defineCheck({
  code: "agent-misses-instructions",
  severity: "warning",
  what: "The project is set up for an agent that never loads the team's AGENTS.md or CLAUDE.md.",
  why: "Codex reads only AGENTS.md and follows no imports, Gemini CLI reads only GEMINI.md, and Aider reads only what `read` names.",
  fix: "Point that agent at the file. `cerrojo context --agent all` shows who loads what.",
  find(project) {
    const team = TEAM_FILES.filter((name) => ownText(readText(project.host, join(project.root, name))) !== "");
    const agents =
      team.length > 0 && !isDotfilesRepository(project) ? project.agentsInUse().filter((agent) => agent.howToLoad) : [];
    return agents.flatMap((agent) => about(agent, [claimFor(project, agent, team) ?? []].flat()));
  },
  fires: {
    "Gemini CLI and AGENTS.md": { "AGENTS.md": "Use pnpm.", ".gemini/settings.json": "{}" },
    "Codex and CLAUDE.md": { "CLAUDE.md": "Use pnpm.", ".codex/config.toml": "" },
    "only commands, as info": { "AGENTS.md": "Use pnpm.", ".gemini/commands/a.toml": 'prompt = "A"' },
    "only servers, as info": { "AGENTS.md": "Use pnpm.", ".gemini/settings.json": '{"mcpServers": {}}' },
    "an import for Codex": { "CLAUDE.md": "Use pnpm.", "AGENTS.md": "@CLAUDE.md\n", ".codex/config.toml": "" },
    "a committed override": { "AGENTS.md": "Use pnpm.", "AGENTS.override.md": "Use npm." },
    "Aider without read": { "AGENTS.md": "Use pnpm.", ".aider.conf.yml": "auto-commits: false" },
  },
  quiet: {
    "named under an old key, which another check reports": {
      "AGENTS.md": "Use pnpm.",
      ".gemini/settings.json": '{"contextFileName": "AGENTS.md"}',
    },
    "an agent that is not in use": { "AGENTS.md": "Use pnpm." },
    "only cerrojo's block": { "AGENTS.md": BLOCK, ".gemini/settings.json": "{}" },
    imported: { "AGENTS.md": "Use pnpm.", "GEMINI.md": "@./AGENTS.md\r\n" },
    "named in the settings": {
      "AGENTS.md": "Use pnpm.",
      ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}',
    },
    linked: { "CLAUDE.md": "Use pnpm.", "AGENTS.md": { link: "CLAUDE.md" }, ".codex/config.toml": "" },
    "mentioned in prose": { "AGENTS.md": "Use pnpm.", "GEMINI.md": "Read AGENTS.md first." },
    "mentioned in a heading": { "AGENTS.md": "Use pnpm.", "GEMINI.md": "# Read AGENTS.md" },
    "a personal override": { "AGENTS.md": "Use pnpm.", "AGENTS.override.md": "B", ".gitignore": "*.override.md" },
    "Aider with read": { "AGENTS.md": "Use pnpm.", ".aider.conf.yml": "read: AGENTS.md" },
  },
});
