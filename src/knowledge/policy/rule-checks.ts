import { ignoredAmong } from "../../host/git-facts.ts";
import { type Host, isFile } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import { withoutBraces } from "./fields.ts";
import { GUARD_FOLDER } from "./installed-files.ts";
import { pathSet } from "./path-set.ts";
import type { Moment, Policy, Rule } from "./policy.ts";
import { adviceOf } from "./refusal.ts";
import { ruleFoldersOf } from "./rule-folders.ts";

const SHOWN_LINES = 40;
const SHOWN_LENGTH = 6000;
const FILES = "{files}";
/** Well below what any system allows for the arguments of one command. */
const MAX_ARGUMENTS_LENGTH = 30_000;
/** cmd takes 8,191 characters, and on Windows it starts most tools of a Node project. */
const MAX_IN_CMD = 2500;

/** How many times in a row a failing check sends an agent back to work. */
export const MAX_CHECK_ROUNDS = 3;

export const checkedAt = ({ rules }: Policy, moment: Moment, excepted?: ReadonlySet<string>): Rule[] =>
  rules.filter(({ id, check, when }) => check && when.includes(moment) && !excepted?.has(id));

export const takesFiles = ({ check }: Pick<Rule, "check">): boolean => check?.includes(FILES) ?? false;

/** Whether the check runs only when a file that it is about has changed. */
export const followsChanges = (rule: Rule): boolean => rule.scope.length > 0 || takesFiles(rule);

/** Inside a longer quoted text, as in `sh -c "lint {files}"`, a second shell would read the names as code. */
export const quotesFiles = (check: string): boolean =>
  (check.match(/\\.|'[^']*'|"(?:\\.|[^"\\])*"/gs) ?? []).some(
    (quoted) => quoted.includes(FILES) && quoted.slice(1, -1) !== FILES,
  );

/** `files` takes the place of `{files}`, and of any quotes around it. */
export const withFiles = (check: string, files: string): string => check.replace(/(["']?)\{files\}\1/g, () => files);

/** The names that one of `checkProcesses` is given. */
export const namesIn = (argv: readonly string[]): string[] => argv.slice(4);

/** The processes that run `check` on `names`: more than one for a very long list. Names never become shell text. */
export function checkProcesses(check: string, names: readonly string[], system?: Host["system"]): string[][] {
  const shell = ["/bin/sh", "-c", `exec 2>&1\n${withFiles(check, '"$@"')}`, "sh"];
  if (!takesFiles({ check })) return [shell];
  const processes: string[][] = [];
  const limit = system === "windows" ? MAX_IN_CMD : MAX_ARGUMENTS_LENGTH;
  let room = 0;
  for (const name of names) {
    if (name.length >= room) [processes[processes.length], room] = [[...shell], limit];
    // Programs take such a name for an option, or for a file of options.
    processes.at(-1)?.push(/^[-+@!]/.test(name) ? `./${name}` : name);
    room -= name.length + 1;
  }
  return processes;
}

/** Those of the absolute `paths` that the rule's check is about, from the policy's folder `root`. */
export function namesInScope(host: Host, root: string, { scope }: Rule, paths: readonly string[]): string[] {
  const scoped = scope.length > 0 ? pathSet(scope.flatMap(withoutBraces), ruleFoldersOf(host, root)) : undefined;
  return paths
    .filter((path) => isInside(root, path) && !isInside(join(root, GUARD_FOLDER), path) && (scoped?.has(path) ?? true))
    .map((path) => relative(root, path))
    .sort();
}

/** One command to run in the policy's folder. It fails if any of its processes does. */
export interface DueCheck {
  readonly command: string;
  readonly processes: readonly (readonly string[])[];
  readonly rules: readonly Rule[];
}

function notIgnored(host: Host, root: string, paths: readonly string[]): readonly string[] {
  const repository = host.repository(root);
  if (!repository) return paths;
  const nameOf = (path: string): string => relative(repository.root, path);
  const ignored = ignoredAmong(repository, paths.map(nameOf));
  return paths.filter((path) => !ignored?.has(nameOf(path)));
}

/** The checks to run at `moment`, each command once. `changed` gives absolute paths, deleted ones too. */
export function dueChecks(
  host: Host,
  policy: Policy,
  moment: Moment,
  changed: () => readonly string[],
  excepted?: ReadonlySet<string>,
): DueCheck[] {
  const { root } = policy;
  const paths = lazy(() => [...new Set(changed())]);
  const due = new Map<string, DueCheck>();
  for (const rule of checkedAt(policy, moment, excepted)) {
    const { check: command = "" } = rule;
    const needsChange = moment === "edit" || followsChanges(rule);
    const inScope = needsChange ? namesInScope(host, root, rule, paths()).map((name) => join(root, name)) : [];
    const kept = notIgnored(host, root, inScope);
    const names = kept.filter((path) => isFile(host, path)).map((path) => relative(root, path));
    const processes = needsChange && kept.length === 0 ? [] : checkProcesses(command, names, host.system);
    const key = JSON.stringify(processes);
    if (processes.length > 0) due.set(key, { command, processes, rules: [...(due.get(key)?.rules ?? []), rule] });
  }
  return [...due.values()];
}

/** A text for each rule of a check that failed. `ending` follows the command's name: "ended with status 1". */
export function checkFailures(
  { command, rules }: DueCheck,
  ending: string,
  output: string,
  mask: (text: string) => string,
): string[] {
  const tail = mask(output.slice(-4 * SHOWN_LENGTH))
    .trimEnd()
    .split("\n")
    .slice(-SHOWN_LINES);
  const failure = `Its check, \`${command}\`, ${ending}.\n${tail.join("\n").slice(-SHOWN_LENGTH)}`.trimEnd();
  return rules.map((rule) => [`Rule ${rule.id}: ${rule.say}`, ...adviceOf(rule), failure].join("\n"));
}
