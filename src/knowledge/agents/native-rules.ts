import type { EffectPattern, Rule } from "../policy/policy.ts";

// The parts of a rule that a matcher of plain text can carry without blocking anything that the rule permits.

const isPlain = (text: string): boolean => /^[\w@%+=:,./ -]+$/.test(text);

/** Commands that the pattern matches whatever follows them. */
export function commandPrefixes(pattern: EffectPattern): string[] {
  if (pattern.effect !== "run" || pattern.without?.length || pattern.except?.length || pattern.downloaded) return [];
  const endings = pattern.with?.length ? pattern.with.map((option) => ` ${option}`) : [""];
  return (pattern.commands ?? []).flatMap((command) => endings.map((end) => command.trim() + end)).filter(isPlain);
}

/** Commands that the pattern matches as they stand. A prefix would also catch them with `--dry-run`. */
export function exactCommands(pattern: EffectPattern): string[] {
  if (pattern.effect === "skip-hooks") return ["git commit --no-verify", "git push --no-verify"];
  if (pattern.effect !== "push" || pattern.delete || pattern.lease) return [];
  const flags = pattern.force ? [" --force", " -f"] : [""];
  const remotes = pattern.remotes ?? ["origin"];
  const named = remotes.flatMap((remote) => (pattern.branches ?? []).map((branch) => ` ${remote} ${branch}`));
  const targets = pattern.branches || pattern.remotes ? named : ["", " origin HEAD"];
  return flags.flatMap((flag) => targets.map((target) => `git push${flag}${target}`)).filter(isPlain);
}

/** The path patterns on which the list forbids one of `effects` without exception. */
export function pathsWithout(patterns: Rule["deny"], ...effects: readonly EffectPattern["effect"][]): string[] {
  return patterns.flatMap((pattern) => {
    if (!effects.includes(pattern.effect) || !("paths" in pattern) || pattern.except?.length) return [];
    const paths = pattern.paths ?? [];
    return "outside" in pattern || "committed" in pattern || paths.some((path) => path.startsWith("!")) ? [] : paths;
  });
}

/** Paths that may not be created, changed or deleted. */
export function frozenPaths(patterns: Rule["deny"]): string[] {
  const [created, changed, deleted] = (["create", "change", "delete"] as const).map((effect) =>
    pathsWithout(patterns, effect, "write"),
  );
  return (created ?? []).filter((path) => changed?.includes(path) && deleted?.includes(path));
}

export const closedHosts = (pattern: EffectPattern): readonly string[] =>
  pattern.effect === "fetch" && !pattern.except?.length ? (pattern.hosts ?? []) : [];

/** Whether a gitignore pattern starts at its base folder, and does not match at any depth. */
export const isAnchored = (pattern: string): boolean => /\/./.test(pattern) && !pattern.startsWith("**/");

/** A gitignore pattern as globs that start at the project's folder. */
export function asGlobs(pattern: string): string[] {
  const path = pattern.replace(/^\/|\/$/g, "");
  const rooted = isAnchored(pattern) || path.startsWith("**") ? path : `**/${path}`;
  if (pattern.endsWith("/")) return [`${rooted}/**`];
  return /[*.][^/]*$/.test(path) ? [rooted] : [rooted, `${rooted}/**`];
}
