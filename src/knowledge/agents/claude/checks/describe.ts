import type { Caret } from "../../../../analysis/checks/check.ts";
import { instructionFiles } from "../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../analysis/checks/project.ts";
import { isInside, join, relative } from "../../../../host/paths.ts";
import { firstOf, plural } from "../../../../syntax/formats/wording.ts";
import { anchorPattern, patternCovers } from "../permissions/paths.ts";
import { type PermissionRule, permissionRules } from "../permissions/rules.ts";
import { pathScopeOf, ruleMatcher } from "../rules.ts";
import { DOES_NOTHING, faultOf } from "./settings/rule-faults.ts";

const MOST_FILES = 10;
const VERB = { allow: "Allows", ask: "Asks before", deny: "Denies" } as const;

function fileList(files: readonly string[]): string {
  if (files.length === 0) return "no file that git sees.";

  return [`${plural(files.length, "file")}:`, ...firstOf(files, MOST_FILES, (count) => `and ${count} more`)].join(
    "\n  ",
  );
}

function commandsOf(pattern: string): string {
  const prefix = /^([^*]*)[ :]\*$/.exec(pattern)?.[1];
  if (prefix !== undefined) return `"${prefix}", alone or followed by a space and anything else.`;
  return pattern.includes("*") ? `commands that read "${pattern}", where * is any text.` : `exactly "${pattern}".`;
}

function ruleText(project: Project, rule: PermissionRule): string {
  const { tool, pattern, list, off, file } = rule;
  const fault = faultOf(project, rule) ?? (rule.inert?.reason === "unknown-tool" ? undefined : rule.inert);
  if (fault) return `This rule ${DOES_NOTHING[list]}: ${fault.why}.`;
  if (off) return `This rule is not in force: ${off.why}.`;
  if (pattern === undefined) return `${VERB[list]} every call of ${tool}.`;
  if (tool === "Bash") return `${VERB[list]} ${commandsOf(pattern)}`;
  if (tool !== "Read" && tool !== "Edit") return `${VERB[list]} calls of ${tool} for ${pattern}.`;
  const anchored = anchorPattern(project.session, rule, file.scope);
  const covered = project.files().filter((each) => patternCovers(anchored, join(project.root, each)));
  if (anchored.negated) return `Takes out of the rules above it ${fileList(covered)}`;
  return `${VERB[list]} ${tool === "Read" ? "reading" : "editing"} ${fileList(covered)}`;
}

function ruleHover(project: Project, { file, offset }: Caret): string | undefined {
  const rule = permissionRules(project.session).find((each) => {
    const node = project.host.realPath(each.at.file) === file ? each.file.document.nodeAt(each.path) : undefined;
    return node && node.offset <= offset && offset < node.offset + node.length;
  });
  return rule && ruleText(project, rule);
}

function pathsHover(project: Project, { file, line }: Caret): string | undefined {
  const found = instructionFiles(project).find(({ path }) => path === file);
  const patterns = found && pathScopeOf(found.markdown)?.patterns.filter((pattern) => pattern.line === line);
  if (!found || !patterns?.length) return undefined;
  const prefix = isInside(found.base, project.root) ? "" : `${relative(project.root, found.base)}/`;
  const below = project.files().filter((each) => each.startsWith(prefix));
  const describe = ({ written, lines }: (typeof patterns)[number]): string => {
    const matches = ruleMatcher(lines.map((each) => each.replace(/^!/, "")));
    return `${written} ${written.startsWith("!") ? "takes out" : "matches"} ${fileList(below.filter((each) => matches(each.slice(prefix.length))))}`;
  };
  return patterns.map(describe).join("\n");
}

/** What the permission rule or the `paths` pattern under the caret matches, as plain text. */
export const describeAt = (project: Project, caret: Caret): string | undefined =>
  caret.file.endsWith(".json") ? ruleHover(project, caret) : pathsHover(project, caret);
