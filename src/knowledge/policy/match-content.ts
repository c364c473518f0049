import { type Changes, exists, type FileChange } from "../../effects/changes.ts";
import { PastLimit } from "../../effects/context.ts";
import { isDotenv } from "../../effects/disk.ts";
import { lazy } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import { lineFinder } from "../../syntax/formats/place.ts";
import { type Breach, lineAround, type Source, type Surroundings, type Versions } from "../content/source.ts";
import { contentScope, type Scope } from "./content-scope.ts";
import type { Matcher } from "./effect-module.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { Hit, JudgeContext } from "./verdict.ts";
import { isPartial, lastVersion, movesIn, noSource, readable, versionOf } from "./versions.ts";

/** What an effect on content looks for in two versions of a file. */
export interface Comparison {
  /** Whether a file of this name can matter. Asked before it is read. */
  concerns?(path: string, root: string): boolean;
  /** `isPartial`: parts of the new text are not known, so nothing can be said to be gone. */
  compare(versions: Versions & { readonly isPartial: boolean }, around: Surroundings): Breach[];
  /** Only new text can break the rule, so a deleted file need not be read. */
  readonly onlyGains?: boolean;
  /** Compare a moved file with its old version even if it moved into or out of the rule's paths. */
  readonly followsMoves?: boolean;
}

const MAX_QUOTED = 120;
const MAX_OTHERS = 4;

function surroundings(changes: Changes, own: readonly (FileChange | undefined)[], root: string): Surroundings {
  const versionsOf = (some: readonly FileChange[], moment: "before" | "committed", fits: (path: string) => boolean) =>
    some.flatMap((change) => {
      if (own.includes(change) || !fits(change.path)) return [];
      const [old, now] = [readable(change, moment), readable(change, "after")];
      return old && now ? { old, now } : [];
    });
  return {
    root,
    get disk() {
      return changes.disk;
    },
    others: (fits) => [
      ...versionsOf(changes.all(), "before", fits),
      ...versionsOf(changes.earlier(), "committed", fits),
    ],
  };
}

/** Finds the breaches that are new, compared both with the text before the call and with `HEAD`. */
export function breachFinder(pattern: Scope, comparison: Comparison, ruleFolders: RuleFolders) {
  const scope = contentScope(pattern, ruleFolders);
  const follows = (other: FileChange | undefined): FileChange | undefined =>
    other && (comparison.followsMoves || scope.has(other.path)) ? other : undefined;

  function breachesOf(changes: Changes, change: FileChange): Breach[] {
    const root = scope.rootOf(change.path) ?? "/";
    if (comparison.concerns?.(change.path, root) === false) return [];
    const after = versionOf(change, "after");
    if (comparison.onlyGains && !after?.exists) return [];
    const before = after && versionOf(change, "before");
    if (!after || !before || (after.text === before.text && after.exists === before.exists)) return [];
    const compare = (old: Source, now: Source, ...moved: (FileChange | undefined)[]): Breach[] =>
      comparison.compare(
        { old, now, isPartial: isPartial(moved[1] ?? change) },
        surroundings(changes, [change, ...moved], root),
      );
    // Most changes end here, without a question to git.
    const direct = compare(before, after);
    if (direct.length === 0) return [];
    const moves = movesIn(changes);
    const origin = exists(change.committed()) ? undefined : follows(moves.from(change));
    const target = after.exists ? undefined : follows(moves.to(change));
    const now = (target && readable(target, "after")) ?? after;
    const old = origin && !before.exists ? (lastVersion(origin) ?? noSource(change.path)) : before;
    const found = old === before && now === after ? direct : compare(old, now, origin, target);
    const committed = found.length > 0 ? versionOf(origin ?? change, "committed") : undefined;
    const isSame = !committed || (committed.text === old.text && committed.exists === old.exists);
    const keys = new Set((isSame ? found : compare(committed, now, origin, target)).flatMap((breach) => breach.keys));
    return found.filter((breach) => breach.keys.some((key) => keys.has(key)));
  }

  /** Git is asked whether it ignores the file only once there is something to report. */
  function find(changes: Changes, change: FileChange | undefined): Breach[] {
    if (!change || !scope.has(change.path)) return [];
    try {
      const found = breachesOf(changes, change);
      return found.length > 0 && scope.isIgnored(change.path) ? [] : found;
    } catch (error) {
      if (error instanceof PastLimit && scope.isIgnored(change.path)) return [];
      throw error;
    }
  }
  return { find, mayHold: scope.mayHold };
}

/** Names the first breach with its line, and the places of a few more. */
export function hitOf([first, ...others]: readonly Breach[], { host, cwd }: JudgeContext): Hit | undefined {
  if (!first) return undefined;
  const placeOf = ({ source, offset }: Breach): string =>
    `${shortPath(source.path, cwd, host.home)}:${lineFinder(source.text)(offset)}`;
  const line = lineAround(first.source, first.offset);
  // A secret that is cut short is no longer recognised as one, so a long line is left out whole.
  const quoted = line === "" || line.length > MAX_QUOTED || isDotenv(first.source.path) ? "" : `: \`${line}\``;
  const more = `${others.slice(0, MAX_OTHERS).map(placeOf).join(", ")}${others.length > MAX_OTHERS ? " and more" : ""}`;
  return { what: `${first.what}, at ${placeOf(first)}${quoted}${more && ` (also at ${more})`}` };
}

export function contentMatcher(
  pattern: Scope,
  comparison: Comparison,
  context: JudgeContext,
  ruleFolders: RuleFolders,
): Matcher {
  const finder = lazy(() => breachFinder(pattern, comparison, ruleFolders));
  // A change of a thousand files is reported once. A hit inside a script may yet be excused, by `unless-via`.
  let isReported = false;
  return (effect) => {
    if ((effect.kind !== "write" && effect.kind !== "delete") || !effect.changes) return undefined;
    const { changes } = effect;
    const found: Breach[] = [];
    const breaks = (path: string): boolean => {
      const breaches = path.endsWith("/") ? [] : finder().find(changes, changes.of(path));
      found.push(...breaches.slice(0, MAX_OTHERS + 2));
      return breaches.length > 0;
    };
    const first = isReported ? undefined : effect.find(breaks, finder().mayHold);
    if (first === undefined) return undefined;
    isReported = effect.chain.every(({ script }) => script === undefined);
    for (const { path } of changes.all()) if (path !== first && found.length <= MAX_OTHERS + 1) breaks(path);
    return hitOf(found, context);
  };
}
