import type { Hedge } from "../hedges.ts";
import type { PathFacts } from "./facts.ts";

type Test = (path: PathFacts) => unknown;

/** A path needs some `evidence` and no `excuse` to be reported. One doubt makes it a suggestion, and two silence it. */
interface Rules {
  readonly evidence: readonly Test[];
  readonly excuses: readonly Test[];
  readonly doubts: readonly Test[];
}

/** These say that the path is absent, or may be. */
const ABSENCES: readonly Hedge[] = ["gone", "negated", "elsewhere", "optional"];

const mayBeAbsent: Test = ({ hedges }) => [...ABSENCES, "example" as const].some((hedge) => hedges.has(hedge));
const isOwn: Test = (path) => path.origin() === "own";
const isBorrowed: Test = (path) => path.origin() === "borrowed";

/** A link is meant to lead somewhere, even if the sentence has the agent write there or calls the target old. */
const excusesLink: Test = (path) => !path.wasTrue && (["sample", "optional", "negated"] as const).some(path.isCalled);

const REMOVED_LINK: Rules = { evidence: [({ past }) => past], excuses: [excusesLink], doubts: [] };

const UNKNOWN_LINK: Rules = {
  evidence: [(path) => path.isFile || path.hasFirstFolder || path.hasLookalike],
  excuses: [
    (path) => excusesLink(path) || path.isPatternOrAddress || (path.isCalled("example") && !path.hasLookalike),
    // These pages may themselves be samples, or copies of some site's documentation.
    (path) => path.inNotesOnSamples || (path.inSupportingPage && !path.hasLookalike),
    // In a borrowed page, the team can mend only a folder that it forgot to copy, or a link to its own pages.
    (path) => !path.lacksOwnFolder && (path.inPrompt || !path.hasParent) && isBorrowed(path),
  ],
  doubts: [
    (path) => !path.hasLookalike && (path.hedges.has("example") || path.isMade),
    // A prompt may link to code that it makes up, or is about to install.
    (path) => !path.hasLookalike && path.inPrompt && !path.isPage && path.mention.written.startsWith("../"),
    (path) => !path.hasLookalike && path.isInToolsBlock(),
    // A library's documentation, pasted into a rule.
    (path) => !path.hasLookalike && path.isAboutOthers && !path.inSkill && path.origin() === "unknown",
  ],
};

/** A deleted page or folder whose path only ends like the written one. */
const mayBeNamesake: Test = (path) => path.past?.isGuessed && !path.hasMoved && !(path.isFile && path.wasSource);

/** An entry of the instructions' own list or diagram, written while the path existed. */
const isOwnEntry: Test = (path) => path.inInstructions && path.wasTrue && path.isListed && !path.past?.isGuessed;

const isReworded: Test = (path) => path.past?.pageHad === "path" && !path.isListed;
const isRecognisable: Test = (path) => path.isCode || path.isPage || path.hasParent || path.hasMoved;
const mayBeNew: Test = (path) =>
  mayBeAbsent(path) || (!path.isCode && (path.isCalled("written") || path.kind === "operand"));

/** Source files seldom share a name by chance. A skill, though, may be about to install the one that it names. */
function mayBeOthers(path: PathFacts): unknown {
  const isThisProjects =
    (path.isCode && (!path.inSkill || path.hasMoved)) || (path.hasLookalike && path.hasFirstFolder);
  return isThisProjects ? isBorrowed(path) : !isOwn(path);
}

/** Git shows the path deleted or moved. Most doubts are that it comes and goes, or that the text means a namesake. */
const REMOVED: Rules = {
  evidence: [({ past }) => past],
  excuses: [
    (path) => path.readsFromPackage || path.isSlashCommand || path.isAddress || path.isBranch || path.isForAnyProject,
    // "If it exists" excuses a file that is gone, not one that is somewhere else.
    (path) =>
      ABSENCES.some((hedge) => path.isCalled(hedge) && !(hedge === "optional" && path.wasTrue && path.hasMoved)),
    (path) => path.isCalled("example") && (path.isBareName || !path.wasTrue),
    // Under "Style and naming", a whole path that was real is more often a pointer than a sample of a name.
    (path) => path.isCalled("sample") && !(path.inInstructions && path.hasFirstFolder && path.isUnderStyle),
    (path) => !path.hasMoved && !path.wasSource && (path.isMade || (!path.isFile && path.isFilled)),
  ],
  doubts: [
    // The agent or a tool makes it again, wherever the last one went.
    (path) => !path.wasSource && (path.isMade || path.isFilled) && (path.isFile || !path.movedWithItsName),
    (path) => !path.hasMoved && path.isMade && path.isCalled("written") && path.isFile && !path.isCode,
    (path) =>
      !path.hasMoved &&
      path.isCalled("created") &&
      (path.isMade || !path.isFile || (path.isSaidGenerated && !path.isCode)) &&
      !path.mention.cut,
    (path) => !path.hasMoved && !path.isFile && !path.wasSource && (path.wasData || path.inPrompt),
    (path) =>
      path.isInToolsFolder && !path.isCode && (path.inPrompt || (!path.hasMoved && (path.isHedged || !path.isFile))),
    (path) => !path.hasMoved && path.isPage && (path.past?.wasRepeated() || (path.inPrompt && path.isForWork)),
    // An example shows a form, which it still does when the file has gone.
    (path) =>
      path.isCalled("example") &&
      (!path.wasSource || path.isInSample || path.kind === "drawn" || (path.inPrompt && !path.isRun)),
    // Nobody looks for these, or misses them.
    (path) => path.mayBeInherited || (path.kind === "drawn" && path.isBarrel && !path.hasMoved),
    (path) => path.inPrompt && path.isOnePart && !path.isFile && !path.isListed && !path.hasMoved,
    (path) => path.namesSuccessor(),
    (path) => path.inPrompt && (path.isInSample || (path.kind === "operand" && path.past?.isGuessed)),
    // The sentence may tell of the past or of another project, perhaps in a script whose hedges we cannot read.
    (path) => !path.hasMoved && path.hedges.has("gone") && !path.isListed && !path.isCode,
    (path) => !path.hasMoved && path.hedges.has("elsewhere"),
    (path) =>
      !path.hasMoved && path.hedges.has("unread") && (!path.isFile || path.past?.isGuessed) && !isOwnEntry(path),
    // Whoever rewrote the sentence after the removal kept the path, and half of the time they meant to.
    (path) => isReworded(path) && (path.isHedged || !path.hasMoved) && (!path.isCode || path.past?.isGuessed),
    // A line that came later may mean any project's `libs/` or `lint.json`.
    (path) => !path.wasTrue && !(path.hasMoved && path.opensEntry) && mayBeNew(path),
    (path) => path.past?.pageHad === "nothing" && (path.isOnePart || path.past.isGuessed) && !isRecognisable(path),
    (path) => !path.wasTrue && !(path.hasMoved && path.past?.pageHad === "path") && mayBeOthers(path),
    // Many a page is called `tasks.md`, and many a folder `tests/`.
    (path) => mayBeNamesake(path) && ((path.isOnePart && !path.isListed) || path.inSkill || !isOwn(path)),
    (path) => !path.hasMoved && !path.isFile && !(path.inInstructions && path.wasTrue) && isBorrowed(path),
  ],
};

/** The path can only mean this repository's file, whoever wrote the page. */
const isProven: Test = (path) =>
  path.mention.fromAbove ||
  (path.isInLikeFolder && !path.inPrompt) ||
  path.isSkillsOwnPage ||
  (path.hasLookalike && path.hasParent && !path.isRun);

/** A subfolder's notes may be vendored, but those that list its code rightly are not. */
const listsOwnCode: Test = (path) =>
  path.inInstructions && path.isAboutProject && path.isCode && path.hasParent && !path.isRun;

/** The wording presents the path as one that exists. */
function isAsserted(path: PathFacts): boolean {
  // A skill's commands are often samples, and a `./test.sh` may stand for any project's script.
  if (path.isRun) return !path.inSkill && !/^\.\/[a-z]+\.\w+$/.test(path.mention.written);
  if (path.isCode) return path.isListed || (path.kind === "span" && path.describesProject);
  // A prompt may list the settings of its users' projects.
  return (path.opensEntry && (path.isPage || !path.inPrompt)) || (path.isPointedTo && (path.isPage || !path.isFile));
}

/** With so many entries that exist, a diagram or list is a record of the project and no longer a model for one. */
const REAL_ENTRIES = { diagram: 8, list: 3 };

/** An entry of a list or diagram whose other entries show that it is of this project's real files. */
function isAmongRealPaths(path: PathFacts): boolean {
  const isDrawn = path.kind === "drawn";
  if (!(isDrawn ? path.hasFirstFolder : path.opensEntry) || path.isForWork || path.startsWithDot) return false;
  // A folder outside the source may be waiting for its first data or page.
  const isTelling = path.isFile ? path.isCode || (path.isPage && path.hasFirstFolder && !isDrawn) : path.isBelowSource;
  if (!isTelling || path.mayBeShortened) return false;
  if (path.inPrompt) return path.isBesideOutdated && path.hasParent;
  const isLong = path.realNeighbours >= (isDrawn ? REAL_ENTRIES.diagram : REAL_ENTRIES.list);
  return (
    path.isBesideOutdated || (path.hasFirstFolder && (isLong || (!isDrawn && path.isFile && path.describesProject)))
  );
}

/** "See `HOOKS.md`", in the instructions themselves. */
const isMissingGuide: Test = (path) => path.isTitledPage && path.isPointedTo && path.inInstructions && !path.isForWork;

/** Git never knew the path. Very few such paths are mistakes, so its surroundings must speak for it. */
const UNKNOWN: Rules = {
  evidence: [
    (path) => path.mention.fromAbove || path.isInLikeFolder || (path.isSkillsOwnPage && path.isListed),
    isMissingGuide,
    isAmongRealPaths,
    (path) => path.hasFirstFolder && path.isPage && path.inInstructions && isAsserted(path) && !path.isForWork,
    (path) => path.hasLookalike && (path.hasParent || path.isListed),
    (path) => path.isRun && (path.hasParent || (path.hasFirstFolder && path.isAboutProject)),
    (path) => path.hasParent && path.isPointedTo && (path.isPage || !path.isFile),
    (path) => path.hasParent && path.isAboutProject && path.isFile && path.kind !== "operand",
    // A folder may be where new code is meant to go, unless it is the one absent entry of a list.
    (path) => path.hasParent && path.isAboutProject && path.opensEntry && path.isOddOneOut && !path.isForWork,
  ],
  excuses: [
    (path) =>
      path.readsFromPackage ||
      path.isPatternOrAddress ||
      path.mayBeNoPath ||
      (path.isBareName && !isAmongRealPaths(path) && !isMissingGuide(path)),
    (path) => mayBeAbsent(path) || path.isCalled("created") || path.isCalled("written") || path.isCalled("conditional"),
    // It is yet to be made: by the agent, by a tool's users, or in a phase of work.
    (path) => path.isMade || path.isFilled || (path.isInToolsFolder && !path.isRun) || path.isPlanned,
    // In a prompt, a code block shows sample input or output.
    (path) => path.inPrompt && (path.isInSample || path.kind === "operand"),
    (path) => path.inNotesOnSamples || path.inSupportingPage || path.isForAnyProject,
    (path) => !path.lacksOwnFolder && !(path.inInstructions && isAmongRealPaths(path)) && isBorrowed(path),
  ],
  doubts: [
    (path) => path.isHedged && !path.mention.fromAbove,
    // It shows how to run one test, which any name does.
    (path) => path.kind === "operand" && path.isTest,
    (path) => path.isBarrel && path.kind === "drawn",
    (path) => path.isInToolsBlock() && path.isPage && !path.mention.fromAbove,
    // A prompt often shows the layout of the projects that it is used on.
    (path) =>
      path.inPrompt &&
      (path.isAboutOthers || path.kind === "drawn") &&
      !(path.isSkillsOwnPage || path.mention.fromAbove),
    (path) =>
      !isProven(path) &&
      !isAmongRealPaths(path) &&
      !((path.hasLookalike || isAsserted(path)) && (listsOwnCode(path) || isOwn(path))),
  ],
};

/** Undefined for a path that is not worth a word. Tests that ask for a page's origin may start git, so they come last. */
export function severityOfPath(path: PathFacts): "warning" | "info" | undefined {
  const [ifRemoved, ifUnknown] = path.isLink ? [REMOVED_LINK, UNKNOWN_LINK] : [REMOVED, UNKNOWN];
  const { evidence, excuses, doubts } = path.past ? ifRemoved : ifUnknown;
  const applies = (test: Test): unknown => test(path);
  if (!evidence.some(applies) || excuses.some(applies)) return undefined;
  return (["warning", "info"] as const)[doubts.filter(applies).length];
}
