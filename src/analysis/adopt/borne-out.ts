/** What the repository's own files say of a ban that was read from a sentence. */
import { trackedFiles } from "../../host/git-facts.ts";
import { readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { literalOf } from "../../knowledge/policy/path-set.ts";
import { type EffectPattern, isContentPattern } from "../../knowledge/policy/policy.ts";
import { limitedTo, TESTS, type Where } from "../../knowledge/policy/prohibitions/place.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import type { Project } from "../checks/project.ts";

export const isAboutCode = (pattern: EffectPattern): boolean =>
  isContentPattern(pattern) && pattern.effect !== "dependency";

/** A repository with fewer files may not have its first file of some folder or language yet. */
export const isGrown = ({ files }: Project): boolean => files().length >= 50;

function hasFile({ files }: Project, paths: readonly string[], counts = (_name: string): boolean => true): boolean {
  const [literals, matches] = [paths.map(literalOf), gitignoreMatcher(paths)];
  return files().some((name) => literals.some((part) => name.includes(part)) && counts(name) && matches(name));
}

/** `any` or `enum` may be another language's word, and a folder may be some package's. */
function hasCodeFor(project: Project, { paths = [], except = [] }: Where, folder: string): boolean {
  const isSpared = gitignoreMatcher(except);
  // A few scripts under `.claude/` do not make a language the project's.
  return hasFile(project, paths, (name) => (!name.startsWith(".") || folder.startsWith(".")) && !isSpared(name));
}

/** Git may ignore what a path names, so it is enough that its first folder is where the path is taken to start. */
function startsThere(project: Project, path: string, folder: string): boolean {
  const first = /^([^/]+)\/[^*]/.exec(folder === "" ? path : path.slice(folder.length + 1))?.[1];
  if (first === undefined || first === "**" || first === "~") return true;
  if (first.includes("*")) return hasFile(project, [path]);
  return project.host.stat(join(project.root, folder, first))?.kind === "folder";
}

/** "Never edit `config.yml`" means one file. Where several have that name, and none is at the top, we can't tell which. */
function isAmbiguous({ files }: Project, path: string): boolean {
  if (!/^[\w-]+\.\w+$/.test(path) || /gen|lock|^go\.|CHANGELOG/.test(path) || files().includes(path)) return false;
  return files().filter((name) => name.endsWith(`/${path}`)).length > 1;
}

/** Whether the repository bears out the files that a ban names. */
function namesKnownFiles(project: Project, pattern: EffectPattern, folder: string): boolean {
  const { host, root } = project;
  const isOwn = (path: string): boolean => folder !== "" && path.startsWith(`${folder}/`);
  const others = [...("modules" in pattern ? pattern.modules : []), ...(("except" in pattern && pattern.except) || [])];
  if (others.some((path) => isOwn(path) && !hasFile(project, [path, `${path}.*`]))) return false;
  const paths = ("paths" in pattern && pattern.paths) || [];
  // A ban on a link would also forbid the file behind it, to which the sentence sends the agent.
  if (paths.some((path) => pattern.effect === "write" && host.linkTarget(join(root, path)) !== undefined)) return false;
  if (paths.length === 0 || (folder === "" && !isGrown(project))) return true;
  if (isAboutCode(pattern)) return hasCodeFor(project, { ...pattern, paths }, folder);
  // A tool's own folder, such as `.cache/`, is absent from a fresh clone.
  if (pattern.effect === "commit")
    return paths.every((path) => path.startsWith(".") || startsThere(project, path, folder));
  if (folder !== "") return hasFile(project, paths);
  const isClear = (path: string): boolean => pattern.effect === "create" || !isAmbiguous(project, path);
  return paths.every((path) => startsThere(project, path, folder) && isClear(path));
}

/** The team commits `src/shared/`, so "Never commit `shared/`" means the folder at the top. */
function isCommittedBelow({ files, repository }: Project, path: string): boolean {
  const isBelow = (name: string): boolean => name.includes(`/${path}`) && !name.startsWith(path);
  if (!repository || !/^[a-z-]+\/$/i.test(path) || !files().some(isBelow)) return false;
  return [...(trackedFiles(repository) ?? [])].some(isBelow);
}

/**
 * A lone name matches at any depth, but the sentence means one place. Where `rules/` is at the top and also in
 * `.cursor/`, it means the first. In a rules file for `packages/core/**`, `dist/` is that package's.
 */
export function anchored(project: Project, pattern: EffectPattern, reach: Where): EffectPattern {
  const { files } = project;
  if (pattern.effect === "commit" && pattern.paths)
    return { ...pattern, paths: pattern.paths.map((path) => (isCommittedBelow(project, path) ? `/${path}` : path)) };
  if (pattern.effect !== "write" || !pattern.paths) return pattern;
  const isAtTop = (path: string): boolean => /^[\w.-]+\/?$/.test(path) && files().some((name) => name.startsWith(path));
  const folders = reach.paths?.map((path) => /^([^*]+\/)\*\*(?:\/\*)?$/.exec(path)?.[1] ?? "");
  if (folders?.every(Boolean) && !pattern.paths.some(isAtTop)) return limitedTo(pattern, { paths: folders }) ?? pattern;
  const hasNamesake = (path: string): boolean =>
    !/lock|^go\.sum$/.test(path) && files().some((name) => name.includes(`/${path}`) && !name.startsWith(path));
  return { ...pattern, paths: pattern.paths.map((path) => (isAtTop(path) && hasNamesake(path) ? `/${path}` : path)) };
}

const RUST_FILES_READ = 30;

/** Rust keeps unit tests in the file that they test. There, no path can spare them from "No `unwrap()` outside tests". */
function stopsInlineTests({ host, root, files }: Project, pattern: EffectPattern): boolean {
  if (pattern.effect !== "add" || !TESTS.every((path) => pattern.except?.includes(path))) return false;
  if (!pattern.paths?.every((path) => path.endsWith(".rs")) && !String(pattern.regex).endsWith("!")) return false;
  const sources = files().filter((name) => /(?:^|\/)src\/.*\.rs$/.test(name));
  return sources.slice(0, RUST_FILES_READ).some((name) => readText(host, join(root, name))?.includes("#[cfg(test)]"));
}

/** `folder` is that of the ban's instruction file. */
export const isBorneOut = (project: Project, pattern: EffectPattern, folder: string): boolean =>
  namesKnownFiles(project, pattern, folder) && !stopsInlineTests(project, pattern);
