import { EXTENSION_FOLDERS } from "../../../../knowledge/agents/all.ts";
import type { Project } from "../../project.ts";
import { isAmongSamples, isGeneric, isInstalledSkill, isPrompt, isShelved } from "../files-in-use.ts";
import type { Hedge } from "../hedges.ts";
import { standingOf } from "../standing.ts";
import { parentOf, treeOf } from "../tree.ts";
import { leavesProject } from "../written-commands.ts";
import type { Content } from "./before-removal.ts";
import type { Located } from "./locate.ts";
import { hasExtension, isPage } from "./mentions.ts";
import { hedgesOf } from "./suspects.ts";
import { isAboutProject, siblingsOf } from "./tallies.ts";

/** What git knows of a path that it shows deleted or moved. */
export interface Past {
  /** What the page had just before the removal: this very line, the path in other words, or neither. */
  readonly pageHad: "line" | "path" | "nothing";
  readonly movedTo?: string;
  readonly content: Content;
  /** Git shows it, or something in it, removed more than once. */
  readonly repeated: boolean;
}

/** All that is known of one absent path. */
export interface Absence {
  readonly mention: Located;
  readonly past?: Past;
  /** A file that exists and was probably meant. */
  readonly now?: string;
  /** Some instruction has the agent create it. */
  readonly isMade: boolean;
  /** Some instruction has the agent fill this folder, or the one that holds it, as with `specs/<slug>.md`. */
  readonly isFilled: boolean;
}

const POINTS_TO =
  /(?:\bsee|\bread|\bconsult|refer to|\bver|\bvéase|\bleer?|\bconsultar?|\bref(?:erence)?|\bpointer|\bdetails)(?: also)?[:*\s]*`?$/i;
const LOCATES = /\b(?:lives?|is|are|defined|located|implemented|está|viven?) (?:in|at|en) [*`]*$/i;
/** A tool's own folder, whose files its users write as they go. */
const TOOLS_FOLDER = /^\.(?!\.?\/|(?:claude|agents|cursor|github|husky)\/)[^/]*\//;
const SKILLS_OWN_PAGE = /^(?:\.\/)?references?\/[^/]+\.md$/;
const PHASE = /\b(?:phase|fase|milestone|sprint) \d/i;
const WORKING_PAGE =
  /(?:^|[/_.-])(?:report|results?|summary|log|plan|todo|tasks|progress|status|handoff)(?:[_.-][^/]*)?\.md$/i;

/** A path that ends a tracked one is written from inside a package, unless it moved into a folder that the text never names. */
function readsFromPackage({ mention: { tails, kind, written, file }, past, now }: Absence): boolean {
  if (tails.length === 0 || kind === "link") return false;
  if (past?.pageHad !== "line") return true;
  // Of `/sync` beside `/api` and `/cli`, the neighbours have shown which folder was meant.
  if (now === undefined || !tails.includes(now)) return !written.startsWith("/");
  if (kind === "run" && !written.includes("/")) return false;
  const into = now.slice(0, -written.replace(/\/$/, "").length);
  return !/\/./.test(written) || into === "" || file.markdown.text.includes(into);
}

/** The facts about an absent path that `evidence.ts` gives points to. */
export function factsOf(project: Project, absence: Absence) {
  const { mention, past, now } = absence;
  const { kind, file, block, start, written, anchored } = mention;
  const tree = treeOf(project);
  const before = block.text.slice(Math.max(0, start - block.start - 24), start - block.start);
  const isFile = hasExtension(written);
  const isCursorLink = file.markdown.text.endsWith("](mdc:", start);
  // Cursor puts the name of the workspace's folder first where several are open.
  const hasWorkspaceFirst =
    isCursorLink && [...written.matchAll(/\//g)].some(({ index }) => tree.isFile(written.slice(index + 1)));
  const { found, absent } = siblingsOf(project, mention);
  return {
    ...absence,
    kind,
    // The path as it is written.
    isFile,
    isPage: isPage(written),
    isBareName: !written.includes("/"),
    isDeep: written.split("/").filter(Boolean).length >= 3,
    isInToolsFolder: TOOLS_FOLDER.test(written),
    isInExtensionFolder: EXTENSION_FOLDERS.some((name) => written.replace(/^\.\//, "").startsWith(`${name}/`)),
    isSkillsOwnPage: file.kind === "skill" && SKILLS_OWN_PAGE.test(written),
    isWorkingPage: WORKING_PAGE.test(written),
    hasStockName: /\/(?:script|file|module|feature|test\.(?:spec|test))\.\w+$/.test(written),
    isSlashCommand: /^\/[\w-]+$/.test(written) && /slash.?commands?/i.test(block.text),
    /** A framework's `[id]`, two words around a slash, or a place in another checkout. */
    mayBeNoPath:
      written.includes("[") ||
      (!isFile && !written.endsWith("/") && kind !== "run") ||
      leavesProject(tree, mention.after),
    // How the text uses it.
    isLink: kind === "link" || (isCursorLink && !hasWorkspaceFirst),
    isPointedTo: POINTS_TO.test(before),
    isSaidToHold: LOCATES.test(before),
    /** As in an inventory, and unlike in a sentence: it opens its list item or cell, or follows a label. */
    opensEntry: (block.item !== undefined || block.kind === "row") && /(?:^|[|:])[\s*`[]*$/.test(before),
    isInSample: kind === "prose" && block.kind === "code",
    /** The path follows the layout of the repository that the skill came from, and an update would undo any edit. */
    leavesInstalledSkill:
      (written.startsWith("../") || (now !== undefined && !past)) && isInstalledSkill(project, file),
    isUnderPhase: PHASE.test(block.heading?.text ?? ""),
    followsClone:
      (isPrompt(file) || isAmongSamples(file)) &&
      /\b(?:git|repo) clone /.test(file.markdown.text.slice(block.heading?.start ?? block.start, start)),
    isCalled: (hedge: Hedge): boolean => hedgesOf(mention).get(hedge) === "close",
    // The page.
    standing: standingOf(project, file),
    inInstructions: file.kind === "instructions",
    inPrompt: isPrompt(file),
    inSkill: file.kind === "skill",
    inSupportingPage: file.kind === "skill" && !file.foundAs.endsWith("/SKILL.md"),
    inNotesOnSamples: isAmongSamples(file),
    inGenericPage: isGeneric(file),
    isAboutProject: isAboutProject(project, file),
    // The repository.
    hasFirstFolder: anchored !== undefined,
    hasParent:
      anchored === undefined
        ? kind === "run" && isFile && /^\.\/[^/]+$/.test(written)
        : tree.isFolder(parentOf(anchored)),
    hasLookalike: now !== undefined,
    hasMoved: now !== undefined && past?.movedTo !== undefined && !isShelved(past.movedTo),
    readsFromPackage: readsFromPackage(absence),
    /** At least two other paths of its list, table or diagram exist, and `times` as many as are absent. */
    siblingsExist: (times: number): boolean => found >= Math.max(2, times * absent),
  };
}

export type PathFacts = ReturnType<typeof factsOf>;
