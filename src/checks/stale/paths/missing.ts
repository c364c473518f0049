import { ignoredAmong } from "../../../host/git-facts.ts";
import { type Removal, removalsOf } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { type InstructionFile, instructionFiles } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import { type Hedge, hedgesAt } from "../hedges.ts";
import { parentOf, type Tree, treeOf } from "../tree.ts";
import { reliedOn } from "./evidence.ts";
import { type Located, locatedIn } from "./locate.ts";
import { lookalikeOf, successorOf } from "./successor.ts";

/** A path that an instruction relies on, and that is not there. */
export interface MissingPath {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal?: Removal;
  /** Where it is now, or most likely is. */
  readonly now?: string;
}

/** Tools make these, and a `.gitignore` that says so may be in a folder that the text does not name. */
const GENERATED =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|te?mp|logs?|vendor|\.?venv|\.git|\.next|\.cache|__pycache__|worktrees|agent-memory|\.env[\w.]*|[\w-]+\.local\.\w+)(?:\/|$)/;
const MAKES_NEXT = /\b(?:creat|generat|genera|crea|writ|sav|output|escrib|guard)[a-z]*[^\n.`]*`?$/i;
/** Git refs, and routes of a site. */
const NO_FILE = /^(?:origin|upstream|refs)\/|^\/[^.]*[^./]$|^\/[^/.]*\/$/;
/** History shows that these once existed, so "create" and "save to" are no excuse for a path that has moved. */
const ALWAYS_EXCUSE: readonly Hedge[] = ["gone", "elsewhere", "negated"];
const EXCUSES_DELETED: readonly Hedge[] = ["optional", "example", "created"];

const hedgesOf = memoize(({ file, block, start }: Located) => hedgesAt(file.markdown, block, start));

const likeliest = ({ anchored, readings }: Located): string => anchored ?? readings[0] ?? "";

/** The link or submodule on the way to `path`. Git lists it as a file, and refuses questions about what lies past it. */
function boundaryOf(tree: Tree, path: string): string | undefined {
  if (path === "") return undefined;
  return tree.isFile(path) ? path : boundaryOf(tree, parentOf(path));
}

/** Paths that some instruction has the agent make or fill, so that they come and go by design. */
function madeByAgent(absent: readonly Located[]): ReadonlySet<string> {
  const isMade = ({ kind, file, start }: Located): boolean =>
    kind === "made" || (kind !== "run" && MAKES_NEXT.test(file.markdown.text.slice(Math.max(0, start - 60), start)));
  return new Set(absent.filter(isMade).flatMap(({ readings }) => readings));
}

function withoutIgnored(project: Project, mentions: readonly Located[]): Located[] {
  const { repository } = project;
  const spellings = (mention: Located): string[] => {
    const path = likeliest(mention);
    return boundaryOf(treeOf(project), path) ? [] : [path, `${path}/`, `${path}/x`];
  };
  const ignored = repository && ignoredAmong(repository, [...new Set(mentions.flatMap(spellings))]);
  return mentions.filter((mention) => !spellings(mention).some((path) => ignored?.has(path)));
}

function byHistory(tree: Tree, mention: Located, path: string, removal: Removal, isMade: boolean): MissingPath[] {
  const now = successorOf(tree, path, removal);
  const hedges = hedgesOf(mention);
  const hasMoved = now !== undefined && removal.movedTo !== undefined;
  if (!hasMoved && (isMade || EXCUSES_DELETED.some((hedge) => hedges.has(hedge)))) return [];
  if (mention.tails.length > 0) {
    // It reads as a path inside a package, unless the text never speaks of the folder that it has moved into.
    const into = now?.slice(0, -mention.written.replace(/\/$/, "").length);
    if (!hasMoved || !mention.tails.includes(now) || !mention.written.includes("/")) return [];
    if (!into || mention.file.markdown.text.includes(into)) return [];
  }
  return [{ mention, path, removal, now }];
}

const isAboutRoot = ({ file, kind }: Located): boolean =>
  kind === "run" || kind === "link" || file.kind === "instructions";

export const missingPaths: (project: Project) => readonly MissingPath[] = memoize((project: Project) => {
  const tree = treeOf(project);
  const absent = instructionFiles(project)
    .flatMap((file) => locatedIn(project, file))
    .filter(({ exists, readings }) => !exists && readings.length > 0);
  const made = madeByAgent(absent);
  const madeIn = memoize((file: InstructionFile) =>
    madeByAgent(locatedIn(project, file).filter(({ exists }) => !exists)),
  );
  const filled = new Set(absent.filter(({ cut }) => cut === "stand-in").flatMap(({ readings }) => readings));
  const isOutOfSight = (path: string): boolean => {
    const boundary = boundaryOf(tree, path);
    return (
      boundary !== undefined && !(project.host.linkTarget(join(project.root, boundary)) && tree.has(`${boundary}/.`))
    );
  };
  const suspects = absent.filter(
    (mention) =>
      mention.kind !== "made" &&
      mention.cut !== "stand-in" &&
      !NO_FILE.test(mention.written) &&
      (mention.tails.length === 0 || (mention.tails.length < 3 && isAboutRoot(mention))) &&
      !GENERATED.test(mention.written) &&
      // A bare name is a kind of file, as often as it is a file.
      (mention.written.includes("/") ||
        mention.kind === "link" ||
        (mention.tails.length === 0 && mention.file.kind === "instructions")) &&
      !mention.readings.some(isOutOfSight) &&
      !ALWAYS_EXCUSE.some((hedge) => mention.kind !== "link" && hedgesOf(mention).has(hedge)),
  );
  const kept = withoutIgnored(project, suspects);
  const asked = kept.flatMap(({ readings }) => readings);
  const removals = project.repository ? removalsOf(project.repository, asked) : new Map<string, Removal>();

  const missing = kept.flatMap((mention): MissingPath[] => {
    const isMade = mention.readings.some((path) => made.has(path));
    const removed = mention.readings.find((path) => removals.has(path));
    const removal = removals.get(removed ?? "");
    if (removed && removal) {
      const comesAndGoes = madeIn(mention.file).has(removed) || (removal.repeated && (isMade || filled.has(removed)));
      return byHistory(tree, mention, removed, removal, comesAndGoes);
    }
    if (isMade || mention.cut || mention.readings.some((path) => filled.has(path))) return [];
    const path = likeliest(mention);
    const now = lookalikeOf(tree, mention);
    const isRelied = reliedOn(project, mention, hedgesOf(mention), now !== undefined);
    return isRelied ? [{ mention, path, now }] : [];
  });
  // What a diagram draws inside a missing folder is part of the same mistake.
  const keyOf = ({ mention }: MissingPath, path: string): string =>
    `${mention.file.path} ${mention.block.start} ${path}`;
  const drawn = new Set(missing.map((one) => keyOf(one, one.path)));
  return missing.filter((one) => one.mention.kind !== "drawn" || !drawn.has(keyOf(one, parentOf(one.path))));
});
