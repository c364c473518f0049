import { type Claim, defineCheck, sharedCause } from "../../../../../analysis/checks/check.ts";
import { instructionFiles, isSampleFolder } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { standingFiles } from "../../../../../analysis/checks/standing-files.ts";
import { ancestors, basename, dirname, isInside, join, relative } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { readMarkdown } from "../../../../../syntax/markdown/markdown.ts";
import type { DroppedExtension } from "../../extension-folders.ts";
import { isDocumentation, isReadByName, projectSkills } from "./found.ts";

/** A folder in which skills are put out of the client's sight on purpose. */
const SHELVED = /(?:^|\/)(?:[_.][^/]*|disabled|deprecated|inactive|unused|drafts?|legacy|old)\//i;

function claimFor(project: Project, { path, reason, why }: DroppedExtension): Claim | [] {
  const { host, show } = project;
  const markdown = readMarkdown(host, path);
  const skills = ancestors(path).find((folder) => folder.endsWith("/.claude/skills"));
  if (!markdown || !skills || reason === "unreadable" || reason === "overridden") return [];
  const group = relative(skills, dirname(dirname(path)));
  if (reason === "too-deep" && (SHELVED.test(`${group}/`) || isSampleFolder(group))) return [];
  const { description, name: declared } = markdown.frontmatter.fields;
  const isLoose = reason === "loose-file";
  const ownName = isLoose ? basename(path, ".md") : basename(dirname(path));
  const name = ownName === "SKILL" && typeof declared === "string" ? declared.replace(/[^\w-]+/g, "-") : ownName;
  const moveTo = join(skills, name, "SKILL.md");
  const isPlugin = ancestors(dirname(path)).some(
    (at) => at.length > skills.length && host.stat(join(at, ".claude-plugin")),
  );
  const isAlsoInPlace = reason !== "wrong-case" && projectSkills(project).active.some((skill) => skill.name === name);
  if (isPlugin || isAlsoInPlace || /^readme/i.test(name) || (isLoose && !description && isDocumentation(path)))
    return [];
  const isCalled = instructionFiles(project).some((file) => file.markdown.body.includes(`\`/${name}`));
  // If other skills here are laid out correctly, this file is probably meant as documentation.
  const knowsLayout = projectSkills(project).active.some((skill) => isInside(skills, skill.path));
  const isPlainDocument = isLoose && !description && !isCalled && (knowsLayout || isReadByName(project, path));
  // Some kits keep their skills in a group, and add the paths to the instructions for the agent to open.
  const isOpenedByPath =
    reason === "too-deep" && standingFiles(project).some((file) => file.markdown.body.includes(`skills/${group}/`));
  // Moving a file to another folder would break the paths that lead to it, or from it.
  const isSafe = reason === "wrong-case" || (isLoose && !isReadByName(project, path) && markdown.links.length === 0);
  return {
    at: startOf(path),
    ...sharedCause("skill place"),
    severity: isPlainDocument || isOpenedByPath ? "info" : undefined,
    message: `Claude Code never finds the skill ${name}${reason === "wrong-case" && /^skill\.md$/i.test(basename(path)) ? " on Linux" : ""} (${show(path)}), because ${why}.`,
    fix: reason === "too-deep" ? `move its folder to ${show(dirname(moveTo))}.` : `move it to ${show(moveTo)}.`,
    repairs: isSafe && host.realPath(path) === path ? [{ file: path, moveTo }] : undefined,
  };
}

const SKILL = "---\ndescription: Use to deploy.\n---\nRun the release script.\n";

export const skillNotFound = defineCheck({
  code: "skill-not-found",
  severity: "error",
  what: "A skill is not at .claude/skills/NAME/SKILL.md.",
  why: "Claude Code does not find a loose skills/NAME.md, a lower-case skill.md or a second folder level. The model is never told of the skill, and its slash command does not exist.",
  fix: "Move it to .claude/skills/NAME/SKILL.md.",
  find: (project) => projectSkills(project).dropped.flatMap((dropped) => claimFor(project, dropped)),
  fires: {
    "a loose file": { ".claude/skills/deploy.md": SKILL },
    "lower case": { ".claude/skills/deploy/skill.md": SKILL },
    "named after its folder": { ".claude/skills/deploy/deploy.md": SKILL },
    "in a group": { ".claude/skills/ops/deploy/SKILL.md": SKILL },
    "in a group that the instructions point to, as info": {
      ".claude/skills/ops/deploy/SKILL.md": SKILL,
      "CLAUDE.md": "To deploy, read `.claude/skills/ops/deploy/SKILL.md`.",
    },
  },
  quiet: {
    "in its place": { ".claude/skills/deploy/SKILL.md": SKILL, ".claude/skills/deploy/notes.md": "Notes" },
    shelved: { ".claude/skills/archived/deploy/SKILL.md": SKILL, ".claude/skills/_optional/ops/ship/SKILL.md": SKILL },
    "an index": { ".claude/skills/README.md": "Our skills" },
    "a template": { "templates/app/.claude/skills/deploy.md": SKILL },
  },
});
