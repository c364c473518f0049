import type { Removal } from "../../../../host/history.ts";
import { TEST_FILE } from "../../../../knowledge/content/definitions.ts";
import type { Span } from "../../../../syntax/markdown/blocks.ts";
import { introOf, isProse } from "../../../../syntax/markdown/sentences.ts";
import type { Project } from "../../project.ts";
import { isAmongSamples, isGeneric, isPrompt, isShelved } from "../files-in-use.ts";
import type { Hedge } from "../hedges.ts";
import { originOf } from "../page-origin.ts";
import { leavesProject, nameOf, parentOf, treeOf } from "../tree.ts";
import type { Located } from "./locate.ts";
import { hasExtension, isCode, isPage } from "./mentions.ts";
import { inLikeFolder } from "./successor.ts";
import { hedgesOf } from "./suspects.ts";
import { describesProject, entriesBeside, isAboutOthers, isAboutProject, siblingsOf } from "./tallies.ts";

/** What git knows of a path that it shows deleted or moved. */
export interface Past extends Removal {
  /** What the page had just before the removal: this very line, the path in other words, or neither. */
  readonly pageHad: "line" | "path" | "nothing";
  /** Its path only ends like the written one. */
  readonly isGuessed: boolean;
}

/** All that is known of one absent path. */
export interface Absence {
  readonly mention: Located;
  readonly past?: Past;
  /** A file that exists and was probably meant. */
  readonly now?: string;
  /** Another path of its list, table or diagram was removed, or has a likely successor. */
  readonly isBesideOutdated: boolean;
  /** Some instruction has the agent create it. */
  readonly isMade: boolean;
  /** Some instruction has the agent fill this folder, or the one that holds it, as with `specs/<slug>.md`. */
  readonly isFilled: boolean;
}

const POINTS_TO =
  /(?:\bsee|\bread|\bconsult|refer to|\bver|\bvéase|\bleer?|\bconsultar?|\bref(?:erence)?|\bpointer|\bdetails)(?: also)?[:*\s]*`?$/i;
/** A tool's own folder, whose files its users write as they go. */
const TOOLS_FOLDER = /^\.(?!\.?\/|(?:claude|agents|cursor|github|husky|circleci|devcontainer|storybook)\/)[^/]*\//;
const BELOW_SOURCE = /(?:^|\/)(?:src|lib|internal|pkg|cmd|apps?|packages|crates|components|tests?)\//i;
const SKILLS_OWN_PAGE = /^(?:\.\/)?references?\/[^/]+\.md$/;
const DATA = /\.(?:db|sqlite3?|log|jsonl|csv|parquet|png|jpe?g|gif|pdf|gitkeep|keep|gitignore)$/;
const PHASE = /\b(?:phase|fase|milestone|sprint) \d/i;
/** Pages that one task leaves for the next, and folders that come with their first record. */
const FOR_WORK =
  /(?:^|[/_.-])(?:report|results?|summary|log|plan|todo|tasks|progress|status|handoff)(?:[_.-][^/]*)?\.md$|\/(?:adr|plans|reports)\/$/i;
const STOCK_NAME = /\/(?:script|file|module|(?:test_)?feature|test\.(?:spec|test))\.\w+$|generated_*\//;
/** A diagram with several files to fill in, such as `[name].tool.ts`, shows how to lay out some project. */
const MODEL_LAYOUT = /(?:\[[a-z-]+\][-.][\w-]+\.\w[^[]*){2}/;

const SITE_PAGE = /^title:/m;
/** It only passes on what its neighbours hold. */
const BARREL = /(?:^|\/)(?:index\.[jt]s|__init__\.py)$/;
/** GitHub takes these from the organisation where a repository has none. */
const INHERITED = /^(?:SECURITY|CODE_OF_CONDUCT|SUPPORT|GOVERNANCE)\.md$/;

/** Between two comments such as `<!-- BEGIN NAME -->` and `<!-- END NAME -->`, a tool keeps its own text. */
function isInToolsBlock({ file: { markdown }, start }: Located): boolean {
  const textOf = (comment?: Span): string => (comment ? markdown.text.slice(comment.start, comment.end) : "");
  const next = markdown.comments.findIndex((comment) => comment.start > start);
  return (
    /\b(?:begin|start)\b/i.test(textOf(markdown.comments[next - 1])) && /\bend\b/i.test(textOf(markdown.comments[next]))
  );
}

/** Whether the same sentence or entry also names the file or folder that the path became, and so tells of the change. */
function namesSuccessor(project: Project, { mention, past, now }: Absence): boolean {
  if (!past || now === undefined || !isProse(mention.block)) return false;
  const isSuccessor = (path: string): boolean =>
    (path === now && now === past.movedTo) ||
    (path === parentOf(now) && nameOf(mention.written).startsWith(`${nameOf(path)}.`));
  return entriesBeside(project, mention).some(
    ({ kind, block, start, readings, tails }) =>
      kind !== "made" && block === mention.block && start > mention.start && [...readings, ...tails].some(isSuccessor),
  );
}

/** A path that ends a tracked one is written from inside a package, unless it moved into a folder that the text never names. */
function readsFromPackage({ mention: { tails, kind, written, file }, past, now }: Absence): boolean {
  if (tails.length === 0 || kind === "link") return false;
  if (past?.pageHad !== "line") return true;
  // Of `/sync` beside `/api` and `/cli`, the neighbours have shown which folder was meant.
  if (now === undefined || !tails.includes(now)) return !written.startsWith("/");
  if ((kind === "run" || kind === "operand") && !written.includes("/")) return false;
  const into = now.slice(0, -written.replace(/\/$/, "").length);
  return !/\/./.test(written) || into === "" || file.markdown.text.includes(into);
}

/** The facts about an absent path that `evidence.ts` judges by. */
export function factsOf(project: Project, absence: Absence) {
  const { mention, past, now } = absence;
  const { kind, file, block, start, written, anchored } = mention;
  const tree = treeOf(project);
  const before = block.text.slice(Math.max(0, start - block.start - 24), start - block.start);
  const isFile = hasExtension(written) || (past?.files.length === 1 && `/${past.files[0]}`.endsWith(`/${written}`));
  const isCursorLink = file.markdown.text.endsWith("](mdc:", start);
  // Cursor puts the name of the workspace's folder first where several are open.
  const hasWorkspaceFirst =
    isCursorLink && [...written.matchAll(/\//g)].some(({ index }) => tree.isFile(written.slice(index + 1)));
  const { found, absent } = siblingsOf(project, mention);
  const hedges = hedgesOf(mention);
  const isPointedTo = POINTS_TO.test(before);
  const opensEntry =
    kind === "operand" && block.kind === "code"
      ? /(?:^|\n)$/.test(before)
      : (block.item !== undefined || block.kind === "row") && /(?:^|[|:])[\s*`[]*$/.test(before);
  const isSkillsOwnPage = file.kind === "skill" && SKILLS_OWN_PAGE.test(written);
  // A folder with only a README was kept for what a program puts there.
  const held = past?.files.filter((path) => !DATA.test(path) && (isFile || !/\/README(?:\.txt)?$/.test(path))) ?? [];
  const isDeep = written.split("/").filter(Boolean).length >= 3;
  return {
    ...absence,
    kind,
    // The path as it is written.
    isFile,
    isPage: isPage(written),
    isCode: isCode(written),
    isBareName: !written.includes("/"),
    /** An ending such as `.test.ts`, a tool's folder, or a way out of the page's folder. */
    startsWithDot: /^\.(?!\/)/.test(written),
    isOnePart: !/\/./.test(written),
    isBelowSource: BELOW_SOURCE.test(anchored ?? ""),
    isInToolsFolder: TOOLS_FOLDER.test(written),
    isSkillsOwnPage,
    /** Such as `ARCHITECTURE.md`. Only a project's own pages are named so. */
    isTitledPage: /^[A-Z][A-Z_-]+\.md$/.test(written),
    isForWork: FOR_WORK.test(written),
    isTest: TEST_FILE.test(written),
    isBarrel: BARREL.test(written),
    mayBeInherited: INHERITED.test(written),
    isPatternOrAddress:
      mention.cut !== undefined ||
      (written.startsWith("/") &&
        !mention.fromAbove &&
        !(isPage(written) && now) &&
        !(isCode(written) && isDeep && anchored)) ||
      // A site's generator reads the links of its pages as addresses.
      (kind === "link" && !isFile && SITE_PAGE.test(file.markdown.text.slice(0, file.markdown.bodyStart))),
    /** As in "the site at `/docs/`", or in a list of routes. */
    isAddress:
      written.startsWith("/") &&
      (/\b(?:site|page|served|mounted|hosted|routes?) (?:at|on|under) `?$/i.test(before) ||
        /\b(?:routes|endpoints|urls)\W*$/i.test(introOf(block)?.text ?? "")),
    isSlashCommand: /^\/[\w-]+$/.test(written) && /slash.?command/i.test(`${block.heading?.text} ${block.text}`),
    isBranch: mention.cut !== undefined && !/\/./.test(written) && /\bbranch/i.test(block.text),
    /** A framework's `[id]`, a stand-in, two words around a slash, or a place in another checkout. */
    mayBeNoPath:
      written.includes("[") ||
      STOCK_NAME.test(written) ||
      (!isFile && !written.endsWith("/") && kind !== "run") ||
      leavesProject(tree, mention.after),
    // How the text uses it.
    isLink: kind === "link" || (isCursorLink && !hasWorkspaceFirst),
    isRun: kind === "run",
    isPointedTo,
    /** As in an inventory, and unlike in a sentence: it opens its list item or cell, or follows a label. */
    opensEntry,
    /** The text is about the path itself, and does not merely mention it in a sentence. */
    isListed: opensEntry || isPointedTo || kind === "drawn" || kind === "run",
    isOddOneOut: found >= Math.max(2, 2 * absent),
    /** How many paths of its list, table or diagram exist. */
    realNeighbours: found,
    isInSample: kind === "prose" && block.kind === "code",
    isUnderStyle: /style\b.*\bnaming/i.test(block.heading?.text ?? ""),
    isSaidGenerated: /^\S*` (?:is|are) (?:auto-?)?generated/.test(
      block.text.slice(start - block.start, start - block.start + 200),
    ),
    isPlanned: kind === "drawn" && PHASE.test(block.heading?.text ?? ""),
    hedges,
    isHedged: hedges.size > Number(hedges.has("unread")),
    isCalled: (hedge: Hedge): boolean => hedges.get(hedge) === "close",
    namesSuccessor: () => namesSuccessor(project, absence),
    // The page.
    isInToolsBlock: () => isInToolsBlock(mention),
    origin: () => originOf(project, file),
    inInstructions: file.kind === "instructions",
    inPrompt: isPrompt(file),
    inSkill: file.kind === "skill",
    inSupportingPage: file.kind === "skill" && !file.foundAs.endsWith("/SKILL.md"),
    inNotesOnSamples: isAmongSamples(file),
    isAboutProject: isAboutProject(project, file),
    isAboutOthers: isAboutOthers(project, file),
    describesProject: describesProject(project, file),
    isForAnyProject:
      (isGeneric(file) && !describesProject(project, file) && !isSkillsOwnPage) ||
      (kind === "drawn" && MODEL_LAYOUT.test(block.text)),
    // The repository.
    /** The page had this very line while the path existed. */
    wasTrue: past?.pageHad === "line",
    wasSource: !held.every(isPage),
    /** It held only what a program or its user leaves behind. */
    wasData: held.length === 0,
    /** A link into a folder beside the page, such as a skill's `references/`, that is missing altogether. */
    lacksOwnFolder:
      file.kind === "skill" && /^(?:\.\/)?\w[^/]*\//.test(written) && anchored === undefined && now === undefined,
    hasFirstFolder: anchored !== undefined,
    hasParent:
      anchored === undefined
        ? kind === "run" && isFile && /^\.\/[^/]+$/.test(written)
        : tree.isFolder(parentOf(anchored)),
    /** As `core/a.ts` may be short for `packages/core/src/a.ts`, and a diagram may leave out a `src/`. */
    mayBeShortened:
      anchored === undefined
        ? tree.withStemOf(written).some((real) => nameOf(real) === nameOf(written))
        : kind === "drawn" && tree.has(`${parentOf(anchored)}/src/${nameOf(anchored)}`),
    isInLikeFolder: now !== undefined && now === inLikeFolder(tree, mention),
    hasLookalike: now !== undefined,
    hasMoved: now !== undefined && past?.movedTo !== undefined && !isShelved(past.movedTo),
    movedWithItsName: past?.movedWhole && now !== undefined && written.endsWith(`${nameOf(now)}/`) && !isShelved(now),
    readsFromPackage: readsFromPackage(absence),
  };
}

export type PathFacts = ReturnType<typeof factsOf>;
