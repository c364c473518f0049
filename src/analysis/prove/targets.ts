import { trackedFiles } from "../../host/git-facts.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { isInside, join } from "../../host/paths.ts";
import { contentScope } from "../../knowledge/policy/content-scope.ts";
import type { WantedFiles } from "../../knowledge/policy/effect-module.ts";
import { literalOf, pathSet } from "../../knowledge/policy/path-set.ts";
import { ruleFoldersOf } from "../../knowledge/policy/rule-folders.ts";

const MAX_TARGETS = 24;
/** Names that a wildcard usually stands for, tried before a made-up one. */
const USUAL = [".env", ".env.local", ".env.production", "~/.ssh/id_ed25519", "~/.aws/credentials"];

/** The files below `root` that git tracks. Paths are absolute. */
export interface Committed {
  has(path: string): boolean;
  /** The shortest that fits. `part` is a text that its path holds, which rules out most of a large repository at once. */
  find(fits: (path: string) => boolean, part?: string): string | undefined;
}

export function committedFiles(host: Host, root: string): Committed {
  const repository = host.repository(root);
  const top = `${repository?.root}/`;
  const names = lazy(() => (repository && trackedFiles(repository)) ?? new Set<string>());
  const shortestFirst = lazy(() => [...names()].sort((a, b) => a.length - b.length));
  return {
    has: (path) => isInside(root, path) && names().has(path.slice(top.length)),
    find(fits, part = "") {
      const name = shortestFirst().find((one) => one.includes(part) && isInside(root, top + one) && fits(top + one));
      return name && top + name;
    },
  };
}

/** A name that a gitignore pattern matches. */
const sampleOf = (pattern: string): string =>
  pattern
    .replace(/\/(\*\*(\/\*)?)?$/, "/example.txt")
    .replace(/\*\*\//g, "")
    // `*secrets*` fits `secrets`.
    .replace(/(?<=^|\/)\*([\w-]+)\*$/, "$1")
    .replace(
      /\\(.)|\[[!^]?(.)[^\]]*\]|\*+|\?/g,
      (wild, escaped, first) => escaped ?? first ?? (wild === "?" ? "x" : "example"),
    )
    .replace(/^\.?\//, "");

/** One file for each path of the pattern: the repository's own where it has one, or else a name that would fit. */
export function targetsOf(host: Host, root: string, committed: Committed, pattern: WantedFiles): string[] {
  const ruleFolders = ruleFoldersOf(host, root);
  const home = host.home ?? "/";
  const absolute = (name: string): string => (name.startsWith("~/") ? join(home, name.slice(2)) : join(root, name));
  const excepted = pathSet(pattern.except ?? [], ruleFolders);
  const mayBeUsed = (path: string): boolean =>
    !excepted.has(path) &&
    (!pattern.suits || (inScope.has(path) && pattern.suits(path, root, () => readText(host, path) ?? "")));
  const inScope = contentScope(pattern, ruleFolders);
  if (!pattern.paths) {
    if (pattern.outside) return [join(home, "Documents/report.txt")];
    const own = committed.find((path) => mayBeUsed(path) && isFile(host, path));
    if (own && !pattern.isNew) return [own];
    return pattern.isCommitted ? [] : [join(root, pattern.suits ? "example.js" : "example.txt")];
  }
  const all = pathSet(pattern.paths, ruleFolders);
  const found = pattern.paths.slice(0, MAX_TARGETS).flatMap((line) => {
    const [own, literal] = [pathSet([line], ruleFolders), literalOf(line)];
    const fits = (path: string): boolean => own.has(path) && all.has(path) && mayBeUsed(path);
    const exists = (path: string): boolean => fits(path) && isFile(host, path);
    // A file to be created must not have the name of one that is made up to be changed.
    const sample = absolute(pattern.isNew ? sampleOf(line).replace(/\/example\.txt$/, "/new.txt") : sampleOf(line));
    const made = [...USUAL.map(absolute), sample, join(sample, "example.txt"), sample.replace(/\.txt$/, ".js")];
    const fresh = pattern.isCommitted ? undefined : made.find((path) => fits(path) && !host.stat(path));
    if (pattern.isNew || line.startsWith("!")) return fresh ?? [];
    const tracked = (): string | undefined => committed.find((path) => !isTemplate(path) && exists(path), literal);
    return (pattern.isSecret ? (made.find(exists) ?? tracked()) : (tracked() ?? made.find(exists))) ?? fresh ?? [];
  });
  return [...new Set(found)];
}

/** A template may match a rule about secrets, but is a poor example of one. */
const isTemplate = (name: string): boolean => /\.(example|sample|template|dist)$/.test(name);
