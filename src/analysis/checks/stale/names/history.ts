import { blobSizes, type ChangedFile, type LineChange, lineChanges } from "../../../../host/history.ts";
import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { searchWords } from "../../../../host/search.ts";
import {
  defines,
  isModuleOf,
  LARGEST_FILE,
  lastPartOf,
  NOT_CODE_FILE,
  TEST_FILE,
  wordPattern,
} from "../../../../knowledge/content/definitions.ts";
import { languageOf } from "../../../../syntax/source/lex.ts";
import type { Project } from "../../project.ts";
import { changesSinceWritten } from "../when-written.ts";

// Where the code once had a name, and the commit that took it away.

/** Limits on the earlier versions that one run reads. */
const [MOST_BLOBS, MOST_BYTES] = [3000, 24_000_000];
/** Their ids go on git's command line, which on Windows ends at 32,767 characters. */
const BLOBS_ON_WINDOWS = 350;
const COMMENT = /^\s*(?:\/\/|\/?\*|# (?![A-Z_]+=))/;

/** Finds the lines that have a name. There may be thousands of both, so the lines are sorted by their words once. */
function byName<Line>(lines: readonly Line[], textOf: (line: Line) => string): (name: string) => Line[] {
  const withWord = memoize((_word: string): Line[] => []);
  for (const line of lines) for (const word of new Set(textOf(line).match(/\w+/g))) withWord(word).push(line);
  return (name) => withWord(/\w+/.exec(name)?.[0] ?? "").filter((line) => wordPattern(name).test(textOf(line)));
}

/** A line that had a name, in an earlier version of a file. */
export interface EarlierLine {
  readonly path: string;
  readonly text: string;
  /** That version stood when the instructions first, or last, came to name it. */
  readonly isFromThen: boolean;
}

/** The files of code that were called by each name when the instructions were written, and have gone since. */
export function earlierModules(project: Project, names: readonly string[]): (name: string) => string | undefined {
  const changesSince = changesSinceWritten(project, names);
  const deletedIn = memoize((changes: readonly ChangedFile[]) =>
    changes.filter(({ path, change }) => change === "deleted" && !NOT_CODE_FILE.test(path) && languageOf(path)),
  );
  return memoize((name: string) => {
    const last = lastPartOf(name);
    const deleted = changesSince(name).flatMap(deletedIn);
    return deleted.find(({ path }) => path.includes(last) && isModuleOf(name, path))?.path;
  });
}

/** Where `names` stood when the instructions were written. Only files that have changed since are read, once each. */
export function earlierLines(
  project: Project,
  repository: Repository,
  names: readonly string[],
): (name: string) => EarlierLine[] {
  const changesSince = changesSinceWritten(project, names);
  const blobsOf = memoize((changes: readonly ChangedFile[]) => {
    const code = changes.filter(({ path, change }) => change !== "added" && !NOT_CODE_FILE.test(path));
    return new Map(code.map(({ blob, path }) => [blob, path]));
  });
  const paths = new Map([...new Set(names.flatMap(changesSince))].flatMap((changes) => [...blobsOf(changes)]));
  // Past the limits, one version of every file is worth more than many of a few, and source more than tests.
  const versions = memoize((_path: string) => ({ seen: 0 }));
  const ranked = Array.from(paths, ([blob, path]) => ({
    blob,
    rank: ++versions(path).seen * (TEST_FILE.test(path) ? 4 : 1),
  }));
  ranked.sort((a, b) => a.rank - b.rank);
  const wanted = ranked.slice(0, MOST_BLOBS).map(({ blob }) => blob);
  let bytes = 0;
  const blobs = [...blobSizes(repository, wanted)].flatMap(([blob, size]) => {
    if (size > LARGEST_FILE) return [];
    bytes += size;
    return bytes <= MOST_BYTES ? blob : [];
  });
  const size = project.host.system === "windows" ? BLOBS_ON_WINDOWS : MOST_BLOBS;
  const batches = Array.from({ length: Math.ceil(blobs.length / size) }, (_, at) =>
    blobs.slice(at * size, (at + 1) * size),
  );
  const hits = batches
    .flatMap((batch) => searchWords(repository, names, { blobs: batch }, "line") ?? [])
    .filter(({ text }) => text.length <= 400);
  const hitsWith = byName(hits, ({ text }) => text);
  return memoize((name: string) =>
    hitsWith(name).map(({ source, text }) => ({
      path: paths.get(source) ?? "",
      text,
      isFromThen: changesSince(name).some((changes) => blobsOf(changes).has(source)),
    })),
  );
}

/** The commit that took a name out of a file. `removed` has only the lines with that name. */
export interface NameRemoval extends LineChange {
  /** The word that took its place in lines which otherwise stayed the same. */
  readonly renamedTo?: string;
  /** All that the commit took out of the file. */
  readonly allRemoved: readonly string[];
}

const indexOf = memoize(({ removed, added }: LineChange) => {
  const old = new Set(removed);
  return { withName: byName(removed, (line) => line), fresh: added.filter((line) => !old.has(line)) };
});
const removedWith = (change: LineChange, name: string): string[] => indexOf(change).withName(name);

function replacementIn(change: LineChange, name: string): string | undefined {
  const lines = removedWith(change, name).filter((line) => line.length <= 400);
  const definitions = lines.filter((line) => defines(line, name));
  const { fresh } = indexOf(change);
  const words = (definitions.length > 0 ? definitions : lines).slice(0, 20).flatMap((line) => {
    const at = line.search(wordPattern(name));
    const [before, after] = [line.slice(0, at), line.slice(at + name.length)];
    const alike = fresh.filter((other) => other.startsWith(before) && other.endsWith(after));
    return alike.map((other) => other.slice(before.length, other.length - after.length));
  });
  // A word that the removed lines had too is a neighbour, not a new name.
  const isNew = (word: string): boolean => /^\w[\w.-]*$/.test(word) && removedWith(change, word).length === 0;
  const [heir, other] = new Set(words.filter(isNew));
  return other ? undefined : heir;
}

/** Finds the last commit that took a name out of a file, for many pairs of them in one walk of the history. */
export function nameRemovals(
  repository: Repository,
  pairs: readonly { readonly name: string; readonly path: string }[],
): (name: string, path: string) => NameRemoval | undefined {
  const pattern = [...new Set(pairs.map(({ name }) => name.replaceAll(".", "[.]")))].join("|");
  const changes = lineChanges(repository, [...new Set(pairs.map(({ path }) => path))], pattern);
  return (name, path) => {
    const all = changes.filter(
      (one) => one.file === path && removedWith(one, name).some((line) => !COMMENT.test(line)),
    );
    const last = all.find((one) => removedWith(one, name).some((line) => defines(line, name))) ?? all[0];
    if (!last) return undefined;
    return {
      ...last,
      removed: removedWith(last, name),
      allRemoved: last.removed,
      renamedTo: replacementIn(last, name),
    };
  };
}
