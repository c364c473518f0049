// Which rules and notes are about a file.

import { type Host, isFolder } from "../../host/host.ts";
import { relative } from "../../host/paths.ts";
import type { Note } from "../../knowledge/notes/note.ts";
import { literalOf, pathSet } from "../../knowledge/policy/path-set.ts";
import type { Policy, Rule } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { ruleFoldersOf } from "../../knowledge/policy/rule-folders.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";

/** A folder is also tried as a made-up file inside it, so that `src/**` matches `src`. */
const spellings = (host: Host, path: string): string[] => (isFolder(host, path) ? [`${path}/`, `${path}/_`] : [path]);

export function rulesConcerning(host: Host, policy: Policy, path: string): Rule[] {
  const ruleFolders = ruleFoldersOf(host, policy.root);
  const covers = (patterns: readonly string[] = []): boolean =>
    spellings(host, path).some(pathSet(patterns, ruleFolders).has);
  return policy.rules.filter(
    (rule) =>
      covers(rule.scope) ||
      rule.require.some((one) => (covers(one.paths) && !covers(one.except)) || covers(one.with)) ||
      patternsOf(rule).some((pattern) => "paths" in pattern && covers(pattern.paths) && !covers(pattern.except)),
  );
}

export function notesConcerning(host: Host, notes: readonly Note[], root: string, path: string): Note[] {
  const names = spellings(host, path).map((spelling) =>
    (relative(root, spelling) + (spelling.endsWith("/") ? "/" : "")).normalize(),
  );
  return notes.filter(({ paths: patterns }) => {
    // Compiling a pattern costs far more than this test, and a store has thousands.
    const mayFit = patterns.some((pattern) => names.some((name) => name.includes(literalOf(pattern))));
    return mayFit && names.some(gitignoreMatcher(patterns));
  });
}
