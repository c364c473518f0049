/** What the repository's own files say of a ban that was read from a sentence. */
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
const GROWN = 50;

/**
 * Whether the repository bears out the files that a ban names. A path may start at the root, at its file's folder or
 * at some package, and `any` or `enum` may be another language's word.
 */
function namesKnownFiles({ host, root, files }: Project, pattern: EffectPattern, folder: string): boolean {
  const exists = (paths: readonly string[], except: readonly string[] = []): boolean => {
    const [literals, matches, isSpared] = [paths.map(literalOf), gitignoreMatcher(paths), gitignoreMatcher(except)];
    // A few scripts under `.claude/` do not make a language the project's.
    const counts = (name: string): boolean => !name.startsWith(".") || !isAboutCode(pattern) || folder.startsWith(".");
    return files().some(
      (name) => literals.some((part) => name.includes(part)) && counts(name) && matches(name) && !isSpared(name),
    );
  };
  const isOwn = (path: string): boolean => folder !== "" && path.startsWith(`${folder}/`);
  const others = [...("modules" in pattern ? pattern.modules : []), ...(("except" in pattern && pattern.except) || [])];
  if (others.some((path) => isOwn(path) && !exists([path, `${path}.*`]))) return false;
  const paths = ("paths" in pattern && pattern.effect !== "commit" && pattern.paths) || [];
  // A ban on a link would also forbid the file behind it, to which the sentence sends the agent.
  if (paths.some((path) => pattern.effect === "write" && host.linkTarget(join(root, path)) !== undefined)) return false;
  if (paths.length === 0 || (folder === "" && files().length < GROWN)) return true;
  if (folder !== "" || isAboutCode(pattern)) return exists(paths, "except" in pattern ? pattern.except : []);
  // Git may ignore a generated folder, so it is enough that the path's first folder is there.
  return paths.every((path) => !/^[\w.-]+\/./.test(path) || host.stat(join(root, path.replace(/\/.*/, ""))));
}

/**
 * A lone name matches at any depth, but the sentence means one place. Where `rules/` is at the top and also in
 * `.cursor/`, it means the first. In a rules file for `packages/core/**`, `dist/` is that package's.
 */
export function anchored({ files }: Project, pattern: EffectPattern, reach: Where): EffectPattern {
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
