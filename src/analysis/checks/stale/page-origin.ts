import { isShallow } from "../../../host/git-facts.ts";
import { memoize } from "../../../host/lazy.ts";
import { relative } from "../../../host/paths.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { isInstalledSkill, isMainPage, supportingPages } from "./files-in-use.ts";
import { describesProject, ownPathsOf } from "./paths/tallies.ts";
import { additions } from "./when-written.ts";

/**
 * Whose page it is. `own`: it describes this project, so the team would mend it. `borrowed`: it came with a kit or a
 * generator, whose next update would undo any edit. `unknown`: nothing shows which.
 */
export type PageOrigin = "own" | "borrowed" | "unknown";

/** A commit that adds or changes this many pages installs or updates a kit. */
const PAGES_IN_A_KIT = 10;

/** Git shows the page changed only together with many others. A skill's other pages count among those. */
function cameWithKit(project: Project, file: InstructionFile): boolean {
  // The first commit of a shallow clone seems to add every page.
  if (!project.repository || isShallow(project.host, project.repository)) return false;
  const { skill, attached } = skillsOf(project)(file);
  const commits = pagesChangedWith(project)(relative(project.root, skill.path));
  const isLarge = (pages: number): boolean => pages + (commits.length === 1 ? attached : 0) >= PAGES_IN_A_KIT;
  return commits.length > 0 && commits.every(isLarge);
}

/** For each page of a skill: its SKILL.md, and how many other pages that has. */
const skillsOf = memoize((project: Project) => {
  const skillOf = memoize((skill: InstructionFile) => ({ skill, attached: 0 }));
  const owners = new Map(supportingPages(project).map(({ page, skill }) => [page, skillOf(skill)]));
  for (const owner of owners.values()) owner.attached++;
  return (page: InstructionFile) => owners.get(page) ?? skillOf(page);
});

/** For each commit that changed a page, how many pages it changed. */
const pagesChangedWith = memoize((project: Project) => {
  const sizes = new Map<string, number>();
  for (const { commit } of additions(project)) sizes.set(commit, (sizes.get(commit) ?? 0) + 1);
  const sizesOf = memoize((_page: string): number[] => []);
  for (const { commit, file } of additions(project)) sizesOf(file).push(sizes.get(commit) ?? 0);
  return sizesOf;
});

const origins = memoize((project: Project) =>
  memoize((file: InstructionFile): PageOrigin => {
    if (isInstalledSkill(project, file)) return "borrowed";
    const isRootPage = isMainPage(project, file) && file.kind === "instructions";
    if (isRootPage || describesProject(project, file)) return "own";
    if (ownPathsOf(project, file).found < 4 && cameWithKit(project, file)) return "borrowed";
    return isMainPage(project, file) ? "own" : "unknown";
  }),
);

/** It may ask git for the history of the instructions, so call it only once there is something to report. */
export const originOf = (project: Project, file: InstructionFile): PageOrigin => origins(project)(file);
