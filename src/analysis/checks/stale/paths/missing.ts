import { objectsNamed, type Removal, removalsOf } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { Project } from "../../project.ts";
import { beforeRemoval } from "../before-removal.ts";
import { isShelved } from "../files-in-use.ts";
import { parentOf, treeOf } from "../tree.ts";
import { severityOfPath } from "./evidence.ts";
import { factsOf, type Past } from "./facts.ts";
import type { Located } from "./locate.ts";
import { lookalikeOf, successorOf } from "./successor.ts";
import { absentPaths, likeliest, type Suspect, suspectPaths } from "./suspects.ts";

/** A mention of a path that git shows deleted or moved. */
interface Removed {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal: Removal;
}

/** A path that an instruction relies on, and that is not there. */
export interface MissingPath {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal?: Removal;
  /** Where it is now, or most likely is. */
  readonly now?: string;
  readonly severity: "warning" | "info";
}

const MAKES_NEXT =
  /\b(?:creat\w+|genera\w*|crea(?:r|d[oa]s?)?|writes?|saves?|output|escrib(?:e|ir)|guardar?)\b[^\n.`]*(?<!\b(?:of|from|by|using|with|via) )`?$/i;

const isMade = ({ kind, file, start }: Located): boolean =>
  kind === "made" || (kind !== "run" && MAKES_NEXT.test(file.markdown.text.slice(Math.max(0, start - 60), start)));

const readingsOf = ({ mention, formerly }: Suspect): readonly string[] => (formerly ? [formerly] : mention.readings);

/** What became of the suspects. A file that has moved twice is followed to its second place, so that `--fix` can mend it. */
function removalsAmong(project: Project, suspects: readonly Suspect[]): Map<string, Removal> {
  const { repository } = project;
  if (!repository) return new Map();
  const asked = suspects.flatMap(readingsOf).filter((path) => !path.startsWith("../"));
  const removals = [...removalsOf(repository, asked)];
  const movedOn = removals.flatMap(([, { movedTo }]) =>
    movedTo === undefined || treeOf(project).has(movedTo) ? [] : movedTo,
  );
  const later = removalsOf(repository, movedOn);
  // A file that was moved and then deleted is cited for its deletion.
  const lastOf = (first: Removal, next = later.get(first.movedTo ?? "")): Removal =>
    next ? { ...next, movedWhole: first.movedWhole && next.movedWhole, wasRepeated: first.wasRepeated } : first;
  return new Map(removals.map(([path, first]) => [path, lastOf(first)]));
}

/** What a diagram draws inside a missing folder is part of the same mistake. */
function outermost(missing: readonly MissingPath[]): MissingPath[] {
  const keyOf = ({ mention }: MissingPath, path: string): string =>
    `${mention.file.path} ${mention.block.start} ${path}`;
  const reported = new Set(missing.filter(({ severity }) => severity === "warning").map((one) => keyOf(one, one.path)));
  const isInsideReported = (one: MissingPath, path = parentOf(one.path)): boolean =>
    path !== "" && (reported.has(keyOf(one, path)) || isInsideReported(one, parentOf(path)));
  // Only an entry's own finding names the file that it probably means.
  const hasOwnFix = ({ now, removal }: MissingPath): boolean => now !== undefined && !removal;
  return missing.filter((one) => one.mention.kind !== "drawn" || hasOwnFix(one) || !isInsideReported(one));
}

/** Where git knew the whole of what looked like a pattern, its folder is no second finding. */
function withoutCut(missing: readonly MissingPath[]): MissingPath[] {
  const placeOf = ({ mention }: MissingPath): string => `${mention.file.path} ${mention.start}`;
  const whole = new Set(missing.filter(({ mention }) => !mention.cut).map(placeOf));
  return missing.filter((one) => !one.mention.cut || !whole.has(placeOf(one)));
}

/** Once a move is reported, its doubtful mentions are too. Otherwise `--fix` would mend a few and call the rest clean. */
function withEveryMention(missing: readonly MissingPath[]): MissingPath[] {
  const moves = missing.filter(
    ({ severity, removal, now }) => severity === "warning" && removal?.movedWhole && now && !isShelved(now),
  );
  const moved = new Set(moves.map(({ path }) => path));
  return missing.map((one) => (moved.has(one.path) ? { ...one, severity: "warning" } : one));
}

/** A namesake that stood beside the removed file is some other file, so it is not offered in its place. */
function withoutOldNamesakes({ repository }: Project, missing: readonly MissingPath[]): MissingPath[] {
  const guessOf = ({ removal, now, mention }: MissingPath): string | undefined =>
    removal && now && now !== removal.movedTo && now !== mention.fromAbove ? `${removal.commit}^:${now}` : undefined;
  const guesses = missing.flatMap((one) => guessOf(one) ?? []);
  const old = repository && objectsNamed(repository, guesses);
  const isOld = (one: MissingPath): boolean => /^(?:blob|tree)\n/.test(old?.get(guessOf(one) ?? "") ?? "");
  return missing.map((one) => (isOld(one) ? { ...one, now: undefined } : one));
}

export const missingPaths: (project: Project) => readonly MissingPath[] = memoize((project: Project) => {
  const suspects = suspectPaths(project);
  const removals = removalsAmong(project, suspects);
  const removed = new Map<Located, Removed>();
  for (const suspect of suspects) {
    const path = readingsOf(suspect).find((reading) => removals.has(reading)) ?? "";
    const removal = removals.get(path);
    if (removal) removed.set(suspect.mention, { mention: suspect.mention, path, removal });
  }
  const before = beforeRemoval(project, [...removed.values()]);
  function pastOf(one: Removed, wasNamed: boolean): Past {
    const named = wasNamed || before.hadMention(one) ? "path" : "nothing";
    const isGuessed = !one.mention.readings.includes(one.path);
    return { ...one.removal, isGuessed, pageHad: before.hadLine(one) ? "line" : named };
  }
  const made = new Set(absentPaths(project).flatMap((mention) => (isMade(mention) ? mention.readings : [])));
  const filled = new Set(absentPaths(project).flatMap(({ cut, readings }) => (cut === "stand-in" ? readings : [])));
  const traced = suspects.flatMap(({ mention, formerly }) => {
    const known = removed.get(mention);
    if (!known && mention.isVague) return [];
    const { path = likeliest(mention), removal } = known ?? {};
    const now = removal
      ? (mention.fromAbove ?? successorOf(treeOf(project), path, removal))
      : lookalikeOf(treeOf(project), mention);
    return { mention, formerly, known, path, removal, now };
  });
  const outdatedIn = memoize((_list: object) => new Set<Located>());
  for (const { mention, known, now } of traced) {
    // A diagram of the users' projects has namesakes in this one's templates.
    if (known || (now && mention.kind !== "drawn")) outdatedIn(groupOf(mention.block)).add(mention);
  }
  const missing = traced.flatMap(({ mention, formerly, known, path, removal, now }): MissingPath[] => {
    const outdated = outdatedIn(groupOf(mention.block));
    const places = known ? [path] : mention.readings;
    const facts = factsOf(project, {
      mention,
      past: known && pastOf(known, formerly !== undefined),
      now,
      isBesideOutdated: outdated.size > Number(outdated.has(mention)),
      isMade: places.some((place) => made.has(place)),
      isFilled: places.some((place) => filled.has(place)) || (known !== undefined && filled.has(parentOf(path))),
    });
    const severity = severityOfPath(facts);
    return severity ? [{ mention, path, removal, now, severity }] : [];
  });
  return withoutOldNamesakes(project, outermost(withEveryMention(withoutCut(missing))));
});
