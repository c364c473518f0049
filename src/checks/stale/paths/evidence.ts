import { memoize } from "../../../host/lazy.ts";
import { groupOf } from "../../../markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import type { Hedge } from "../hedges.ts";
import { parentOf, treeOf } from "../tree.ts";
import { leavesProject } from "../written-commands.ts";
import { type Located, locatedIn } from "./locate.ts";
import { hasExtension } from "./mentions.ts";

const POINTS_TO =
  /(?:\bsee|\bread|\bconsult|refer to|\bver|\bvéase|\bleer?|\bconsultar?|\bref(?:erence)?|\bpointer|\bdetails)(?: also)?[:*\s]*`?$/i;

/** A tool's own folder, whose files its users write as they go. */
const TOOLS_FOLDER = /^\.(?!\.?\/|(?:claude|agents|cursor|github|husky)\/)/;

const AMONG_SCRIPTS = /^(?:\.\/)?(?:scripts|\.claude)\//;

const isSpeltOut = (written: string): boolean =>
  written.split("/").filter(Boolean).length >= 3 && !written.includes("[");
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

function isFollowed({ written, anchored }: Located, hedges: ReadonlySet<Hedge>): boolean {
  const isFilePath = !written.startsWith("/") && (hasExtension(written) || anchored !== undefined);
  return (
    isFilePath &&
    !hedges.has("example") &&
    !hedges.has("optional") &&
    !hedges.has("conditional") &&
    !hedges.has("negated")
  );
}

/** Whether a path that history knows nothing of is meant to exist. Most are not, so it takes a positive sign. */
export function reliedOn(
  project: Project,
  mention: Located,
  hedges: ReadonlySet<Hedge>,
  hasLookalike: boolean,
): boolean {
  const { kind, file, anchored, tails, written, block, start } = mention;
  if (kind === "link") return isFollowed(mention, hedges);
  if (file.markdown.text.endsWith("](mdc:", start)) {
    // Cursor puts the name of the workspace's folder first where several are open.
    const isPrefixed = [...written.matchAll(/\//g)].some(({ index }) =>
      treeOf(project).isFile(written.slice(index + 1)),
    );
    return !isPrefixed && tails.length === 0 && isFollowed(mention, hedges);
  }
  if (tails.length > 0 || written.startsWith("/") || (kind !== "run" && TOOLS_FOLDER.test(written))) return false;
  if (leavesProject(treeOf(project), mention.after)) return false;
  if (kind === "run") {
    const isExcused = (["example", "optional", "conditional", "created"] as const).some((hedge) => hedges.has(hedge));
    if (isExcused) return false;
    if (anchored === undefined)
      return (
        file.kind === "instructions" &&
        hedges.size === 0 &&
        mention.after.length === 0 &&
        isSpeltOut(written) &&
        isAboutProject(project, file)
      );
    return hasLookalike || isAboutProject(project, file) || (hedges.size === 0 && AMONG_SCRIPTS.test(written));
  }
  const namesFileOrFolder = hasExtension(written) || written.endsWith("/");
  if (kind === "operand" || !namesFileOrFolder || [...hedges].some((hedge) => hedge !== "unread")) return false;

  const { found, absent } = talliesOf(locatedIn(project, file)).inGroup(groupOf(block));
  const hasParent = anchored !== undefined && treeOf(project).isFolder(parentOf(anchored));
  // A diagram also shows what is planned, or empty and so unknown to git. Only a faithful one is held to each entry.
  if (kind === "drawn") {
    const isFaithful = found >= 8 && found >= (hasExtension(written) ? 2 : 5) * absent;
    return hasParent && file.kind === "instructions" && isFaithful && !written.includes("/.");
  }
  const isOddOneOut = hasExtension(written) ? found >= absent : found >= 2 * absent && isAboutProject(project, file);
  if (hasParent && found >= 2 && isOddOneOut) return true;
  if (hedges.size > 0) return false;
  if (hasLookalike && hasExtension(written) && isSpeltOut(written)) return true;
  const isPointer = POINTS_TO.test(file.markdown.text.slice(Math.max(0, start - 24), start));
  const isStanding = file.kind === "instructions" || file.kind === "rule";
  if (isPointer && isStanding && hasParent && written.endsWith(".md")) return true;
  if (!isAboutProject(project, file)) return false;
  if (anchored === undefined) return isPointer && isSpeltOut(written);
  // A folder alone may be where new code is meant to go.
  const isDefinite = hasParent && hasExtension(written) && (isSpeltOut(written) || file.kind === "instructions");
  return hasLookalike || isPointer || isDefinite;
}
