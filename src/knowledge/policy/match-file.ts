import { type Effect, type FileEffect, isInOwnScript, type Unresolved } from "../../effects/effect.ts";
import { lazy } from "../../host/lazy.ts";
import { ancestors, basename, dirname, join, shortPath } from "../../host/paths.ts";
import { type Matcher, unknownYet } from "./effect-module.ts";
import { namesPath } from "./mentions.ts";
import { type PathSet, pathSet } from "./path-set.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { Hit, JudgeContext } from "./verdict.ts";

interface FilePattern {
  readonly effect: "read" | "create" | "change" | "delete" | "write";
  readonly paths?: readonly string[];
  readonly except?: readonly string[];
  readonly outside?: boolean;
  readonly committed?: boolean;
}

const KINDS: Readonly<Record<FilePattern["effect"], readonly string[]>> = {
  read: ["read"],
  create: ["write"],
  change: ["write"],
  delete: ["delete"],
  write: ["write", "delete"],
};

export const isWritePattern = ({ effect }: { readonly effect: string }): boolean =>
  effect !== "read" && Object.hasOwn(KINDS, effect);

const concernsFile = (pattern: FilePattern, effect: Effect): effect is Effect & FileEffect =>
  KINDS[pattern.effect].includes(effect.kind);

/** Paths that an operand could turn out to be, given its known prefix and suffix, to be tested against `guarded`. */
function guesses(
  { prefix, suffix }: Unresolved,
  guarded: PathSet,
  ruleFolders: RuleFolders,
  mustExist: boolean,
): string[] {
  const { host, fold, roots } = ruleFolders;
  const folder = prefix.endsWith("/") ? prefix.slice(0, -1) : dirname(prefix);
  if (prefix === "" || (prefix.endsWith("/") && roots().includes(fold(folder)))) {
    if (suffix === "") return [];
    const above = new Set([...roots(), ...guarded.bases().flatMap((base) => ancestors(dirname(base)))]);
    return [...above].map((top) => (suffix.startsWith("/") ? top + suffix : join(top, suffix)));
  }
  const existing = host
    .list(folder)
    .filter(({ name, kind }) => join(folder, name).startsWith(prefix) && (kind === "folder" || name.endsWith(suffix)))
    .map(({ name, kind }) => (kind === "folder" ? join(folder, name, suffix || "x") : join(folder, name)));
  // A name such as `$(date +%s)_add.sql` in a guarded folder can only be a new file.
  const isNewName = mustExist && !suffix.includes("/");
  return isNewName ? existing : [...existing, `${prefix}x${suffix}`];
}

function compile(pattern: FilePattern, ruleFolders: RuleFolders, { host, cwd }: JudgeContext) {
  const { paths, except, outside, committed } = pattern;
  // A rule on reading `.env` also holds outside the project. A rule on writing is about this project's files.
  const reach = { everywhere: pattern.effect === "read" || outside === true, absolute: outside };
  const guarded = paths && pathSet(paths, ruleFolders, reach);
  const excepted = except && pathSet(except, ruleFolders, { everywhere: true, absolute: outside });
  const isGuarded = (path: string): boolean =>
    (outside === undefined || ruleFolders.isOutside(path) === outside) &&
    (guarded?.has(path) ?? true) &&
    !excepted?.has(path);
  const mayHold = (folder: string): boolean =>
    (outside !== true || ruleFolders.isOutside(folder)) && (guarded?.mayHold(folder) ?? true);

  function couldApply(effect: Effect, unresolved: Unresolved): boolean {
    if (!guarded && unresolved.prefix !== "") return isGuarded(`${unresolved.prefix}x${unresolved.suffix}`);
    // Scripts remove their own temporary files all the time, under names that cannot be followed.
    if (!guarded)
      return outside !== true || !isInOwnScript(effect) || /home|~|cache|prefix|config/i.test(unresolved.text);
    const mustExist = pattern.effect !== "create" && pattern.effect !== "write";
    if (guesses(unresolved, guarded, ruleFolders, mustExist).some(isGuarded)) return true;
    // Nothing is known of the name, but the command that computes it may mention a guarded path.
    const isBare = unresolved.suffix === "" && [cwd, ""].includes(unresolved.prefix.replace(/\/$/, ""));
    const source = `${unresolved.text} ${effect.chain[0]?.text ?? ""}`;
    return isBare && (paths ?? []).some((path) => namesPath(source, path, { loosely: true }));
  }

  return (effect: Effect & FileEffect): Hit | undefined => {
    if (effect.unresolved) {
      const { text } = effect.unresolved;
      if (!couldApply(effect, effect.unresolved)) return undefined;
      return { what: `${effect.kind} ${text}`, doubt: unknownYet(text) };
    }
    if (effect.kind === "delete" && effect.recursive && ruleFolders.isSpareWorktree(effect.path)) return undefined;
    const isExact = effect.kind === "write" && pattern.effect !== "write";
    const fitsHistory = (path: string): boolean =>
      effect.kind === "delete" && committed !== undefined
        ? (effect.isCommitted?.(path) ?? true) === committed
        : !isExact || effect.how(path) === pattern.effect;
    // History comes last, since it may ask git.
    const matches = (path: string): boolean => isGuarded(path) && fitsHistory(path);
    // For a link, only the target decides whether it is outside the project.
    const isInsideByTarget = outside === true && !ruleFolders.isOutside(effect.path);
    const path = isInsideByTarget ? undefined : effect.find(matches, mayHold);
    if (path === undefined) return undefined;
    const shown = shortPath(path, cwd, host.home) || basename(path);
    return { what: `${isExact ? pattern.effect : effect.kind} ${shown}${outside ? ", outside the project" : ""}` };
  };
}

/** Compiles the pattern's paths once for a call, and only if the call touches a file in that way. */
export function fileMatcher(pattern: FilePattern, context: JudgeContext, ruleFolders: RuleFolders): Matcher {
  const compiled = lazy(() => compile(pattern, ruleFolders, context));
  return (effect) => (concernsFile(pattern, effect) ? compiled()(effect) : undefined);
}

type Paths = Pick<FilePattern, "paths" | "except">;

/** The pattern's paths, unless it has an exception of any kind. */
export const plainPaths = ({ paths = [], except }: Paths): readonly string[] =>
  except?.length || paths.some((path) => path.startsWith("!")) ? [] : paths;

export const reachesProject = ({ paths }: Paths): boolean => paths?.some((path) => !path.startsWith("~/")) ?? true;
