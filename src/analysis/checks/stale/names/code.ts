import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { searchWords } from "../../../../host/search.ts";
import {
  isDefinedIn,
  isModuleOf,
  LARGEST_FILE,
  lastPartOf,
  NOT_CODE,
  NOT_CODE_FILE,
  TEST_FILE,
  TEST_TITLE,
  wordPattern,
} from "../../../../knowledge/content/definitions.ts";
import { lex, type SourceFile } from "../../../../syntax/source/lex.ts";
import { textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { isTooLargeToSearch, nameOf, treeOf } from "../tree.ts";
import { CONSTANT, isDistinctive, mentionedNames, type NameMention } from "./mentions.ts";

// Where the code has a name today.

const ALL_CODE = { pathspecs: NOT_CODE.map((glob) => `:!${glob}`) };
/** A name that more files have is too common to look for its definition. */
const MOST_FILES = 40;
/** A name in so few files may be left only in their comments. */
const FEW_FILES = 2;

/** `dry-run` may be declared as `dry_run` or `dryRun`. */
function spellingsOf(name: string): string[] {
  if (!/^\w+(?:-[a-zA-Z\d]+)+$/.test(name)) return [name];
  const camel = name.toLowerCase().replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
  return [name, name.toLowerCase().replaceAll("-", "_"), camel];
}

/** The variable `APP_DB_URL` may be declared as `db_url` under a prefix. */
export function withoutPrefix(name: string): string[] {
  const rest = CONSTANT.test(name) ? name.slice(name.indexOf("_") + 1) : "";
  return rest.includes("_") ? [rest, rest.toLowerCase()] : [];
}

/** The `APP_` of `APP_PORT`. Code that has this alone puts the names of its variables together. */
const prefixOf = (name: string): string[] => (CONSTANT.test(name) ? [name.slice(0, name.indexOf("_") + 1)] : []);

export const mayBeComposed = (project: Project, name: string): boolean =>
  prefixOf(name).some((prefix) => filesOfNames(project)?.(prefix).size !== 0);

export const lastWordOf = (name: string): string[] => name.match(/(?<=\.)\w{3,}$/g) ?? [];

const sourcesOf = memoize((project: Project) => memoize((path: string) => ({ path, text: textOf(project, path) })));
export const sourceAt = (project: Project, path: string): SourceFile => sourcesOf(project)(path);

/** Whether a file has `name` outside its comments and docstrings. */
export function hasInCode(source: SourceFile, name: string): boolean {
  if (!wordPattern(name).test(source.text)) return false;
  const isPlain = new RegExp(`^[^#/*"'\`\\n]*${wordPattern(name).source}[^\\w\\s\`']`, "m");
  // Lexing is slow, so it is left for the files in which no line plainly uses the name.
  return (
    source.text.length > LARGEST_FILE || isPlain.test(source.text) || wordPattern(name).test(lex(source).uncommented)
  );
}

/** Whether a file exports again what it has imported. */
const passesOn = ({ path, text }: SourceFile, name: string): boolean =>
  path.endsWith("__init__.py") ||
  (text.match(/\bexport (?:type )?\{[^}]*|\bpub\S* use [^;]*|exports = \{[^}]*|__all__[^\]]*/g) ?? []).some((list) =>
    wordPattern(name).test(list),
  );

/** The names that are worth a search of the code. */
export const askedNames = memoize((project: Project): NameMention[] => {
  const { withStemOf, isFile } = treeOf(project);
  // The name of a file, a module, a package or a skill need not stand in any code.
  const isOnDisk = (name: string): boolean =>
    withStemOf(lastPartOf(name)).some((path) => name === lastPartOf(name) || isModuleOf(name, path)) ||
    withStemOf(name).some((path) => nameOf(path) === name);
  return mentionedNames(project).filter(({ home, name }) => {
    if (isOnDisk(name)) return false;
    if (!home || !isFile(home.path)) return !isTooLargeToSearch(project);
    const source = sourceAt(project, home.path);
    if (home.tie === "defined") return !isDefinedIn(source.text, name);
    if (!spellingsOf(name).some((word) => hasInCode(source, word))) return true;
    if (NOT_CODE_FILE.test(home.path)) return false;
    // The file may only go on using what it once defined.
    return (
      home.tie !== "used" &&
      isDistinctive(name) &&
      !isTooLargeToSearch(project) &&
      !isDefinedIn(source.text, name) &&
      !passesOn(source, name)
    );
  });
});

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

/** The files that have each of the asked names. One search serves the checks on names and on values. */
export const filesOfNames = memoize((project: Project) => {
  const words = askedNames(project).flatMap(({ name, written, home }) => [
    ...spellingsOf(name),
    ...withoutPrefix(name),
    ...prefixOf(name),
    ...lastWordOf(name),
    ...(home?.tie === "module" || home?.tie === "class" ? [written] : []),
  ]);
  return project.repository && filesWith(project.repository, words);
});

const searchesOf = memoize((project: Project) => {
  const withoutTitles = memoize((path: string): SourceFile => {
    const source = sourceAt(project, path);
    return TEST_FILE.test(path) ? { path, text: source.text.replace(TEST_TITLE, "") } : source;
  });
  const files = memoize((name: string): string[] =>
    spellingsOf(name).flatMap((word) => {
      const found = [...(filesOfNames(project)?.(word) ?? [])];
      return found.length > FEW_FILES || found.some((path) => hasInCode(withoutTitles(path), word)) ? found : [];
    }),
  );
  const definers = memoize((name: string): string[] => {
    const found = files(name).length <= MOST_FILES ? [...new Set(files(name))] : [];
    return found.filter((path) => isDefinedIn(sourceAt(project, path).text, name));
  });
  return { files, definers };
});

/** The files whose code has a name, in any of its spellings. */
export const filesWithName = (project: Project, name: string): readonly string[] => searchesOf(project).files(name);

/** The files that define a name. None for a name that very many files have. */
export const definersOf = (project: Project, name: string): readonly string[] => searchesOf(project).definers(name);
