import type { Hedge } from "../hedges.ts";
import { cappedUnlessProven, pointsOf, pointsOfHedges, type Sign, severityOf } from "../score.ts";
import type { PathFacts } from "./facts.ts";
import { hedgesOf } from "./suspects.ts";

type Signs = readonly Sign<PathFacts>[];

/** A line that was written while its path existed needs no other evidence, and no other evidence adds up to more. */
const WAS_TRUE = 14;

/** The one missing entry of a list, in a page that is about this project. */
const isOddOneOut = (path: PathFacts): boolean => path.opensEntry && path.isAboutProject && path.siblingsExist(2);
/** Nothing but its own words speaks for it. */
const standsAlone = (path: PathFacts): boolean => !path.isLink && !path.hasLookalike;

/** Signs that the text relies on the path. */
const RELIED_ON: Signs = [
  // What git knows.
  [10, ({ past }) => past?.pageHad === "path"],
  [6, ({ past }) => past?.pageHad === "nothing"],
  [3, (path) => path.past && path.isFile && (path.hasMoved || (path.hasFirstFolder && path.isDeep))],
  // How the path is used.
  [10, (path) => path.isLink && (path.isFile || path.hasFirstFolder || path.hasLookalike)],
  [5, (path) => path.kind === "run"],
  [5, (path) => path.isPointedTo && (path.isPage || !path.isFile)],
  [3, (path) => path.opensEntry && (path.isFile || path.hasLookalike || isOddOneOut(path))],
  [11, (path) => path.isSkillsOwnPage && (path.opensEntry || path.isPointedTo)],
  // What exists around it.
  [6, (path) => path.hasLookalike && !path.past],
  [6, (path) => path.mention.fromAbove],
  [3, (path) => path.hasParent],
  [2, (path) => path.isAboutProject],
  [2, (path) => (path.opensEntry || path.kind === "drawn") && path.siblingsExist(1)],
  [3, (path) => path.isCode && path.isDeep && path.hasParent && path.describesProject && path.kind === "span"],
  [1, (path) => path.isDeep && path.hasFirstFolder],
  [1, (path) => path.isFile],
  [1, (path) => !path.inPrompt],
];

/** Signs against a path that git never knew. */
const NEVER_MEANT: Signs = [
  // A pattern, an address on a site, a kind of file, or what the agent is told to create.
  [-30, ({ mention }) => mention.cut || mention.written.startsWith("/")],
  [-30, (path) => !path.isLink && (path.mayBeNoPath || path.isBareName || path.hasStockName)],
  [-30, (path) => (path.isMade || path.isFilled) && !path.mention.fromAbove],
  // These pages may themselves be samples, or copies of some site's documentation.
  [-30, (path) => path.inNotesOnSamples || (path.inSupportingPage && !(path.isLink && path.hasLookalike))],
  // A command's operand is often its output, and a tool's folder is filled by its users.
  [
    -10,
    (path) =>
      (path.kind === "operand" && !(path.hasLookalike && path.isCode)) ||
      (path.isInToolsFolder && !path.isLink && path.kind !== "run"),
  ],
  // A folder may be where new code is meant to go.
  [-4, (path) => !path.isFile && standsAlone(path) && !path.isPointedTo && !isOddOneOut(path)],
  // A diagram of pages, or one outside the main instructions, often shows a convention or a plan.
  [-3, (path) => path.kind === "drawn" && (!path.inInstructions || path.isPage)],
  // The diagram for a phase of work shows what is to be built.
  [-30, (path) => path.kind === "drawn" && path.isUnderPhase],
  // A skill lists the files of any project.
  [-3, (path) => standsAlone(path) && path.kind !== "run" && path.inSkill && !path.describesProject],
  // Few of the page's other paths exist, so it may be about another project.
  [
    -3,
    (path) =>
      standsAlone(path) && !path.isAboutProject && !path.isSkillsOwnPage && (path.inPrompt || !path.isPointedTo),
  ],
];

const wasSource = ({ content }: PathFacts): boolean => content === "source";

/** The instructions have the agent make it, so it comes and goes by design. */
function isAgentsWork(path: PathFacts): boolean {
  if (!wasSource(path)) return path.isMade || (!path.isFile && (path.isFilled || path.isCalled("created")));
  // New code goes beside the old, so a pattern's folder is stale once that has gone.
  if (path.mention.cut) return false;
  return path.isCalled("created") ? path.isMade || !path.isFile : path.isMade && path.past?.wasRepeated() === true;
}

/** Data, reports and plans are made again, wherever the last one went. */
function mayComeBack(path: PathFacts): boolean {
  // What a tool wrote in its folder was put away elsewhere, and the tool writes the next one in the same place.
  if (path.isInToolsFolder && path.hasMoved && !path.now?.startsWith(".") && !path.inInstructions) return true;
  if (wasSource(path)) return false;
  if (path.isMade || path.isFilled) return path.isFile || !(path.keptItsName && path.past?.movedWhole);
  if (path.hasMoved) return false;
  if (!path.isPage) return (!path.isFile && path.content === "data") || path.isInToolsFolder || !path.inInstructions;
  return path.past?.wasRepeated() || path.isCalled("written") || (path.inPrompt && path.isWorkingPage);
}

/** An example shows a form, which it still does when the file has gone. */
const onlyIllustrates = (path: PathFacts): boolean =>
  path.isCalled("example")
    ? !wasSource(path) || path.isInSample || path.isInQuotation || (path.inPrompt && path.kind !== "run")
    : path.isInSample && (path.isPage || (path.inPrompt && hedgesOf(path.mention).has("example")));

/** Signs against a path that git shows deleted or moved. */
const NO_LOSS: Signs = [
  [-14, (path) => !path.hasMoved && isAgentsWork(path)],
  [-6, (path) => path.kind !== "link" && mayComeBack(path)],
  [-6, (path) => path.kind !== "link" && onlyIllustrates(path)],
  // An example of a name shows how files are named.
  [-10, (path) => path.isCalled("example") && (path.isBareName || path.isAboutNaming) && !path.isLink],
  // A line that came later may mean any project's `libs/` or `lint.json`.
  [
    -5,
    (path) =>
      path.past?.pageHad === "nothing" &&
      (!path.isFile || (path.isBareName && !path.isPage && !path.hasMoved)) &&
      !path.isLink &&
      (!path.hasParent || (path.inPrompt && !isOddOneOut(path))),
  ],
  // A skill's `Unit/` or `notes/a.md` may only happen to end like something that was deleted.
  [
    -6,
    (path) => path.inSkill && !path.hasFirstFolder && !path.isLink && !path.hasMoved && (!path.isFile || path.isPage),
  ],
];

/** A diagram with several files to fill in, such as `[name].tool.ts`, shows how to lay out some project. */
const MODEL_LAYOUT = /(?:\[[a-z-]+\][-.][\w-]+\.\w[^[]*){2}/;

/** Signs that the text means some other place. */
const MEANT_ELSEWHERE: Signs = [
  [-30, (path) => path.readsFromPackage || path.isSlashCommand || path.isAddress],
  // In a prompt, a code block shows sample input or output.
  [-6, (path) => path.inPrompt && (path.isInSample || (path.kind === "operand" && path.past?.isGuessed))],
  [
    -6,
    (path) => path.kind === "prose" && path.isBareName && (path.hasCommonName || (path.isPage && !path.inInstructions)),
  ],
  [-6, (path) => path.inGenericPage && !path.describesProject && !path.isLink && !path.isSkillsOwnPage],
  [-6, (path) => path.kind === "drawn" && (path.inGenericPage || MODEL_LAYOUT.test(path.mention.block.text))],
];

/** In a borrowed page, the team can mend only a folder that it forgot to copy, or a link to its own pages. */
const isUsersToMend = (path: PathFacts): boolean =>
  path.lacksOwnFolder || (path.isLink && path.hasParent && !path.inPrompt);

/** Signs that the page speaks of the project that it came from. They may cost a git process, so they are asked last. */
const NOT_OURS: Signs = [
  [-30, (path) => !path.past && !isUsersToMend(path) && path.origin() === "borrowed"],
  [
    -6,
    ({ past, isFile, origin }) =>
      past && (past.isGuessed || !isFile || past.pageHad !== "line") && origin() === "borrowed",
  ],
  // Many a page is called `tasks.md`.
  [-6, (path) => path.isBareName && path.isPage && path.past?.isGuessed && path.origin() === "unknown"],
];

/** A link leads somewhere whether the sentence has the agent write there or calls the target old. */
const HEDGES_OF_LINKS: readonly Hedge[] = ["example", "optional", "conditional", "negated"];

/** The text can only mean this repository's file: it links to it, the file is found close by, or git shows that it did. */
function isProven(path: PathFacts): boolean {
  if (path.isLink || path.isSkillsOwnPage || path.mention.fromAbove !== undefined) return true;
  if (!path.past) return path.hasLookalike && path.hasParent && path.kind !== "run";
  return path.past.pageHad === "line" || (path.hasLookalike && path.hasFirstFolder);
}

export function pointsOfPath(path: PathFacts): number {
  const wasTrue = path.past?.pageHad === "line";
  const hedges = [...hedgesOf(path.mention)].filter(([hedge, distance]) => {
    if (path.isLink)
      return !wasTrue && HEDGES_OF_LINKS.includes(hedge) && (distance === "close" || hedge === "example");
    // "If it exists" excuses a file that is gone, not one that is somewhere else.
    return !(hedge === "optional" && wasTrue && path.hasMoved);
  });
  const reliance = Math.min(pointsOf(RELIED_ON, path), path.isLink ? Infinity : WAS_TRUE);
  const doubt = pointsOf(path.past ? NO_LOSS : NEVER_MEANT, path) + pointsOf(MEANT_ELSEWHERE, path);
  const points = (wasTrue ? WAS_TRUE : reliance) + doubt + pointsOfHedges(hedges, wasTrue);
  if (severityOf(points) === undefined) return points;
  const left = points + pointsOf(NOT_OURS, path);
  return isProven(path) ? left : cappedUnlessProven(left, { inOwnPage: path.origin() === "own", isProven: false });
}
