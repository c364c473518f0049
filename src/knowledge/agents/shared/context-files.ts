import { type Host, isFile, readText } from "../../../host/host.ts";
import { basename, dirname, isInside, join } from "../../../host/paths.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import type { AgentContext, ContextFile, Scope, SkippedFile } from "../context.ts";
import type { Session } from "../session.ts";

/** A rule file that applies to some paths only. */
export interface ScopedRule {
  readonly path: string;
  /** The line of its patterns. */
  readonly at: Place;
  readonly patterns: readonly string[];
  /** The folder that the patterns start from. */
  readonly base: string;
  /** A key that another client scopes with and this one does not, and the key to write. */
  readonly strayKey?: { readonly name: string; readonly at: Place; readonly instead: string };
  /** Tests a path, relative to `base`, against one pattern. */
  matcher(pattern: string): (path: string) => boolean;
}

/** A rule file with its content. With no patterns, it is not scoped. */
export interface RuleFile extends ScopedRule {
  readonly scope: Scope;
  readonly text: string;
  readonly description: string;
}

export function ruleAsFile({ path, scope, text, patterns }: RuleFile, why: string): ContextFile {
  return { path, kind: "rule", scope, why, text, ...(patterns.length > 0 && { patterns }) };
}

/** An instruction file as it is on disk. One that cannot be read has no text. */
export function instructionsAt(host: Host, path: string, why: string, scope: Scope = "project"): ContextFile {
  return { path, kind: "instructions", scope, why, text: readText(host, path) ?? "" };
}

export const ruleCovers = (rule: ScopedRule, path: string): boolean =>
  isInside(rule.base, path) &&
  rule.patterns.some((pattern) => rule.matcher(pattern)(path.slice(rule.base.length).replace(/^\//, "")));

export const waiting = ({ path, patterns, at }: ScopedRule): SkippedFile => ({
  path,
  reason: "waiting",
  why: `It loads after a read of ${patterns.join(", ")}.`,
  cause: at,
});

/** An agent's `isUsedIn`, by the names at the top of a project. */
export const hasAnyOf =
  (...names: readonly string[]) =>
  (host: Host, root: string): boolean =>
    names.some((name) => host.stat(join(root, name)));

/** The project's files that have one of `names`, whether they load or not. */
export function filesNamed({ host, cwd }: Session, names: readonly string[]): string[] {
  const repository = host.repository(cwd);
  const listed =
    repository
      ?.files()
      ?.filter((file) => names.some((name) => file.endsWith(name)) && names.includes(basename(file))) ?? [];
  const all = [...names.map((name) => join(cwd, name)), ...listed.map((file) => join(repository?.root ?? cwd, file))];
  return [...new Set(all)].filter((path) => isFile(host, path));
}

/** Files that load once the agent reads in their folder. */
export const waitingInFolders = (paths: readonly string[]): SkippedFile[] =>
  paths.map((path) => ({ path, reason: "waiting", why: `It loads after a read in ${basename(dirname(path))}/.` }));

/** Keeps the first reason for each skipped file, and drops files that load by another route. */
export function neverSent(host: Host, skipped: readonly SkippedFile[], sent: readonly ContextFile[]): SkippedFile[] {
  const real = (path: string): string => host.realPath(path) ?? path;
  const settled = new Set(sent.map(({ path }) => real(path)));
  return skipped.filter(({ path }) => !settled.has(real(path)) && settled.add(real(path)));
}

/** A file without text counts as skipped. */
export function contextOf(
  host: Host,
  parts: Pick<AgentContext, "start" | "skipped"> & Partial<AgentContext>,
): AgentContext {
  const { start, onDemand = [], listed = [] } = parts;
  const loaded = (files: readonly ContextFile[]): ContextFile[] => files.filter(({ text }) => text.trim() !== "");
  const empty = [...start, ...onDemand].map(({ path }) => ({ path, reason: "empty", why: "It has no text." }));
  const skipped = neverSent(host, [...empty, ...parts.skipped], loaded([...start, ...onDemand]));
  return { start: loaded(start), onDemand: loaded(onDemand), listed, skipped };
}
