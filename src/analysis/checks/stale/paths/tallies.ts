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

function tallyOf(mentions: readonly Located[]): Tally {
  const count = (some: readonly Located[]): number => new Set(some.map(({ written }) => written)).size;
  const found = count(mentions.filter(isFound));
  return { found, absent: count(mentions) - found };
}

/** The mentions in each list, table or diagram of a page. */
const listsOf = memoize((mentions: readonly Located[]) => {
  const entries = memoize((_: object): Located[] => []);
  for (const mention of mentions) entries(groupOf(mention.block)).push(mention);
  return { entries, tally: memoize((group: object) => tallyOf(entries(group).filter(isTelling))) };
});

/** The paths in the same list, table or diagram. */
export const entriesBeside = (project: Project, { file, block }: Located): readonly Located[] =>
  listsOf(locatedIn(project, file)).entries(groupOf(block));

/** How many of those exist. */
export const siblingsOf = (project: Project, { file, block }: Located): Tally =>
  listsOf(locatedIn(project, file)).tally(groupOf(block));

const talliesOfPages = memoize((project: Project) => {
  const isInKit = ({ readings }: Located): boolean =>
    readings.some((path) => /(?:^|\/)\.\w/.test(path) && treeOf(project).has(path));
  return memoize((file: InstructionFile) =>
    tallyOf(locatedIn(project, file).filter((mention) => isTelling(mention) && !isInKit(mention))),
  );
});

/** How many of a page's paths exist. Those in the agents' own folders say nothing, since a kit brings them along. */
export const ownPathsOf = (project: Project, file: InstructionFile): Tally => talliesOfPages(project)(file);

/** Most of its paths exist. Skills and subagents need more, since they are often copied from other projects. */
export function isAboutProject(project: Project, file: InstructionFile): boolean {
  const { found, absent } = ownPathsOf(project, file);
  return found >= (file.kind === "instructions" ? absent : Math.max(2, 2 * absent));
}

/** So many of its paths exist that the page was written about this very project. */
export function describesProject(project: Project, file: InstructionFile): boolean {
  const { found, absent } = ownPathsOf(project, file);
  return found >= Math.max(4, 3 * absent);
}

/** So few of its paths exist that the page was probably written about some other project. */
export function isAboutOthers(project: Project, file: InstructionFile): boolean {
  const { found, absent } = ownPathsOf(project, file);
  return absent >= Math.max(5, 3 * found);
}

/** The pages whose paths and names are checked: the instructions, and the other pages of skills written for this project. */
export const pagesAboutProject = memoize((project: Project): readonly InstructionFile[] => {
  const supporting = isTooLargeToSearch(project) ? [] : supportingPages(project);
  const own = supporting.filter(({ skill }) => isAboutProject(project, skill));
  return [...filesInUse(project), ...own.map(({ page }) => page)];
});
