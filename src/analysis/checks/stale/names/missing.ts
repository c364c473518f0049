import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import { textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { isTooLargeToSearch, treeOf } from "../tree.ts";
import { defines, type EarlierLine, earlierLines, filesWith, linesWith, nameRemovals, TEST_FILE } from "./code.ts";
import { type AbsentName, severityOfName } from "./evidence.ts";
import { mentionedNames, type NameMention } from "./mentions.ts";

export interface MissingName extends AbsentName {
  readonly severity: "warning" | "info";
}

/** `dry-run` may be declared as `dry_run` or `dryRun`, and `APP_DB_URL` as `db_url` under a prefix. */
function spellingsOf(name: string): string[] {
  if (!/^\w+(?:[-_][a-zA-Z\d]+)+$/.test(name)) return [name];
  const words = name.toLowerCase().split(/[-_]/);
  const camel = words
    .map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");
  if (name.includes("-")) return [name, words.join("_"), camel];
  return name === name.toUpperCase() && words.length > 2
    ? [name, words.slice(1).join("_"), words.slice(1).join("_").toUpperCase()]
    : [name];
}

const lastWordOf = (name: string): string[] => name.match(/(?<=\.)\w{3,}$/g) ?? [];

/** The file in which a name was defined, or else one in which it was used. */
function likeliestFile(name: string, earlier: readonly EarlierLine[]): string | undefined {
  const rank = ({ text, path, isFromThen }: EarlierLine): number =>
    4 * Number(defines(text, name)) + 2 * Number(!TEST_FILE.test(path)) + Number(isFromThen);
  return earlier.toSorted((a, b) => rank(b) - rank(a))[0]?.path;
}

/** `ImportDataJob` without each of its middle words. */
function shortened(name: string): string[] {
  const words = name.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[^_])(?=_)/);
  return words.slice(1, -1).map((_, index) => words.toSpliced(index + 1, 1).join(""));
}

/** For names that the code lacks: the shorter name that it defines. */
function lookalikes(repository: Repository, names: readonly string[]): (name: string) => string | undefined {
  const lines = linesWith(repository, names.flatMap(shortened)).filter(({ source }) => !TEST_FILE.test(source));
  const isDefined = (name: string): boolean =>
    lines.some(({ text }) => text.includes(name) && /^\S/.test(text) && defines(text, name));
  return memoize((name: string) => shortened(name).find(isDefined));
}

const opensEntry = ({ block, start, name, written }: NameMention): boolean =>
  (block.item !== undefined || block.kind === "row") &&
  name === written &&
  /^[|\s*]*`$/.test(block.text.slice(0, Math.min(8, start - block.start)));

function oddOnesOut(names: readonly NameMention[], isFound: (name: string) => boolean): Set<NameMention> {
  const lists = new Map<object, NameMention[]>();
  for (const one of names.filter(opensEntry)) {
    if (!lists.get(groupOf(one.block))?.push(one)) lists.set(groupOf(one.block), [one]);
  }
  return new Set(
    [...lists.values()].flatMap((list) => {
      const absent = list.filter(({ name }) => !isFound(name));
      return list.length >= 4 * absent.length ? absent : [];
    }),
  );
}

function absentNames(project: Project, repository: Repository): AbsentName[] {
  const homeText = memoize((path: string) => textOf(project, path));
  const mayBeAbsent = ({ home, name }: NameMention): boolean => {
    // The name of a file, a module, a package or a skill need not stand in any code.
    if (!name.includes(".") && treeOf(project).withStemOf(name).length > 0) return false;
    return home
      ? !spellingsOf(name).some((spelling) => homeText(home.path).includes(spelling))
      : !isTooLargeToSearch(project);
  };
  const asked = mentionedNames(project).filter(mayBeAbsent);
  const spellings = asked.flatMap(({ name }) => [...spellingsOf(name), ...lastWordOf(name)]);
  const filesOf = asked.length > 0 && filesWith(repository, spellings);
  if (!filesOf) return [];
  const foundIn = memoize((name: string) => [
    ...new Set(spellingsOf(name).flatMap((spelling) => [...filesOf(spelling)])),
  ]);
  const suspects = asked.filter(({ name, home }) => home || foundIn(name).length === 0);
  const gone = new Set(suspects.map(({ name }) => name).filter((name) => foundIn(name).length === 0));
  const earlierOf = earlierLines(project, repository, [...gone]);
  const filesLeft = ({ name, home }: NameMention): string[] =>
    [home?.path, gone.has(name) ? likeliestFile(name, earlierOf(name)) : undefined].filter(
      (path) => path !== undefined,
    );
  const pairs = suspects.flatMap((one) => filesLeft(one).map((path) => ({ name: one.name, path })));
  const removalOf = nameRemovals(repository, pairs);
  const unknown = suspects.filter(
    ({ name, block }) => gone.has(name) && block.kind !== "code" && earlierOf(name).length === 0,
  );
  const lookalikeOf = lookalikes(
    repository,
    unknown.map(({ name }) => name),
  );
  const odd = oddOnesOut(mentionedNames(project), (name) => !gone.has(name));
  return suspects.map((one) => {
    const removal = filesLeft(one)
      .map((path) => removalOf(one.name, path))
      .find((found) => found !== undefined);
    return {
      ...one,
      foundIn: foundIn(one.name),
      earlier: gone.has(one.name) ? earlierOf(one.name) : [],
      removal,
      isLastWordGone: lastWordOf(one.name).some((word) => filesOf(word).size === 0),
      isFileGone: removal !== undefined && !treeOf(project).has(removal.file),
      homeText: one.home ? homeText(one.home.path) : "",
      lookalike: lookalikeOf(one.name),
      isOddOneOut: odd.has(one),
    };
  });
}

export const missingNames = (project: Project): MissingName[] =>
  (project.repository ? absentNames(project, project.repository) : []).flatMap((name) => {
    const severity = severityOfName(name);
    return severity ? { ...name, severity } : [];
  });
