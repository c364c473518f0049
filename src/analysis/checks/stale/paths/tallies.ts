import { memoize } from "../../../../host/lazy.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import { filesInUse, supportingPages } from "../files-in-use.ts";
import { isTooLargeToSearch, treeOf } from "../tree.ts";
import { type Located, locatedIn } from "./locate.ts";
import { hasExtension } from "./mentions.ts";

interface Tally {
  found: number;
  absent: number;
}

const isFound = ({ exists, tails }: Located): boolean => exists || tails.length > 0;
/** Deep enough that finding it is no accident. */
const isTelling = (mention: Located): boolean =>
  (/[^.]\/./.test(mention.written) || (mention.exists && mention.cut === "wildcard")) &&
  mention.kind !== "made" &&
  !mention.isVague &&
  (isFound(mention) || mention.anchored !== undefined || hasExtension(mention.written));

/** How many of a page's paths exist: in all, and in each list, table or diagram. */
const talliesOf = memoize((mentions: readonly Located[]) => {
  const whole: Tally = { found: 0, absent: 0 };
  const inGroup = memoize((_: object): Tally => ({ found: 0, absent: 0 }));
  for (const mention of mentions.filter(isTelling)) {
    for (const tally of [whole, inGroup(groupOf(mention.block))]) tally[isFound(mention) ? "found" : "absent"]++;
  }
  return { whole, inGroup };
});

/** How many of the paths in the same list, table or diagram exist. */
export const siblingsOf = (project: Project, { file, block }: Located): Tally =>
  talliesOf(locatedIn(project, file)).inGroup(groupOf(block));

/** Most of its paths exist. Skills and subagents need more, since they are often copied from other projects. */
export function isAboutProject(project: Project, file: InstructionFile): boolean {
  const { found, absent } = talliesOf(locatedIn(project, file)).whole;
  return found >= (file.kind === "instructions" ? absent : Math.max(2, 2 * absent));
}

/** How many different paths of the project a page names. The agents' own folders say nothing, since a kit brings those. */
export function ownPathsOf(project: Project, file: InstructionFile): Tally {
  const isInKit = ({ readings }: Located): boolean =>
    readings.some((path) => /(?:^|\/)\.\w/.test(path) && treeOf(project).has(path));
  const paths = locatedIn(project, file).filter((mention) => isTelling(mention) && !isInKit(mention));
  const count = (some: readonly Located[]): number => new Set(some.map(({ written }) => written)).size;
  const found = count(paths.filter(isFound));
  return { found, absent: count(paths) - found };
}

/** So many of its paths exist that the page was written about this very project. */
export function describesProject(project: Project, file: InstructionFile): boolean {
  const { found, absent } = ownPathsOf(project, file);
  return found >= Math.max(4, 3 * absent);
}

/** The pages whose paths and names are checked: the instructions, and the other pages of skills written for this project. */
export const pagesAboutProject = memoize((project: Project): readonly InstructionFile[] => {
  const supporting = isTooLargeToSearch(project) ? [] : supportingPages(project);
  const own = supporting.filter(({ skill }) => isAboutProject(project, skill));
  return [...filesInUse(project), ...own.map(({ page }) => page)];
});
