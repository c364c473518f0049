import { lazy, memoize } from "../../host/lazy.ts";
import { basename, isInside, join } from "../../host/paths.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import type { RuleFolders } from "./rule-folders.ts";

/** The files that a list of a policy's path patterns names. Paths are absolute; a folder may end in `/`. */
export interface PathSet {
  has(path: string): boolean;
  /** False where nothing below the folder can be in the set. */
  mayHold(folder: string): boolean;
  /** For each pattern, the path up to its first wildcard. */
  bases(): readonly string[];
}

interface Reach {
  /** A pattern with no folder in it, such as `.env`, also holds outside the project. */
  readonly everywhere?: boolean;
  /** A pattern that starts with `/` is an absolute path too. */
  readonly absolute?: boolean;
  /** One more folder that the patterns start from. */
  readonly alsoFrom?: string;
}

/** Large folders that are not the project's own. They are searched only for a pattern that names them. */
const NOT_SEARCHED = new Set([".git", "node_modules"]);
/** A pattern that starts like this is far more often an absolute path than one in the project. */
const SYSTEM_PATH = /^\/(etc|root|(home|Users)\/[\w.-]+)\//;
const SYSTEM_TOPS = ["/etc/", "/root/", "/home/", "/Users/"];
const WILDCARD = /\[[^\]]*\]|[*?\\]/;

// The guard meets each pattern once, and then compiling a regular expression costs more than it saves.
const startsAtTop = (pattern: string): boolean => pattern.startsWith("~/") || pattern.startsWith("./");
const floats = (line: string): boolean => line.startsWith("**/") || !line.slice(0, -1).includes("/");
const isSystemPath = (path: string): boolean =>
  SYSTEM_TOPS.some((top) => path.startsWith(top)) && SYSTEM_PATH.test(path);
const betweenWildcards = (text: string): string[] =>
  text.includes("[") || text.includes("?") || text.includes("\\") ? text.split(WILDCARD) : text.split("*");

/** The longest text that every path which fits the pattern holds. */
export function literalOf(pattern: string): string {
  const trimmed = pattern.trim();
  let longest = "";
  for (const piece of betweenWildcards(startsAtTop(trimmed) ? trimmed.slice(2) : trimmed)) {
    const bare = piece.slice(piece.startsWith("/") ? 1 : 0, piece.endsWith("/") ? -1 : undefined);
    if (bare.length > longest.length) longest = bare;
  }
  return longest;
}

function baseOf(line: string): string {
  const parts = line.split("/").filter(Boolean);
  const wild = parts.findIndex((part) => betweenWildcards(part).length > 1);
  return parts.slice(0, wild === -1 ? undefined : wild).join("/");
}

/** The target of a guarded name that is a link. Many rules name the same file. */
const targetIn = memoize(({ host, fold }: RuleFolders) =>
  memoize((named: string): string | undefined => {
    const real = host.stat(named) && host.realPath(named);
    return real && fold(real) !== named ? fold(real) : undefined;
  }),
);

const touches = (folder: string, base: string): boolean => isInside(folder, base) || isInside(base, folder);

/**
 * Gitignore lines that start from each of some folders. Paths given to it have been through `fold`.
 * A class, because the guard makes one for each rule on files, and closures would fill its memory.
 */
class Lines {
  private readonly lines: readonly string[];
  private readonly positive: readonly string[];
  private readonly literals: readonly string[];
  private readonly tops: () => readonly string[];
  private readonly ruleFolders: RuleFolders;
  /** Lines with no folder in them also hold outside `tops`. */
  private readonly far: boolean;
  private matcher?: (path: string) => boolean;
  private floating?: (path: string) => boolean;
  private anchored?: readonly string[];
  private linked?: readonly { readonly named: string; readonly real: string }[];

  constructor(lines: readonly string[], tops: () => readonly string[], ruleFolders: RuleFolders, far = false) {
    this.lines = lines;
    this.positive = lines.filter((line) => !line.startsWith("!"));
    this.literals = this.positive.map(literalOf);
    this.tops = tops;
    this.ruleFolders = ruleFolders;
    this.far = far;
  }

  bases(lines = this.positive): string[] {
    return lines.map(baseOf).flatMap((base) => this.tops().map((top) => (base === "" ? top : join(top, base))));
  }

  /** A guarded name may be a link, and its target is then the same file. */
  private links() {
    this.linked ??= this.bases().flatMap((named) => {
      const real = this.tops().includes(named) ? undefined : targetIn(this.ruleFolders)(named);
      return real === undefined ? [] : { named, real };
    });
    return this.linked;
  }

  private fits(path: string): boolean {
    // Most paths are ruled out here, before any pattern is compiled.
    if (!this.literals.some((literal) => path.includes(literal))) return false;
    const holders = this.tops().filter((top) => isInside(top, path));
    if (holders.length === 0) return this.far && this.fitsAnywhere(path);
    this.matcher ??= gitignoreMatcher(this.lines);
    return holders.some((top) => this.matcher?.(path.slice(top === "/" ? 1 : top.length + 1)));
  }

  private fitsAnywhere(path: string): boolean {
    this.floating ??= gitignoreMatcher(this.lines.filter((line) => floats(line.replace(/^!/, ""))));
    return this.floating(path.slice(1));
  }

  has(path: string): boolean {
    return (
      this.fits(path) ||
      this.links().some(({ named, real }) => isInside(real, path) && this.fits(named + path.slice(real.length)))
    );
  }

  mayHold(folder: string): boolean {
    const isSearched = this.positive.some(floats) && !NOT_SEARCHED.has(basename(folder));
    if (isSearched && (this.far || this.tops().some((top) => touches(folder, top)))) return true;
    this.anchored ??= this.bases(this.positive.filter((line) => !floats(line)));
    return (
      this.anchored.some((base) => touches(folder, base)) || this.links().some(({ real }) => touches(folder, real))
    );
  }
}

function compile(patterns: readonly string[], ruleFolders: RuleFolders, reach: Reach): PathSet {
  const { fold, roots, homes } = ruleFolders;
  const { alsoFrom } = reach;
  const absolute: string[] = [];
  const inProject: string[] = [];
  const inHome: string[] = [];
  for (const pattern of patterns) {
    const sign = pattern.startsWith("!") ? "!" : "";
    const path = pattern.slice(sign.length);
    const typed = sign + (startsAtTop(path) ? path.slice(1) : path);
    const line = fold(typed === "/" ? "/**" : typed);
    (path.startsWith("~/") ? inHome : inProject).push(line);
    if (reach.absolute ? path.startsWith("/") && path !== "/" : isSystemPath(path)) absolute.push(line);
  }
  const tops = alsoFrom ? lazy(() => [...new Set([...roots(), fold(alsoFrom)])]) : roots;
  const groups: Lines[] = [];
  if (absolute.length > 0) groups.push(new Lines(absolute, () => ["/"], ruleFolders));
  if (inProject.length > 0) groups.push(new Lines(inProject, tops, ruleFolders, reach.everywhere));
  if (inHome.length > 0) groups.push(new Lines(inHome, homes, ruleFolders));
  return {
    has: (path) => groups.some((group) => group.has(fold(path))),
    mayHold: (folder) => groups.some((group) => group.mayHold(fold(folder).replace(/(?<=.)\/$/, ""))),
    bases: () => groups.flatMap((group) => group.bases()),
  };
}

const compiledFor = memoize((_: RuleFolders) => new Map<string, PathSet>());

export function pathSet(patterns: readonly string[], ruleFolders: RuleFolders, reach: Reach = {}): PathSet {
  const compiled = compiledFor(ruleFolders);
  const key = `${reach.everywhere} ${reach.absolute} ${reach.alsoFrom}\0${patterns.join("\0")}`;
  const set = compiled.get(key) ?? compile(patterns, ruleFolders, reach);
  compiled.set(key, set);
  return set;
}
