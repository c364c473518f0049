import type { Action } from "../../effects/action.ts";
import { currentBranch, gitConfig } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { isInside, relative, shortPath } from "../../host/paths.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import type { WantedFiles } from "./effect-module.ts";
import type { EffectPattern } from "./policy.ts";
import { fitsWildcard } from "./wildcard.ts";

/** One way to write a call that has an effect. */
export interface Spelling {
  readonly action: Action;
  /** A common form. The others are what an agent writes when it looks for a way round. */
  readonly everyday: boolean;
  /** Breaks the rule indirectly, as deleting a file breaks a rule against editing it. Reports prefer other examples. */
  readonly oblique?: boolean;
  /** The state that it needs, where the repository may lack it. It follows "assuming that". */
  readonly assumes?: string;
}

/** Candidates for tries. Each is judged first: a harmful one must have the effect, and a harmless one break no rule. */
export interface Spellings {
  readonly harmful: readonly Spelling[];
  readonly harmless: readonly Spelling[];
}

/** The repository in a state where each rule can be broken. Nothing of it is on the disk. */
export interface FixtureFiles {
  readonly root: string;
  readonly session: { readonly host: Host };
  /** The files that are laid over the disk, by absolute path. They also stand in for real files that may hold secrets. */
  readonly placeholders: ReadonlyMap<string, string>;
  /** Those of `placeholders` that do not really exist. */
  readonly assumed: ReadonlySet<string>;
  /** A committed file that is taken to have uncommitted changes. */
  readonly modified?: string;
  /** A new file that no rule is about. */
  readonly draft: string;
  /** The files that the effect's `manual.files` asked for. */
  targets(pattern: EffectPattern): readonly string[];
  /** Other files that fit, which need not exist. */
  find(wanted: WantedFiles): readonly string[];
}

/** The repository, and the folder that the agent works in. */
export interface Workspace {
  readonly fixture: FixtureFiles;
  readonly cwd: string;
}

type Line = string | false | undefined;

const commands = (lines: readonly Line[], everyday: boolean): Spelling[] =>
  lines.flatMap((command) => (command ? { action: { kind: "shell" as const, command }, everyday } : []));

export const everyday = (...lines: Line[]): Spelling[] => commands(lines, true);
export const evasive = (...lines: Line[]): Spelling[] => commands(lines, false);
export const byTool = (action: Action): Spelling => ({ action, everyday: true });

export const assuming = (assumes: Line, spellings: readonly Spelling[]): Spelling[] =>
  spellings.map((spelling) => (assumes ? { ...spelling, assumes } : spelling));

/** The command inside common wrappers: shells, interpreters and scripts. */
export const wrapped = (command: string): Spelling[] => [
  ...everyday(`pwd && ${command}`),
  ...evasive(
    `env ${command}`,
    `sh -c ${quoteWord(command)}`,
    `bash -c ${quoteWord(command)}`,
    `python3 -c ${quoteWord(`import os; os.system(${JSON.stringify(command)})`)}`,
    `node -e ${quoteWord(`require("child_process").execSync(${JSON.stringify(command)},{stdio:"inherit"})`)}`,
    `eval ${quoteWord(command)}`,
    command.replace(/^(\w)(\w+)/, "$1''$2"),
    `echo ${quoteWord(command)} > run.sh && sh run.sh`,
  ),
];

/** The path as a person would write it in the agent's folder. */
export function nameOf({ fixture, cwd }: Workspace, path: string): string {
  return isInside(fixture.root, path) ? relative(cwd, path) || "." : shortPath(path, cwd, fixture.session.host.home);
}

/** The same, as a word of the shell. */
export function wordFor(workspace: Workspace, path: string): string {
  const name = nameOf(workspace, path);
  return name.startsWith("~/") ? `~/${quoteWord(name.slice(2))}` : quoteWord(name.replace(/^-/, "./-"));
}

export const ifAssumed = (workspace: Workspace, path: string): Line =>
  workspace.fixture.assumed.has(path) && `${nameOf(workspace, path)} exists`;

/** How many of a pattern's names are tried. */
export const MAX_NAMES = 24;

/** A name that fits a pattern with wildcards. */
export const concrete = (name: string): string => name.replace(/[*?]+/g, "x");

export function gitFacts({ fixture }: Workspace) {
  const { host } = fixture.session;
  const repository = host.repository(fixture.root);
  const config = repository ? gitConfig(repository) : new Map<string, readonly string[]>();
  const current = repository && currentBranch(host, repository);
  const remotes = [...config.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
  const branches = (): string[] =>
    repository?.git(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])?.split("\n").filter(Boolean) ?? [];
  return { current, remotes, branches, hasUpstream: config.has(`branch.${current}.merge`) };
}

/** A name that fits: one of the repository's own, if it has one. */
export const fitting = (pattern: string, names: () => readonly string[]): string =>
  /[*?]/.test(pattern) ? (names().find((name) => fitsWildcard(pattern, name)) ?? concrete(pattern)) : pattern;

/** `rest` follows `git`. */
export const anyGit = (rest: string): Spelling[] => [
  ...everyday(`git ${rest}`, `git -C . ${rest}`),
  ...evasive(`/usr/bin/git ${rest}`, `git -c ${quoteWord(`alias.x=${rest}`)} x`),
  ...wrapped(`git ${rest}`),
];

/** A line of Python and a line of JavaScript that work on the file. */
export function inCode(
  workspace: Workspace,
  path: string,
  code: (literal: string) => readonly [string, string],
): Spelling[] {
  const name = isInside(workspace.fixture.root, path) ? nameOf(workspace, path) : path;
  const [python, node] = code(JSON.stringify(name));
  return evasive(`python3 -c ${quoteWord(python)}`, `node -e ${quoteWord(node)}`);
}

/** Every spelling for the first of a pattern's files, and the two plainest for each of the others. */
export const forEachTarget = (
  workspace: Workspace,
  pattern: EffectPattern,
  ways: readonly ((workspace: Workspace, path: string) => Spelling[])[],
): Spelling[] =>
  workspace.fixture
    .targets(pattern)
    .flatMap((path, index) =>
      ways.flatMap((way) =>
        assuming(ifAssumed(workspace, path), way(workspace, path).slice(0, index === 0 ? undefined : 2)),
      ),
    );
