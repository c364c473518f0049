import { blobSizes, type ChangedFile, type LineChange, lineChanges } from "../../../../host/history.ts";
import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { searchWords } from "../../../../host/search.ts";
import type { Project } from "../../project.ts";
import { changesSinceWritten } from "../when-written.ts";

// Searches of the project's code, as it is and as it was.

/** Prose, records and generated files, which go on naming what the code has dropped. */
const NOT_CODE =
  "md mdc mdx rst txt lock sum snap svg map min.js csv jsonl log patch diff cast ipynb po cursorrules".split(" ");
const NOT_CODE_FILE = new RegExp(`\\.(?:${NOT_CODE.join("|")}|png|jpe?g|gif|webp|ico|pdf|woff2?)$|-lock\\.\\w+$`);
const ALL_CODE = { pathspecs: [...NOT_CODE.map((extension) => `:!*.${extension}`), ":!*-lock.*"] };
/** Limits on the earlier versions that one run reads. */
const [MOST_BLOBS, MOST_BYTES, LARGEST_BLOB] = [3000, 24_000_000, 400_000];

export const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|specs?|e2e|benches)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_/i;

export const wordPattern = memoize((name: string) => new RegExp(`(?<!\\w)${name.replaceAll(".", "\\.")}(?!\\w)`));

const IMPORT = /^\s*(?:import|use|from|using|require)\b|= (?:await import|require)\(/;
/** The text before and after a name, in each way that common languages define one. */
const DEFINITIONS: readonly (readonly [before: RegExp, after: RegExp])[] = [
  [
    /\b(?:fn|func|fun|def[np]?|define|function\*?|class|struct|enum|trait|interface|protocol|type|record|object|actor|(?:def)?module|mod|macro_rules!|const|static|case|TABLE|VIEW|EXISTS|^(?:var|let|val))\s+(?:\([^)]*\) |[\w<>]+\.)?$/,
    /^/,
  ],
  // A method or field after its modifiers and type.
  [/^\s*(?:public|private|protected|internal|pub|export|async|override)\b[^=(]*\s\$?$/, /^\s*[(:=;{<]/],
  // A function or method after its type.
  [/^\w[\w ]* \**$/, /^\([^;]*[){,]\s*$/],
  [/^\s+(?:void|int|bool\w*|[A-Z][\w<>[\]?]*) $/, /^\([^;]*\{\s*$/],
  // A test with a title, and a constant in a block of Go.
  [/^\s*(?:test|it|describe|bench\w*)\(["'`]$|^\t$/, /^(?:["'`],|\s*$)/],
  // A key, variable, method or Go field that opens its line.
  [/^\s*(?:- |--|["']|# ?)?$/, /^["']?\??(?:\s*\??[:=](?![:=])|(?:<.*>)?\(.*\)(?::.*)? \{\s*$|\s+[\w*[].*`)/],
];

/** Whether a line of code gives `name` its meaning rather than using it. */
export function defines(line: string, name: string): boolean {
  const at = line.length > 400 ? -1 : line.search(wordPattern(name));
  if (at === -1 || IMPORT.test(line)) return false;
  return DEFINITIONS.some(
    ([before, after]) => before.test(line.slice(0, at)) && after.test(line.slice(at + name.length)),
  );
}

export const isDefinedIn = (text: string, name: string): boolean =>
  text.split("\n").some((line) => line.includes(name) && defines(line, name));

/** The files that have each of `names` today. Undefined when git cannot say. */
export function filesWith(
  repository: Repository,
  names: readonly string[],
): ((name: string) => ReadonlySet<string>) | undefined {
  const hits = searchWords(repository, names, ALL_CODE, "word");
  const files = memoize((_: string) => new Set<string>());
  for (const { source, text } of hits ?? []) {
    // A match of `job.digest` hides one of `digest`.
    for (const name of [text, ...text.split(/[.:-]+/)]) files(name).add(source);
  }
  return hits && files;
}

/** A line that had a name, in an earlier version of a file. */
export interface EarlierLine {
  readonly path: string;
  readonly text: string;
  /** That version stood when the instructions first, or last, came to name it. */
  readonly isFromThen: boolean;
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
    if (size > LARGEST_BLOB) return [];
    bytes += size;
    return bytes <= MOST_BYTES ? blob : [];
  });
  const hits = (searchWords(repository, names, { blobs }, "line") ?? []).filter(({ text }) => text.length <= 400);
  return memoize((name: string) =>
    hits
      .filter(({ text }) => text.includes(name) && wordPattern(name).test(text))
      .map(({ source, text }) => ({
        path: paths.get(source) ?? "",
        text,
        isFromThen: changesSince(name).some((changes) => blobsOf(changes).has(source)),
      })),
  );
}

/** The commit that took a name out of a file. */
export interface NameRemoval extends LineChange {
  /** The word that took its place in lines which otherwise stayed the same. */
  readonly renamedTo?: string;
}

function replacementIn({ removed, added }: LineChange, name: string): string | undefined {
  const lines = removed.filter((line) => line.length <= 400 && wordPattern(name).test(line));
  const definitions = lines.filter((line) => defines(line, name));
  const fresh = added.filter((line) => !removed.includes(line));
  const words = (definitions.length > 0 ? definitions : lines).slice(0, 20).flatMap((line) => {
    const at = line.search(wordPattern(name));
    const [before, after] = [line.slice(0, at), line.slice(at + name.length)];
    const alike = fresh.filter((other) => other.startsWith(before) && other.endsWith(after));
    return alike.map((other) => other.slice(before.length, other.length - after.length));
  });
  // A word that the removed lines had too is a neighbour, not a new name.
  const isNew = (word: string): boolean =>
    /^\w[\w.-]*$/.test(word) && !removed.some((one) => wordPattern(word).test(one));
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
    const hasName = (line: string): boolean => wordPattern(name).test(line);
    const last = changes.find(({ file, removed }) => file === path && removed.some(hasName));
    return last && { ...last, renamedTo: replacementIn(last, name) };
  };
}
