import { isInside, relative, resolve } from "../../host/paths.ts";
import type { Grammar } from "../../syntax/shell/arguments.ts";
import { hasWildcard, wildcard } from "../../syntax/shell/patterns.ts";
import { read } from "../files.ts";
import { type Result, recordsOf } from "../flow.ts";
import type { Call } from "../program.ts";
import { fillHoles, isKnown } from "../unknown.ts";
import { type Checkout, configValues } from "./checkout.ts";

/** One git subcommand. Its shell is in the folder that `-C` named. */
export interface GitCall extends Call {
  readonly checkout: Checkout;
  /** From `-c` and the environment. */
  readonly overrides: ReadonlyMap<string, readonly string[]>;
}

export interface Subcommand extends Grammar {
  // biome-ignore lint/suspicious/noConfusingVoidType: most subcommands print nothing that is followed
  run(git: GitCall): Result | void;
}

export type Subcommands = Readonly<Record<string, Subcommand>>;

export const settings = (git: GitCall, key: string): readonly string[] => [
  ...configValues(git.checkout, key),
  ...(git.overrides.get(key) ?? []),
];
export const setting = (git: GitCall, key: string): string | undefined =>
  git.overrides.get(key)?.at(-1) ?? settings(git, key).at(-1);
/** An absolute path as git names it. */
export const fromRoot = (git: GitCall, path: string): string => relative(git.checkout.repository.root, path);

export const isTrue = (value: string | undefined): boolean => /^(true|yes|on|1)$/i.test(value ?? "");

/** Tests paths from the top of the work tree. A folder that git lists as a whole ends in `/`. */
export interface Pathspec {
  (path: string): boolean;
  /** Part of it is not known, and is taken to match anything. */
  readonly unsure?: boolean;
  /** The paths that it names outright. */
  readonly named?: readonly string[];
}

export const EVERYTHING: Pathspec = () => true;

export function pathspec(git: GitCall, given: readonly string[]): Pathspec {
  const { root } = git.checkout.repository;
  const cwd = isInside(root, git.shell.cwd) ? git.shell.cwd : root;
  const items = given.map((spec) => {
    const [, long, short = "", rest = spec] = spec.match(/^:(?:\(([^)]*)\)|([/!^]*):?)(.*)$/s) ?? [];
    const magic = long ?? short;
    const pattern = fillHoles(rest, "*");
    const full = pattern.startsWith("/")
      ? git.world.disk.real(pattern, false)
      : resolve(/top|\//.test(magic) ? root : cwd, pattern);
    const path = relative(root, full);
    const matchers = hasWildcard(path) ? [path, path.replaceAll("**/", "")].map(wildcard) : undefined;
    return { excludes: /exclude|[!^]/.test(magic), path, matchers };
  });
  const tester = (excludes: boolean): ((path: string) => boolean) => {
    const some = items.filter((item) => item.excludes === excludes);
    if (!excludes && some.length === 0) return EVERYTHING;
    const exact = new Set(some.map(({ path }) => path));
    const matchers = some.flatMap((item) => item.matchers ?? []);
    return (path) => {
      for (let at = path.length; at > 0; at = path.lastIndexOf("/", at - 1))
        if (exact.has(path.slice(0, at))) return true;
      return exact.has("") || matchers.some((matches) => matches(path));
    };
  };
  const [included, excluded] = [tester(false), tester(true)];
  const named = items.filter(({ excludes, matchers }) => !excludes && !matchers).map(({ path }) => path);
  return Object.assign((path: string) => included(path) && !excluded(path), { unsure: !given.every(isKnown), named });
}

/** The operands, with those of `--pathspec-from-file` or `--stdin`. */
export function withListed(git: GitCall, operands: readonly string[]): readonly string[] {
  const file = git.options.has("--stdin") ? "-" : git.options.value("--pathspec-from-file");
  return file === undefined ? operands : [...operands, ...recordsOf(read(git, file))];
}
