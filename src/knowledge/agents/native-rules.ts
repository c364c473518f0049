import type { NativeForms } from "../policy/effect-module.ts";
import { manualOf } from "../policy/match.ts";
import type { Rule } from "../policy/policy.ts";

// The parts of a rule that a matcher of plain text can carry without blocking anything that the rule permits.

const isPlain = (text: string): boolean => /^[\w@%+=:,./ -]+$/.test(text);

/** One kind of form, from all the patterns of a list. */
export function nativeForms(patterns: Rule["deny"], kind: keyof NativeForms): string[] {
  const forms = patterns.flatMap((pattern) => manualOf(pattern).native?.(pattern)[kind] ?? []);
  return kind === "prefixes" || kind === "commands" ? forms.filter(isPlain) : forms;
}

/** Paths that may not be created, changed or deleted. */
export function frozenPaths(patterns: Rule["deny"]): string[] {
  const [changed, deleted] = [nativeForms(patterns, "change"), nativeForms(patterns, "delete")];
  return nativeForms(patterns, "create").filter((path) => changed.includes(path) && deleted.includes(path));
}

/** Whether a gitignore pattern starts at its base folder, and does not match at any depth. */
export const isAnchored = (pattern: string): boolean => /\/./.test(pattern) && !pattern.startsWith("**/");

/** A gitignore pattern as globs that start at the project's folder. */
export function asGlobs(pattern: string): string[] {
  const path = pattern.replace(/^\/|\/$/g, "");
  const rooted = isAnchored(pattern) || path.startsWith("**") ? path : `**/${path}`;
  if (pattern.endsWith("/")) return [`${rooted}/**`];
  return /[*.][^/]*$/.test(path) ? [rooted] : [rooted, `${rooted}/**`];
}
