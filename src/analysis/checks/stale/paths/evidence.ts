import { memoize } from "../../../../host/lazy.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { Project } from "../../project.ts";
import { isAmongSamples, isGeneric, isPrompt, isShelved } from "../files-in-use.ts";
import type { Hedge } from "../hedges.ts";
import { pointsOf, pointsOfHedges, type Sign } from "../score.ts";
import { parentOf, treeOf } from "../tree.ts";
import { leavesProject } from "../written-commands.ts";
import type { Content } from "./before-removal.ts";
import { type Located, locatedIn } from "./locate.ts";
import { hasExtension, isPage } from "./mentions.ts";
import { hedgesOf } from "./suspects.ts";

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

interface Tally {
  found: number;
  absent: number;
}

type Case = Absence & Located & { project: Project; isFile: boolean; isAboutProject: boolean; siblings: Tally };

const POINTS_TO =
  /(?:\bsee|\bread|\bconsult|refer to|\bver|\bvéase|\bleer?|\bconsultar?|\bref(?:erence)?|\bpointer|\bdetails)(?: also)?[:*\s]*`?$/i;
const LOCATES = /\b(?:lives?|is|are|defined|located|implemented|está|viven?) (?:in|at|en) [*`]*$/i;
/** A tool's own folder, whose files its users write as they go. */
const TOOLS_FOLDER = /^\.(?!\.?\/|(?:claude|agents|cursor|github|husky)\/)[^/]*\//;
const SKILLS_OWN_PAGE = /^(?:\.\/)?references?\/[^/]+\.md$/;
const WORKING_PAGE =
  /(?:^|[/_.-])(?:report|results?|summary|log|plan|todo|tasks|progress|status|handoff)(?:[_.-][^/]*)?\.md$/i;
/** A link leads somewhere whether the sentence has the agent write there or calls the target old. */
const HEDGES_OF_LINKS: readonly Hedge[] = ["example", "optional", "conditional", "negated"];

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

const textBefore = ({ block, start }: Case): string =>
  block.text.slice(Math.max(0, start - block.start - 24), start - block.start);
const isClose = ({ mention }: Case, hedge: Hedge): boolean => hedgesOf(mention).get(hedge) === "close";
const isPointedTo = (path: Case): boolean => POINTS_TO.test(textBefore(path));
const isLink = ({ kind, file, start }: Case): boolean =>
  kind === "link" || file.markdown.text.endsWith("](mdc:", start);
const hasMoved = ({ past, now }: Case): boolean =>
  now !== undefined && past?.movedTo !== undefined && !isShelved(past.movedTo);

/** As in an inventory, and unlike in a sentence: the path opens its list item or cell, or follows a label. */
const opensEntry = (path: Case): boolean =>
  (path.block.item !== undefined || path.block.kind === "row") && /(?:^|[|:])[\s*`[]*$/.test(textBefore(path));

const isOddOneOut = ({ siblings, isAboutProject }: Case): boolean =>
  isAboutProject && siblings.found >= Math.max(2, 2 * siblings.absent);

const hasParent = ({ project, anchored, written, kind, isFile }: Case): boolean =>
  anchored === undefined
    ? kind === "run" && isFile && /^\.\/[^/]+$/.test(written)
    : treeOf(project).isFolder(parentOf(anchored));

/** Cursor puts the name of the workspace's folder first where several are open. */
const hasWorkspaceFirst = ({ project, written, kind }: Case): boolean =>
  kind !== "link" && [...written.matchAll(/\//g)].some(({ index }) => treeOf(project).isFile(written.slice(index + 1)));

/** A path that ends a tracked one is written from inside a package, unless it moved into a folder that the text never names. */
function readsFromPackage({ tails, kind, written, file, past, now }: Case): boolean {
  if (tails.length === 0 || kind === "link") return false;
  if (past?.pageHad !== "line") return true;
  // Of `/sync` beside `/api` and `/cli`, the neighbours have shown which folder was meant.
  if (now === undefined || !tails.includes(now)) return !written.startsWith("/");
  if (kind === "run" && !written.includes("/")) return false;
  const into = now.slice(0, -written.replace(/\/$/, "").length);
  return !/\/./.test(written) || into === "" || file.markdown.text.includes(into);
}

/** Signs that the text relies on the path. They are needed unless git shows that the line was true once. */
const RELIANCE: readonly Sign<Case>[] = [
  // What git knows.
  [10, ({ past }) => past?.pageHad === "path"],
  [6, ({ past }) => past?.pageHad === "nothing"],
  [3, (path) => path.isFile && hasMoved(path)],
  // How the path is used.
  [
    10,
    (path) =>
      isLink(path) &&
      (path.isFile || path.anchored !== undefined || path.now !== undefined) &&
      !hasWorkspaceFirst(path),
  ],
  [5, ({ kind }) => kind === "run"],
  [3, ({ kind, written }) => kind === "run" && /^(?:\.\/)?\.claude\//.test(written)],
  [5, (path) => isPointedTo(path) && (isPage(path.written) || !path.isFile)],
  [2, (path) => path.isFile && !isPrompt(path.file) && LOCATES.test(textBefore(path))],
  [3, (path) => opensEntry(path) && (path.isFile || path.now !== undefined || isOddOneOut(path))],
  [
    11,
    (path) =>
      path.file.kind === "skill" && SKILLS_OWN_PAGE.test(path.written) && (opensEntry(path) || isPointedTo(path)),
  ],
  // What exists around it.
  [6, ({ now, past }) => now !== undefined && !past],
  [6, ({ fromAbove }) => fromAbove !== undefined],
  [3, hasParent],
  [1, ({ written }) => written.split("/").filter(Boolean).length >= 3],
  [1, ({ isFile }) => isFile],
  [2, ({ isAboutProject }) => isAboutProject],
  [1, ({ file }) => !isPrompt(file)],
  [
    2,
    (path) => (opensEntry(path) || path.kind === "drawn") && path.siblings.found >= Math.max(2, path.siblings.absent),
  ],
  [1, ({ kind, isFile, siblings }) => kind === "drawn" && isFile && siblings.found >= Math.max(8, 3 * siblings.absent)],
];

/** Signs against a path that git never knew. */
const NEVER_MEANT: readonly Sign<Case>[] = [
  // No path of this repository: a pattern, an address on a site, a framework's `[id]`, a place in another checkout.
  [-30, ({ cut, written }) => cut || written.startsWith("/")],
  [-30, (path) => !isLink(path) && (path.written.includes("[") || leavesProject(treeOf(path.project), path.after))],
  [-30, (path) => !isLink(path) && !path.isFile && !path.written.endsWith("/") && path.kind !== "run"],
  [-30, ({ isMade, isFilled, fromAbove }) => (isMade || isFilled) && fromAbove === undefined],
  [-30, ({ file }) => isAmongSamples(file)],
  [-30, (path) => !path.written.includes("/") && !isLink(path)],
  [-10, (path) => path.kind === "operand" || (TOOLS_FOLDER.test(path.written) && !isLink(path) && path.kind !== "run")],
  // A supporting page's links that fit nothing here are those of the site that it was copied from.
  [-10, ({ file, now }) => file.kind === "skill" && !file.path.endsWith("/SKILL.md") && now === undefined],
  // A folder may be where new code is meant to go.
  [
    -4,
    (path) =>
      !path.isFile &&
      path.now === undefined &&
      !isLink(path) &&
      !isPointedTo(path) &&
      !(opensEntry(path) && isOddOneOut(path)),
  ],
  // A diagram also shows conventions and plans.
  [-3, ({ kind, file }) => kind === "drawn" && file.kind !== "instructions"],
  // A skill lists the files of any project, and a prompt the pages that an earlier step writes.
  [
    -3,
    (path) =>
      path.now === undefined &&
      !isLink(path) &&
      path.kind !== "run" &&
      (path.file.kind === "skill" || (isPrompt(path.file) && opensEntry(path) && isPage(path.written))),
  ],
  // Few of the page's other paths exist, so it may be about another project.
  [
    -3,
    (path) =>
      !path.isAboutProject &&
      !isLink(path) &&
      path.now === undefined &&
      (isPrompt(path.file) || !isPointedTo(path)) &&
      !SKILLS_OWN_PAGE.test(path.written),
  ],
];

/** Signs that the agent or a program makes the path again, or that the text never meant the one that git knew. */
const MAY_RETURN: readonly Sign<Case & { past: Past }>[] = [
  [
    -14,
    (path) => !hasMoved(path) && path.isFilled && !path.isFile && (path.past.repeated || path.file.kind === "command"),
  ],
  [
    -14,
    (path) =>
      !hasMoved(path) &&
      path.isMade &&
      (path.past.repeated || path.past.content !== "source" || isClose(path, "created")),
  ],
  [-14, (path) => !hasMoved(path) && !path.isFile && isClose(path, "created")],
  [-14, (path) => !hasMoved(path) && path.cut === "stand-in" && path.past.content !== "source"],
  [-6, (path) => path.kind !== "link" && comesBack(path)],
  // An example shows a form, which it still does when the file has gone.
  [
    -6,
    (path) =>
      path.kind !== "link" &&
      isClose(path, "example") &&
      (path.past.content !== "source" || (isPrompt(path.file) && path.kind !== "run")),
  ],
  // A later line may mean any project's `libs/`.
  [-5, ({ past, isFile, kind }) => past.pageHad === "nothing" && !isFile && kind !== "link"],
  // A skill's `Unit/` or `notes/a.md` may only happen to end like something that was deleted.
  [
    -6,
    (path) =>
      path.file.kind === "skill" &&
      path.anchored === undefined &&
      path.kind !== "link" &&
      !hasMoved(path) &&
      (!path.isFile || isPage(path.written)),
  ],
  // Most of the diagram never fitted this project, so it is a model layout.
  [-6, ({ kind, file, siblings }) => kind === "drawn" && file.kind === "skill" && siblings.found < siblings.absent],
];

/** Data, reports and plans are made again, wherever the last one went. */
function comesBack(path: Case & { past: Past }): boolean {
  const { past, file, written, mention } = path;
  if (past.content === "source") return false;
  if (path.isMade || path.isFilled) return true;
  if (hasMoved(path)) return false;
  if (!isPage(written)) return past.content === "data" || file.kind !== "instructions";
  return (
    past.repeated || hedgesOf(mention).get("written") === "close" || (isPrompt(file) && WORKING_PAGE.test(written))
  );
}

const NOT_THIS_PROJECTS: readonly Sign<Case>[] = [
  [-30, readsFromPackage],
  [-6, (path) => isGeneric(path.file) && !isLink(path) && !SKILLS_OWN_PAGE.test(path.written)],
];

/** A line that was written while its path existed needs no other evidence. */
const WAS_TRUE = 14;

export function pointsOfAbsence(project: Project, absence: Absence): number {
  const { mention, past } = absence;
  const { whole, inGroup } = talliesOf(locatedIn(project, mention.file));
  const path: Case = {
    ...mention,
    ...absence,
    project,
    isFile: hasExtension(mention.written),
    // Skills and subagents are often copied from elsewhere, or describe the projects that they work on.
    isAboutProject:
      whole.found >= (mention.file.kind === "instructions" ? whole.absent : Math.max(2, 2 * whole.absent)),
    siblings: inGroup(groupOf(mention.block)),
  };
  const wasTrue = past?.pageHad === "line";
  const hedges = [...hedgesOf(mention)].filter(([hedge, distance]) => {
    // "If it exists" excuses a file that is gone, not one that is somewhere else.
    if (hedge === "optional" && wasTrue && hasMoved(path)) return false;
    return (
      !isLink(path) || (HEDGES_OF_LINKS.includes(hedge) && !wasTrue && (distance === "close" || hedge === "example"))
    );
  });
  return (
    (wasTrue ? WAS_TRUE : Math.min(isLink(path) ? Infinity : WAS_TRUE, pointsOf(RELIANCE, path))) +
    (past ? pointsOf(MAY_RETURN, { ...path, past }) : pointsOf(NEVER_MEANT, path)) +
    pointsOf(NOT_THIS_PROJECTS, path) +
    pointsOfHedges(hedges, wasTrue)
  );
}
