import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { isInstalledSkill, isMainPage } from "../files-in-use.ts";
import { hasExtension, isPage } from "../paths/mentions.ts";
import { isTooLargeToSearch, type Tree, treeOf } from "../tree.ts";
import {
  defines,
  type EarlierLine,
  earlierLines,
  filesWith,
  isDefinedIn,
  nameRemovals,
  TEST_FILE,
  wordPattern,
} from "./code.ts";
import { type AbsentName, severityOfName } from "./evidence.ts";
import { isDistinctive, mentionedNames, type NameMention } from "./mentions.ts";

export type MissingName = AbsentName & { readonly severity: "warning" | "info" };

/** `dry-run` may be declared as `dry_run` or `dryRun`, and `APP_DB_URL` as `db_url` under a prefix. */
function spellingsOf(name: string): string[] {
  if (!/^\w+(?:[-_][a-zA-Z\d]+)+$/.test(name)) return [name];
  const words = name.toLowerCase().split(/[-_]/);
  const camel = name.toLowerCase().replace(/[-_](.)/g, (_, letter: string) => letter.toUpperCase());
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

/** `ImportJob` for `ImportDataJob`: the name without one of its middle words, where a file of code is called that. */
function lookalikeOf({ withStemOf }: Tree, name: string): string | undefined {
  const words = /^[A-Z]/.test(name) ? name.split(/(?<=[a-z\d])(?=[A-Z])/) : [];
  const shorter = words.slice(1, -1).map((_, index) => words.toSpliced(index + 1, 1));
  const filesOf = (parts: readonly string[]) => ["", "_", "-"].flatMap((mark) => withStemOf(parts.join(mark)));
  return shorter.find((parts) => filesOf(parts).some((path) => hasExtension(path) && !isPage(path)))?.join("");
}

const homeText = memoize((project: Project) => memoize((path: string) => textOf(project, path)));

/** The names that are worth a search of the code. */
const askedNames = memoize((project: Project): NameMention[] =>
  mentionedNames(project).filter(({ home, name }) => {
    // The name of a file, a module, a package or a skill need not stand in any code.
    if (!name.includes(".") && treeOf(project).withStemOf(name).length > 0) return false;
    if (!home) return !isTooLargeToSearch(project);
    const text = homeText(project)(home.path);
    if (home.tie === "defined") return !isDefinedIn(text, name);
    return !spellingsOf(name).some((word) =>
      isDistinctive(name) ? text.includes(word) : wordPattern(word).test(text),
    );
  }),
);

/** The files that have each of those names. One search serves the checks on names and on values. */
export const filesOfNames = memoize((project: Project) => {
  const spellings = askedNames(project).flatMap(({ name }) => [...spellingsOf(name), ...lastWordOf(name)]);
  return project.repository && filesWith(project.repository, spellings);
});

function absentNames(project: Project, repository: Repository): AbsentName[] {
  const [asked, filesOf] = [askedNames(project), filesOfNames(project)];
  if (!filesOf) return [];
  const foundIn = memoize((name: string) => [
    ...new Set(spellingsOf(name).flatMap((spelling) => [...filesOf(spelling)])),
  ]);
  const suspects = asked.filter(({ name, home }) => home || foundIn(name).length === 0);
  const gone = new Set(suspects.map(({ name }) => name).filter((name) => foundIn(name).length === 0));
  const earlierOf = earlierLines(project, repository, [...gone]);
  const filesLeft = ({ name, home }: NameMention): string[] =>
    [home?.path ?? [], (gone.has(name) && likeliestFile(name, earlierOf(name))) || []].flat();
  const pairs = suspects.flatMap((one) => filesLeft(one).map((path) => ({ name: one.name, path })));
  const removalOf = nameRemovals(repository, pairs);
  const balanceOf = memoize((_block: object) => ({ lacking: 0 }));
  for (const { name, block } of mentionedNames(project)) balanceOf(block).lacking += gone.has(name) ? 1 : -2;
  return suspects.map((one) => {
    const [removal] = filesLeft(one).flatMap((path) => removalOf(one.name, path) ?? []);
    return {
      ...one,
      foundIn: foundIn(one.name),
      earlier: gone.has(one.name) ? earlierOf(one.name) : [],
      removal,
      isLastWordGone: lastWordOf(one.name).some((word) => filesOf(word).size === 0),
      isFileGone: removal !== undefined && !treeOf(project).has(removal.file),
      homeText: one.home ? homeText(project)(one.home.path) : "",
      lookalike: lookalikeOf(treeOf(project), one.name),
      isAmongStrangers: balanceOf(one.block).lacking > 3,
      inMainPage: isMainPage(project, one.file),
      inInstalledSkill: isInstalledSkill(project, one.file),
    };
  });
}

export function missingNames(project: Project): MissingName[] {
  const missing = (project.repository ? absentNames(project, project.repository) : []).flatMap((name) => {
    const severity = severityOfName(name);
    return severity ? { ...name, severity } : [];
  });
  // When `Client` of `Client.connect` is gone, `connect` is no second finding.
  const ends = new Set(missing.map(({ file, start, name }) => `${file.path} ${start + name.length + 1}`));
  return missing.filter(({ file, start, name, written }) => name === written || !ends.has(`${file.path} ${start}`));
}
