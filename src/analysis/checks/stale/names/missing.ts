import { removalsOf } from "../../../../host/history.ts";
import type { Repository } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { defines, isDefinedIn, isSource, receives, TEST_FILE } from "../../../../knowledge/content/definitions.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { Project } from "../../project.ts";
import { beforeRemoval } from "../before-removal.ts";
import { isInstalledSkill } from "../files-in-use.ts";
import { originOf } from "../page-origin.ts";
import { hasExtension, isPage } from "../paths/mentions.ts";
import { isBelow, type Tree, treeOf } from "../tree.ts";
import { additions } from "../when-written.ts";
import {
  askedNames,
  definersOf,
  filesOfNames,
  filesWithName,
  hasInCode,
  lastWordOf,
  sourceAt,
  withoutPrefix,
} from "./code.ts";
import { severityOfName } from "./evidence.ts";
import type { AbsentName } from "./facts.ts";
import { type EarlierLine, earlierLines, earlierModules, type NameRemoval, nameRemovals } from "./history.ts";
import { isDistinctive, mentionedNames, type NameMention, wordsOfName } from "./mentions.ts";

export type MissingName = AbsentName & { readonly severity: "warning" | "info" };

/** The file in which a name was defined, or else one in which it was used. */
function likeliestFile(name: string, earlier: readonly EarlierLine[]): string | undefined {
  const rank = ({ text, path, isFromThen }: EarlierLine): number =>
    4 * Number(defines(text, name)) + 2 * Number(!TEST_FILE.test(path)) + Number(isFromThen);
  return earlier.toSorted((a, b) => rank(b) - rank(a))[0]?.path;
}

/** `ImportJob` for `ImportDataJob`: the name without one of its middle words, where a file of code is called that. */
function lookalikeOf({ withStemOf }: Tree, name: string): string | undefined {
  const words = /^[A-Z][^_]+$/.test(name) ? wordsOfName(name) : [];
  const shorter = words.slice(1, -1).map((_, index) => words.toSpliced(index + 1, 1));
  const filesOf = (parts: readonly string[]) => ["", "_", "-"].flatMap((mark) => withStemOf(parts.join(mark)));
  return shorter.find((parts) => filesOf(parts).some((path) => hasExtension(path) && !isPage(path)))?.join("");
}

/** Whether the code contradicts the place that the text gives a name which it still has. */
function isMisplaced(project: Project, { name, written, home }: NameMention): boolean {
  if (!home) return false;
  if (treeOf(project).isFolder(home.path))
    return isDistinctive(name) && !filesWithName(project, name).some((path) => isBelow(home.path, path));
  // Code that still writes `tracing::warn` shows that it is right, whatever `tracing.rs` holds.
  if ((home.tie === "module" || home.tie === "class") && filesOfNames(project)?.(written).size !== 0) return false;
  // A class may inherit what it no longer defines.
  if (home.tie === "class") return definersOf(project, name).length === 0;
  // A file that still uses a name, or is merely listed beside it, is wrong only if the definition has moved.
  const isFlatlyWrong = home.tie !== "listed" && !hasInCode(sourceAt(project, home.path), name);
  return isFlatlyWrong || home.tie === "defined" || definersOf(project, name).length > 0;
}

/** For each list or table, whether its entries open with names that the project itself defines. */
function listsOfOwnNames(project: Project): (group: object) => boolean {
  const entriesOf = memoize((_group: object) => new Map<string, NameMention>());
  for (const one of mentionedNames(project))
    if (one.opensEntry && isDistinctive(one.name)) entriesOf(groupOf(one.block)).set(one.name, one);
  const isOwn = ({ name, home }: NameMention): boolean =>
    [...treeOf(project).withStemOf(name), ...definersOf(project, name)].some(isSource) ||
    (home !== undefined && isDefinedIn(sourceAt(project, home.path).text, name));
  return memoize((group: object) => {
    const own = [...entriesOf(group).values()].filter(isOwn).length;
    return own >= 2 && own >= 2 * (entriesOf(group).size - own);
  });
}

/** The earlier lines of each suspect, and the commit that took it out of its file. */
function pastsOf(project: Project, repository: Repository, suspects: readonly NameMention[]) {
  const { isFile, isFolder } = treeOf(project);
  const isGone = (name: string): boolean => filesWithName(project, name).length === 0;
  const needsSearch = ({ name, home }: NameMention) => isGone(name) || (home && isFolder(home.path));
  const sought = [...new Set(suspects.filter(needsSearch).map(({ name }) => name))];
  const [earlierOf, moduleOf] = [earlierLines(project, repository, sought), earlierModules(project, sought)];
  const traced = suspects.map((mention) => {
    const { name, home } = mention;
    const all = needsSearch(mention) ? earlierOf(name) : [];
    const earlier = isGone(name) ? all : all.filter(({ path }) => isBelow(home?.path ?? "", path));
    const module = isGone(name) ? moduleOf(name) : undefined;
    // A walk of a file's history is slow, and a name that the code only ever used is a library's.
    const mayBeOwn =
      module || /[.:]/.test(mention.written) || earlier.some(({ text }) => defines(text, name) || receives(text, name));
    const files = [home && isFile(home.path) ? home.path : [], (mayBeOwn && likeliestFile(name, earlier)) || []].flat();
    return { mention, earlier, files, module };
  });
  const removalOf = nameRemovals(
    repository,
    traced.flatMap(({ mention: { name }, files }) => files.map((path) => ({ name, path }))),
  );
  const deletions = removalsOf(
    repository,
    traced.flatMap(({ files, module }) => (module && files.length === 0 ? module : [])),
  );
  return traced.map(({ mention, earlier, files, module = "" }) => {
    const deletion = deletions.get(module);
    const [edit] = files.flatMap((path) => removalOf(mention.name, path) ?? []);
    const removal: NameRemoval | undefined =
      edit ?? (deletion && { ...deletion, file: module, removed: [], added: [] });
    return { mention, earlier, removal, wasModule: module !== "" };
  });
}

function absentNames(project: Project, repository: Repository): AbsentName[] {
  const filesOf = filesOfNames(project);
  if (!filesOf) return [];
  const suspects = askedNames(project).filter(
    (one) => filesWithName(project, one.name).length === 0 || isMisplaced(project, one),
  );
  const pasts = pastsOf(project, repository, suspects).map((past) => {
    const { mention, removal } = past;
    return {
      ...past,
      removed: removal && { mention: { ...mention, written: mention.name }, removal },
    };
  });
  const before = beforeRemoval(
    project,
    pasts.flatMap(({ removed }) => removed ?? []),
  );
  const gone = new Set(suspects.map(({ name }) => name).filter((name) => filesWithName(project, name).length === 0));
  const balanceOf = memoize((_block: object) => ({ lacking: 0 }));
  for (const { name, block } of mentionedNames(project)) balanceOf(block).lacking += gone.has(name) ? 1 : -2;
  const listsOwnNames = listsOfOwnNames(project);
  return pasts.map(({ mention, removed, ...past }) => {
    const { name, home, block, file } = mention;
    const place = home?.path ?? removed?.removal.file;
    const homeText = place === undefined ? "" : sourceAt(project, place).text;
    return {
      ...mention,
      ...past,
      isGone: gone.has(name),
      definers: definersOf(project, name),
      isInComment: gone.has(name) && (filesOf(name).size > 0 || homeText.includes(name)),
      isUsedAtHome: home !== undefined && hasInCode(sourceAt(project, home.path), name),
      isOlderLine: removed !== undefined && before.hadLine(removed),
      wasThereThen:
        past.earlier.some(({ isFromThen }) => isFromThen) || (removed !== undefined && before.hadMention(removed)),
      isToldByRemoval: () =>
        additions(project).some(({ commit, text }) => commit === removed?.removal.commit && text.includes(name)),
      isLastWordGone: lastWordOf(name).some((word) => filesOf(word).size === 0),
      isFileGone: removed !== undefined && !treeOf(project).has(removed.removal.file),
      mayHavePrefix: withoutPrefix(name).some((rest) => filesOf(rest).size > 0),
      homeText,
      isInFolder: home !== undefined && treeOf(project).isFolder(home.path),
      lookalike: lookalikeOf(treeOf(project), name),
      isAmongStrangers: balanceOf(block).lacking > 3,
      // A key or an option is often derived from another spelling, unlike a function or a type.
      isAmongOwn:
        mention.opensEntry &&
        (mention.isCall || /^[A-Z]+[a-z]/.test(name)) &&
        gone.has(name) &&
        past.earlier.length === 0 &&
        listsOwnNames(groupOf(block)),
      origin: () => originOf(project, file),
      inInstalledSkill: isInstalledSkill(project, file),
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
