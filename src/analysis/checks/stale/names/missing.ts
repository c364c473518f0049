import { removalsOf } from "../../../../host/history.ts";
import type { Repository } from "../../../../host/host.ts";
import { defines, receives, TEST_FILE } from "../../../../knowledge/content/definitions.ts";
import type { Project } from "../../project.ts";
import { beforeRemoval } from "../before-removal.ts";
import { isBelow, treeOf } from "../tree.ts";
import { askedNames, definersOf, filesOfNames, filesWithName, hasInCode, sourceAt } from "./code.ts";
import { severityOfName } from "./evidence.ts";
import { type EarlierLine, earlierLines, earlierModules, type NameRemoval, nameRemovals } from "./history.ts";
import { isDistinctive, type NameMention } from "./mentions.ts";
import { severityOfUnknown } from "./never-there.ts";

/** A name that is not in the code, or not in the file where the text puts it. */
export interface MissingName extends NameMention {
  readonly severity: "warning" | "info";
  readonly isGone: boolean;
  readonly removal?: NameRemoval;
}

/** The file in which a name was defined, or else used. One that has gone may only have moved, with the name in it. */
function likeliestFile(project: Project, name: string, earlier: readonly EarlierLine[]): string | undefined {
  const rank = ({ text, path, isFromThen }: EarlierLine): number =>
    (defines(text, name, path) ? 8 + 2 * Number(treeOf(project).isFile(path)) : 0) +
    4 * Number(!TEST_FILE.test(path)) +
    Number(isFromThen);
  return earlier.toSorted((a, b) => rank(b) - rank(a))[0]?.path;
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
      module ||
      /[.:]/.test(mention.written) ||
      earlier.some(({ text, path }) => defines(text, name, path) || receives(text, name));
    const files = [
      home && isFile(home.path) ? home.path : [],
      (mayBeOwn && likeliestFile(project, name, earlier)) || [],
    ].flat();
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
      edit ?? (deletion && { ...deletion, file: module, removed: [], allRemoved: [], added: [] });
    return { ...mention, isGone: isGone(mention.name), earlier, removal, wasModule: module !== "" };
  });
}

export function missingNames(project: Project): MissingName[] {
  if (!project.repository || !filesOfNames(project)) return [];
  const suspects = askedNames(project).filter(
    (one) => filesWithName(project, one.name).length === 0 || isMisplaced(project, one),
  );
  const pasts = pastsOf(project, project.repository, suspects);
  const outdated = ({ file, start, name }: NameMention, removal: NameRemoval) => ({
    mention: { file, start, written: name },
    removal,
  });
  const before = beforeRemoval(
    project,
    pasts.flatMap((past) => (past.removal ? outdated(past, past.removal) : [])),
  );
  function severityOf(past: (typeof pasts)[number]) {
    const { removal, earlier, isGone } = past;
    if (!removal) return isGone && earlier.length === 0 ? severityOfUnknown(project, past) : undefined;
    const wasThereThen = earlier.some(({ isFromThen }) => isFromThen) || before.hadMention(outdated(past, removal));
    const isOlderLine = before.hadLine(outdated(past, removal));
    return severityOfName(project, { ...past, removal, wasThereThen, isOlderLine });
  }
  const missing = pasts.flatMap((past) => {
    const severity = severityOf(past);
    return severity ? { ...past, severity } : [];
  });
  // When `Client` of `Client.connect` is gone, `connect` is no second finding.
  const ends = new Set(missing.map(({ file, start, name }) => `${file.path} ${start + name.length + 1}`));
  return missing.filter(({ file, start, name, written }) => name === written || !ends.has(`${file.path} ${start}`));
}
