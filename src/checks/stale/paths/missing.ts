import type { Removal } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import type { Hedge } from "../hedges.ts";
import { projectRemovals } from "../removals.ts";
import { parentOf, type Tree, treeOf } from "../tree.ts";
import { isBorrowed, reliedOn } from "./evidence.ts";
import { type Located, locatedIn } from "./locate.ts";
import { hasExtension } from "./mentions.ts";
import { lookalikeOf, successorOf } from "./successor.ts";
import { absentPaths, hedgesOf, likeliest, suspectPaths } from "./suspects.ts";

/** A path that an instruction relies on, and that is not there. */
export interface MissingPath {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal?: Removal;
  /** Where it is now, or most likely is. */
  readonly now?: string;
}

const MAKES_NEXT =
  /\b(?:creat\w+|genera\w*|crea(?:r|d[oa]s?)?|writes?|saves?|output|escrib(?:e|ir)|guardar?)\b[^\n.`]*`?$/i;
/** These excuse a path that was deleted, but not one that has moved. */
const EXCUSES_DELETED: readonly Hedge[] = ["optional", "example", "created"];

/** Paths that some instruction has the agent make or fill, so that they come and go by design. */
function madeByAgent(absent: readonly Located[]): ReadonlySet<string> {
  const isMade = ({ kind, file, start }: Located): boolean =>
    kind === "made" || (kind !== "run" && MAKES_NEXT.test(file.markdown.text.slice(Math.max(0, start - 60), start)));
  return new Set(absent.filter(isMade).flatMap(({ readings }) => readings));
}

function byHistory(tree: Tree, mention: Located, path: string, removal: Removal, isMade: boolean): MissingPath[] {
  const now = successorOf(tree, path, removal);
  const hedges = hedgesOf(mention);
  const hasMoved = now !== undefined && removal.movedTo !== undefined;
  if (!hasMoved && (isMade || EXCUSES_DELETED.some((hedge) => hedges.has(hedge)))) return [];
  if (mention.tails.length > 0 && mention.kind !== "link") {
    // It reads as a path inside a package, unless the text never speaks of the folder that it has moved into.
    const into = now?.slice(0, -mention.written.replace(/\/$/, "").length);
    if (!hasMoved || !mention.tails.includes(now) || !/\/./.test(mention.written)) return [];
    if (!into || mention.file.markdown.text.includes(into)) return [];
  }
  return [{ mention, path, removal, now }];
}

export const missingPaths: (project: Project) => readonly MissingPath[] = memoize((project: Project) => {
  const tree = treeOf(project);
  const absent = absentPaths(project);
  const made = madeByAgent(absent);
  const madeIn = memoize((file: InstructionFile) =>
    madeByAgent(locatedIn(project, file).filter(({ exists }) => !exists)),
  );
  const filled = new Set(absent.filter(({ cut }) => cut === "stand-in").flatMap(({ readings }) => readings));
  const removals = projectRemovals(project);
  const borrowed = memoize((file: InstructionFile) => isBorrowed(project, file, (path) => removals.has(path)));

  const missing = suspectPaths(project).flatMap((mention): MissingPath[] => {
    const isMade = mention.readings.some((path) => made.has(path));
    const removed = mention.readings.find((path) => removals.has(path));
    const removal = removals.get(removed ?? "");
    if (removed && removal) {
      if (!hasExtension(removed) && borrowed(mention.file)) return [];
      const isWorkFolder = filled.has(removed) && (removal.repeated || mention.file.kind === "command");
      const comesAndGoes =
        madeIn(mention.file).has(removed) || isWorkFolder || (isMade && (removal.repeated || removed.endsWith(".md")));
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
