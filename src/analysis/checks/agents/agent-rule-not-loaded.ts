import { readText } from "../../../host/host.ts";
import { basename, relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { SkippedFile } from "../../../knowledge/agents/context.ts";
import { readRuleHeader } from "../../../knowledge/agents/shared/rule-header.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { about, type Claim, defineCheck } from "../check.ts";
import { isDotfilesRepository } from "../dotfiles.ts";
import { missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { startPaths } from "../standing-files.ts";
import { inClause } from "../wording.ts";
import { isUnderStrayKey } from "./agent-misses-instructions.ts";

const SCOPING_KEYS = ["applyTo", "globs", "alwaysApply"];

function claimFor(project: Project, agent: Agent, { path, reason, why, cause }: SkippedFile): Claim | undefined {
  const { host, show } = project;
  // An import in CLAUDE.md or AGENTS.md is left to `import-broken`.
  const isOwn = (file: string): boolean => agent.ownPaths.test(relative(project.root, file));
  if (reason === "missing" && cause && isOwn(cause.file)) {
    const isLinked = host.realPath(cause.file) !== cause.file;
    if (isLinked || !missingAmong(project, [path]).has(path)) return undefined;
    const bare = path.replace(/[.,:;)]$/, "");
    // Another mention, with no punctuation after it, has loaded the file.
    if (startPaths(project)(agent).has(bare)) return undefined;
    const message = `${agent.title} looks for ${show(path)}, which does not exist, and continues without it.`;
    return {
      at: cause,
      message,
      fix: bare !== path ? "put a space after the path." : "correct the path, or remove it.",
    };
  }
  if (reason !== "file-type" && reason !== "misplaced") return undefined;
  // Without a rule's header, it may be a page that another file links to.
  const { fields } = readRuleHeader(readText(host, path) ?? "");
  const isMainFile =
    agent.instructionPlaces.some(([place, kind]) => kind === "instructions" && place.test(basename(path))) &&
    !isDotfilesRepository(project) &&
    !isUnderStrayKey(project, agent, show(path)) &&
    project.context(agent).start.length === 0;
  if (!isMainFile && !SCOPING_KEYS.some((key) => fields[key])) return undefined;
  return {
    at: startOf(path),
    message: `${agent.title} does not load ${show(path)}: ${inClause(why)}`,
    fix: reason === "misplaced" ? "move it there." : "rename it.",
    cause: `${agent.name} ${reason}`,
    // Cursor's documentation has said both that it loads these two names and that it does not.
    severity: ["RULE.md", "index.mdc"].includes(basename(path)) ? "info" : undefined,
  };
}

export const agentRuleNotLoaded = defineCheck({
  code: "agent-rule-not-loaded",
  severity: "warning",
  what: "A rule for Copilot or Cursor has the wrong name or is in the wrong folder, or a file that Gemini CLI, Copilot or Aider is told to load is not there.",
  why: "Copilot loads only .github/instructions/**/*.instructions.md, and Cursor .cursor/rules/**/*.mdc. They skip other files silently.",
  fix: "Rename or move the file, or correct the path.",
  find: (project) =>
    project
      .agentsInUse()
      .filter((agent) => agent.configFiles)
      .flatMap((agent) =>
        about(
          agent,
          project.context(agent).skipped.flatMap((file) => claimFor(project, agent, file) ?? []),
        ),
      ),
  fires: {
    "no suffix for Copilot": { ".github/instructions/api.md": '---\napplyTo: "**"\n---\nA' },
    "beside Cursor's folder": { ".cursor/api.mdc": "---\nalwaysApply: true\n---\nA" },
    "Cursor's RULE.md, as info": { ".cursor/rules/a/RULE.md": "---\nalwaysApply: true\n---\nA" },
    "a full stop after an import": { "GEMINI.md": "Follow @AGENTS.md.", "AGENTS.md": "A" },
    "GEMINI.md beside the settings": { ".gemini/GEMINI.md": "A" },
    "Aider's read": { ".aider.conf.yml": "read: [CONVENTIONS.md]" },
  },
  quiet: {
    "a README among the rules": { ".github/instructions/README.md": "What these are." },
    "a copy of someone's HOME": { ".gemini/GEMINI.md": "A", ".zshrc": "" },
    "named under an old key, which another check reports": {
      ".gemini/GEMINI.md": "A",
      ".gemini/settings.json": '{"contextFileName": ".gemini/GEMINI.md"}',
    },
    "also imported without the full stop": { "GEMINI.md": "Read @a.md first. Follow @a.md.", "a.md": "A" },
    "a package's name": { "GEMINI.md": "We use @tanstack/query." },
    "a personal file that git ignores": { "GEMINI.md": "@local.md", ".gitignore": "local.md" },
  },
});
