import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { endOfLink } from "../../../../../analysis/checks/missing-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { basename, extname, isInside, join } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { isLoadableType } from "../../context/import-target.ts";
import { filesAmongRules } from "../../rules.ts";
import { dotClaudeFolders, loadedAtStart } from "../instructions/claude-files.ts";

const MEANT_AS_RULE = /\.(?:md|mdc|mdx|markdown)$/i;

function claimFor(project: Project, path: string): Claim | [] {
  const { host, root, show } = project;
  const [at, real] = [startOf(path), host.realPath(path) ?? endOfLink(project, path)];
  if (real === undefined || loadedAtStart(project).has(real)) return [];
  if (!isInside(root, real)) {
    const message = `${show(path)} links out of the repository, so it loads only for people who approve external imports, and never if it has \`paths\`.`;
    const fix = "copy the rules in, or link them from ~/.claude/rules/.";
    // People share one set of rules between their projects in this way, on purpose.
    return { at, message, fix, cause: "outside", severity: "info" };
  }
  if (!MEANT_AS_RULE.test(path)) return [];
  if (path.endsWith(".md")) {
    if (isLoadableType(real) || !host.stat(real)) return [];
    const message = `Claude Code skips ${show(path)}, because it links to a ${extname(real)} file.`;
    return { at, message, cause: "link", fix: "make this the real file, and the other one the link." };
  }
  const moveTo = path.replace(MEANT_AS_RULE, ".md");
  if (host.stat(moveTo)) return [];
  return {
    at,
    cause: "extension",
    change: "rename",
    message: `Claude Code never loads ${show(path)}: a rule's name must end in .md.`,
    fix: `rename it to ${basename(moveTo)}.`,
    repairs: real === path ? [{ file: path, moveTo }] : undefined,
  };
}

export const ruleNotLoaded = defineCheck({
  code: "rule-not-loaded",
  severity: "warning",
  what: "A file in .claude/rules ends in .mdc or another extension, or links to such a file or out of the repository.",
  why: "Claude Code reads only .md files there, goes by a link's target, and needs each person's approval for files outside.",
  fix: "Keep the rule as a real .md file in the repository.",
  find: (project) =>
    dotClaudeFolders(project)
      .map((folder) => join(folder, "rules"))
      .flatMap((folder) => (project.host.stat(folder) ? filesAmongRules(project.host, folder) : [folder]))
      .flatMap((path) => claimFor(project, path)),
  fires: {
    "Cursor's extension": { ".claude/rules/api.mdc": "Validate input." },
    "a link to Cursor's": { ".claude/rules/a.md": { link: "../../.cursor/rules/a.mdc" }, ".cursor/rules/a.mdc": "A" },
    "a link out, as info": { ".claude/rules/shared": { link: "../../../shared-rules" } },
  },
  quiet: {
    "a link within": { ".claude/rules/a.md": { link: "../../docs/a.md" }, "docs/a.md": "A" },
    "data beside the rules": { ".claude/rules/a.md": "A", ".claude/rules/schema.json": "{}" },
  },
});
