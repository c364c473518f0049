import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { isSampleFolder } from "../../instruction-files.ts";
import { textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { isGeneric, isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { pointsOf, pointsOfHedges, type Sign, severityOf } from "../score.ts";
import { treeOf } from "../tree.ts";
import { isTooLargeToSearch } from "../when-written.ts";
import {
  defines,
  type EarlierLine,
  earlierLines,
  filesWith,
  type NameRemoval,
  nameRemovals,
  TEST_FILE,
} from "./code.ts";
import { isDistinctive, mentionedNames, type NameMention } from "./mentions.ts";

/** A name that is not in the code, or not in the file where the text puts it. */
export interface MissingName extends NameMention {
  /** The files that have it today. */
  readonly foundIn: readonly string[];
  readonly removal?: NameRemoval;
  readonly severity: "warning" | "info";
}

interface Case extends Omit<MissingName, "severity"> {
  readonly earlier: readonly EarlierLine[];
  readonly homeText: string;
}

const REEXPORTS_ALL = /^\s*(?:export \* from|pub use .*\*;|from \S+ import \*)/m;

const isGone = ({ foundIn }: Case): boolean => foundIn.length === 0;
const wasThere = (name: Case): boolean => name.earlier.length > 0 || name.removal !== undefined;
const linesOf = ({ earlier, removal }: Case): string[] => [
  ...earlier.map(({ text }) => text),
  ...(removal?.removed ?? []),
];
const wasDefined = (name: Case): boolean => linesOf(name).some((line) => defines(line, name.name));
const leftHome = ({ home, removal }: Case): boolean => home !== undefined && removal?.file === home.path;
/** Variables of the environment, keys, flags and images have no definition, only the string that is read. */
const wasString = (name: Case): boolean =>
  linesOf(name).some((line) =>
    ['"', "'", '"--', "'--", "env.", "$", "${", "/"].some((mark) => line.includes(mark + name.name)),
  );
const textAfter = ({ file, start, name }: Case): string =>
  file.markdown.text.slice(start + name.length, start + name.length + 200);

const SIGNS: readonly Sign<Case>[] = [
  // Gone from all the code. That alone is weak: a library's function may be gone because nothing calls it today.
  [6, (name) => isGone(name) && wasThere(name)],
  [1, (name) => isGone(name) && name.earlier.some(({ isFromThen }) => isFromThen)],
  [4, (name) => isGone(name) && (wasDefined(name) || wasString(name) || leftHome(name))],
  [2, (name) => isGone(name) && name.removal?.renamedTo],
  [3, (name) => isGone(name) && wasThere(name) && name.name.includes(".") && !wasString(name)],
  // Never in the code, though the text says in which file it is.
  [10, (name) => isGone(name) && !wasThere(name) && name.home?.tie === "stated" && isDistinctive(name.name)],
  // Still in the code, but no longer in the file that the text names.
  [7, (name) => !isGone(name) && leftHome(name)],
  [3, (name) => !isGone(name) && leftHome(name) && (name.home?.tie === "stated" || wasDefined(name))],
  [-5, (name) => !isGone(name) && REEXPORTS_ALL.test(name.homeText) && !/\b(?:defin|declar)/i.test(textAfter(name))],
  // The match may be chance.
  [-2, (name) => name.block.kind === "code" && !name.earlier.some(({ isFromThen }) => isFromThen)],
  [
    -2,
    (name) =>
      isPrompt(name.file) && !leftHome(name) && wasThere(name) && !name.earlier.some(({ isFromThen }) => isFromThen),
  ],
  [
    -4,
    ({ earlier, name }) =>
      earlier.length > 0 && !/test|bench|mock|fixture/i.test(name) && earlier.every(({ path }) => isSampleFolder(path)),
  ],
  [
    -4,
    (name) =>
      name.block.kind === "code" &&
      name.earlier.length > 0 &&
      name.earlier.every(({ path }) => TEST_FILE.test(path)) &&
      !wasDefined(name),
  ],
  // Workflows and other tools' settings use those tools' names.
  [
    -4,
    (name) =>
      name.earlier.length > 0 &&
      !leftHome(name) &&
      name.earlier.every(({ path }) => /^\..*\.(?:ya?ml|json)$/.test(path)),
  ],
  [-6, ({ file }) => isGeneric(file)],
];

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

/** The file in which a name was defined, or else one in which it was used. */
function likeliestFile(name: string, earlier: readonly EarlierLine[]): string | undefined {
  const rank = ({ text, path, isFromThen }: EarlierLine): number =>
    4 * Number(defines(text, name)) + 2 * Number(!TEST_FILE.test(path)) + Number(isFromThen);
  return earlier.toSorted((a, b) => rank(b) - rank(a))[0]?.path;
}

function casesIn(project: Project, repository: Repository): Case[] {
  const homeText = memoize((path: string) => textOf(project, path));
  const lacksAtHome = ({ home, name }: NameMention): boolean =>
    home !== undefined && !spellingsOf(name).some((spelling) => homeText(home.path).includes(spelling));
  const all = mentionedNames(project)
    // The name of a file, a module, a package or a skill need not stand in any code.
    .filter(
      ({ name, home }) =>
        (home ? true : !isTooLargeToSearch(project)) &&
        (name.includes(".") || treeOf(project).withStemOf(name).length === 0),
    )
    .filter((mention) => !mention.home || lacksAtHome(mention));
  const filesOf =
    all.length > 0 &&
    filesWith(
      repository,
      all.flatMap(({ name }) => spellingsOf(name)),
    );
  if (!filesOf) return [];
  const foundIn = memoize((name: string) => [
    ...new Set(spellingsOf(name).flatMap((spelling) => [...filesOf(spelling)])),
  ]);
  const suspects = all.filter(({ name, home }) => home || foundIn(name).length === 0);
  const absent = new Set(suspects.map(({ name }) => name).filter((name) => foundIn(name).length === 0));
  const earlierOf = earlierLines(project, repository, [...absent]);
  const filesLeft = ({ name, home }: NameMention): string[] =>
    [home?.path, absent.has(name) ? likeliestFile(name, earlierOf(name)) : undefined].filter(
      (path) => path !== undefined,
    );
  const removalOf = nameRemovals(
    repository,
    suspects.flatMap((one) => filesLeft(one).map((path) => ({ name: one.name, path }))),
  );
  return suspects.map((one) => ({
    ...one,
    foundIn: foundIn(one.name),
    earlier: absent.has(one.name) ? earlierOf(one.name) : [],
    removal: filesLeft(one)
      .map((path) => removalOf(one.name, path))
      .find((removal) => removal !== undefined),
    homeText: one.home ? homeText(one.home.path) : "",
  }));
}

export function missingNames(project: Project): MissingName[] {
  return (project.repository ? casesIn(project, project.repository) : []).flatMap((name) => {
    const points = pointsOf(SIGNS, name);
    if (!severityOf(points)) return [];
    const hedges = hedgesAt(name.file.markdown, name.block, name.start);
    // Unlike a path, a name is often written before its code is, and stays in a line that tells of its end.
    const wasReal = !hedges.has("gone") && (name.earlier.some(({ isFromThen }) => isFromThen) || leftHome(name));
    const severity = severityOf(points + pointsOfHedges(hedges, wasReal));
    return severity ? { ...name, severity } : [];
  });
}
