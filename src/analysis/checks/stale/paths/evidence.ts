import { memoize } from "../../../../host/lazy.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import type { Hedge } from "../hedges.ts";
import { parentOf, type Tree, treeOf } from "../tree.ts";
import { leavesProject } from "../written-commands.ts";
import { type Located, locatedIn } from "./locate.ts";
import { hasExtension, isPage } from "./mentions.ts";

const POINTS_TO =
  /(?:\bsee|\bread|\bconsult|refer to|\bver|\bvéase|\bleer?|\bconsultar?|\bref(?:erence)?|\bpointer|\bdetails)(?: also)?[:*\s]*`?$/i;

/** A tool's own folder, whose files its users write as they go. */
const TOOLS_FOLDER = /^\.(?!\.?\/|(?:claude|agents|cursor|github|husky)\/)/;

const SKILLS_OWN_PAGE = /^(?:\.\/)?references?\/[^/]+\.md$/;

/** How well the text shows that a path is meant to exist. A weak sign is wrong too often for a warning. */
export type Sign = "strong" | "weak";

const isSpeltOut = (written: string): boolean => written.split("/").filter(Boolean).length >= 3;
const isFound = ({ exists, tails }: Located): boolean => exists || tails.length > 0;
/** Deep enough that finding it is no accident. */
const isTelling = (mention: Located): boolean =>
  (/[^.]\/./.test(mention.written) || (mention.exists && mention.cut === "wildcard")) &&
  mention.kind !== "made" &&
  (isFound(mention) || mention.anchored !== undefined || hasExtension(mention.written));

interface Tally {
  found: number;
  absent: number;
}

const talliesOf = memoize((mentions: readonly Located[]) => {
  const whole: Tally = { found: 0, absent: 0 };
  const inGroup = memoize((_: object): Tally => ({ found: 0, absent: 0 }));
  for (const mention of mentions.filter(isTelling)) {
    for (const tally of [whole, inGroup(groupOf(mention.block))]) tally[isFound(mention) ? "found" : "absent"]++;
  }
  return { whole, inGroup };
});

/** Skills and subagents are often copied from elsewhere, or describe the projects that they work on. */
function isAboutProject(project: Project, file: InstructionFile): boolean {
  const { found, absent } = talliesOf(locatedIn(project, file)).whole;
  return file.kind === "instructions" ? found >= absent : found >= 2 && found >= 2 * absent;
}

/** It is called for one task, so the pages that it names are often that task's own. */
export const isPrompt = ({ kind }: InstructionFile): boolean =>
  kind === "skill" || kind === "command" || kind === "subagent";

const hasAny = (hedges: ReadonlySet<Hedge>, ...some: Hedge[]): boolean => some.some((hedge) => hedges.has(hedge));
const textBefore = ({ block, start }: Located): string =>
  block.text.slice(Math.max(0, start - block.start - 24), start - block.start);

/** As in an inventory, and unlike in a sentence: the path opens its list item or cell, or follows a label. */
const opensEntry = (mention: Located): boolean =>
  (mention.block.item !== undefined || mention.block.kind === "row") && /(?:^|[|:])[\s*`[]*$/.test(textBefore(mention));

/** A prompt also lists the pages that an earlier step writes, and a skill the files of any project. */
function isInventoried(mention: Located): boolean {
  const { file, written } = mention;
  const isSource = hasExtension(written) && !isPage(written);
  return opensEntry(mention) && (!isPrompt(file) || (isSource && file.kind !== "skill"));
}

function isFollowed({ written, anchored }: Located, hedges: ReadonlySet<Hedge>): boolean {
  const isFilePath = !written.startsWith("/") && (hasExtension(written) || anchored !== undefined);
  return isFilePath && !hasAny(hedges, "example", "optional", "conditional", "negated");
}

/** Cursor puts the name of the workspace's folder first where several are open. */
const hasWorkspaceFirst = (tree: Tree, { written }: Located): boolean =>
  [...written.matchAll(/\//g)].some(({ index }) => tree.isFile(written.slice(index + 1)));

function signOfScript(
  project: Project,
  { file, anchored, after, written }: Located,
  hedges: ReadonlySet<Hedge>,
  hasLookalike: boolean,
): Sign | undefined {
  if (hasAny(hedges, "example", "optional", "conditional", "created")) return undefined;
  if (anchored === undefined) {
    const isPlain = file.kind === "instructions" && hedges.size === 0 && after.length === 0 && isSpeltOut(written);
    return isPlain && isAboutProject(project, file) ? "strong" : undefined;
  }
  if (hasLookalike || isAboutProject(project, file)) return "strong";
  if (hedges.size > 0) return undefined;
  if (/^(?:\.\/)?\.claude\//.test(written)) return "strong";
  // The project that a borrowed skill is about has a `scripts/` too.
  return /^(?:\.\/)?scripts\//.test(written) ? "weak" : undefined;
}

/** The sign that comes from the other paths of its list, table or diagram. */
function signOfSiblings(project: Project, mention: Located): Sign | undefined {
  const { kind, file, written, block } = mention;
  const { found, absent } = talliesOf(locatedIn(project, file)).inGroup(groupOf(block));
  const isFile = hasExtension(written);
  if (kind === "drawn") {
    const isFaithful = found >= 8 && found >= (isFile ? 2 : 5) * absent;
    // A diagram also shows a convention, what is planned, and folders that are empty and so unknown to git.
    return isFaithful && file.kind === "instructions" && !written.includes("/.") ? "weak" : undefined;
  }
  const isOddOneOut = isFile ? found >= absent : found >= 2 * absent && isAboutProject(project, file);
  if (found < 2 || !isOddOneOut) return undefined;
  return isInventoried(mention) ? "strong" : "weak";
}

/** The sign that comes from how the path itself is written and introduced. */
function signOfWording(
  project: Project,
  mention: Located,
  hasParent: boolean,
  hasLookalike: boolean,
): Sign | undefined {
  const { file, anchored, written } = mention;
  if (hasLookalike && hasExtension(written) && isSpeltOut(written)) return "strong";
  const isPointer = POINTS_TO.test(textBefore(mention));
  if (isPointer && isPage(written) && hasParent && (file.kind === "instructions" || file.kind === "rule"))
    return "strong";
  if (!isAboutProject(project, file)) return undefined;
  if (hasLookalike) return "strong";
  if (isPointer && (anchored !== undefined || isSpeltOut(written))) {
    // Data may be what an earlier run left, and a skill's page what another project has.
    return file.kind !== "skill" && (isPage(written) || !hasExtension(written)) ? "strong" : "weak";
  }
  // A folder alone may be where new code is meant to go.
  const isDefinite = hasParent && hasExtension(written) && (isSpeltOut(written) || file.kind === "instructions");
  if (!isDefinite) return undefined;
  return isInventoried(mention) ? "strong" : "weak";
}

/** Most paths that are not there are not meant to be, so without history's word it takes a positive sign. */
export function signOfReliance(
  project: Project,
  mention: Located,
  hedges: ReadonlySet<Hedge>,
  hasLookalike: boolean,
): Sign | undefined {
  const { kind, file, anchored, tails, written, start } = mention;
  const tree = treeOf(project);
  if (kind === "link") return isFollowed(mention, hedges) ? "strong" : undefined;
  if (tails.length > 0) return undefined;
  if (file.markdown.text.endsWith("](mdc:", start)) {
    return isFollowed(mention, hedges) && !hasWorkspaceFirst(tree, mention) ? "strong" : undefined;
  }
  // `[id]` names a route in some frameworks, and is a stand-in anywhere else.
  if (written.includes("[")) return undefined;
  if (written.startsWith("/") || leavesProject(tree, mention.after)) return undefined;
  if (kind === "run") return signOfScript(project, mention, hedges, hasLookalike);
  const namesFileOrFolder = hasExtension(written) || written.endsWith("/");
  if (kind === "operand" || !namesFileOrFolder || TOOLS_FOLDER.test(written)) return undefined;
  if ([...hedges].some((hedge) => hedge !== "unread")) return undefined;

  if (file.kind === "skill" && SKILLS_OWN_PAGE.test(written)) {
    return opensEntry(mention) || POINTS_TO.test(textBefore(mention)) ? "strong" : undefined;
  }
  const hasParent = anchored !== undefined && tree.isFolder(parentOf(anchored));
  const bySiblings = hasParent ? signOfSiblings(project, mention) : undefined;
  if (bySiblings === "strong" || kind === "drawn" || hedges.size > 0) return bySiblings;
  return signOfWording(project, mention, hasParent, hasLookalike) ?? bySiblings;
}
