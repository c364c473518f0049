import type * as ChildProcess from "node:child_process";
import process from "node:process";
import { ON_WINDOWS } from "../paths.ts";
import { UserError } from "../user-error.ts";
import { forSystem } from "./environment.ts";
import { LFS_KEYS, mayHaveOtherFilters } from "./git-filters.ts";

// Loaded on first use: this module brings in Node's streams and sockets, and most calls of the guard start no git.
const childProcess = (): typeof ChildProcess => require("node:child_process");

type Environment = Readonly<Record<string, string | undefined>>;

export interface GitOptions {
  readonly env?: Environment;
  readonly input?: string;
  readonly timeoutMs?: number;
  /** The index that git named to a hook: `commit -a` and `commit FILE` use a temporary one. */
  readonly indexFile?: string;
}

export interface GitResult {
  /** Null when git is missing or ran out of time. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Each of these would let a repository's configuration start a program. */
const SAFE_OVERRIDES: readonly (readonly [string, string])[] = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", "/dev/null"],
  ["log.showSignature", "false"],
  ["maintenance.auto", "false"],
  ["gc.auto", "0"],
  ["core.quotePath", "false"],
  ["color.ui", "false"],
];
const INERT_OPTIONS: Readonly<Record<string, readonly string[]>> = {
  blame: ["--no-textconv"],
  diff: ["--no-textconv", "--no-ext-diff", "--ignore-submodules=dirty"],
  grep: ["--no-textconv", "--no-recurse-submodules", "--no-line-number", "--no-column", "--no-color"],
  log: ["--no-textconv", "--no-ext-diff"],
  status: ["--ignore-submodules=dirty"],
};
/** Any other subcommand may pass working files through the repository's filters. */
const UNFILTERED =
  /^(cat-file|check-ignore|config|diff-tree|for-each-ref|grep|log|ls-tree|merge-base|rev-list|rev-parse)$/;
const KEPT_VARIABLES = /^(PATH|HOME|XDG_CONFIG_HOME|TMPDIR|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_EXEC_PATH)$/;
/** Git for Windows finds the user's settings, and Windows itself, through these. */
const KEPT_ON_WINDOWS = /^(PATH|PATHEXT|SYSTEMROOT|USERPROFILE|HOMEDRIVE|HOMEPATH|APPDATA|PROGRAMDATA|TE?MP)$/i;
const isKept = (name: string): boolean => KEPT_VARIABLES.test(name) || (ON_WINDOWS && KEPT_ON_WINDOWS.test(name));

function filterKeys(folder: string, options: GitOptions): readonly string[] {
  if (!mayHaveOtherFilters(folder, options.env ?? process.env)) return LFS_KEYS;
  const question = ["config", "-z", "--name-only", "--get-regexp", "^filter\\."];
  return runGit(folder, question, { ...options, input: "" })
    .stdout.toString()
    .split("\0")
    .filter(Boolean);
}

const filtersOff = (folder: string, options: GitOptions): [string, string][] =>
  filterKeys(folder, options).map((key) => [key, key.endsWith(".required") ? "false" : ""]);

function readsWorkingFiles([command = "", ...rest]: readonly string[]): boolean {
  if (command === "ls-files") return rest.some((arg) => /^(-[a-z]*m|--modified|--eol)/.test(arg));
  return !UNFILTERED.test(command);
}

type Limits = Pick<ChildProcess.ExecFileOptions, "killSignal" | "maxBuffer">;
type Invocation = [program: string, args: string[], options: ChildProcess.CommonOptions & Limits];

/** The one way in which git is started: with filters, textconv, fsmonitor, hooks, the pager and the network off. */
function invocation(folder: string, args: readonly string[], options: GitOptions): Invocation {
  const [command = "", ...rest] = args;
  const settings = [...SAFE_OVERRIDES, ...(readsWorkingFiles(args) ? filtersOff(folder, options) : [])];
  const env = Object.fromEntries([
    ...Object.entries(options.env ?? process.env).filter(([name]) => isKept(name)),
    ...Object.entries({ LC_ALL: "C", GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" }),
    ...(options.indexFile ? [["GIT_INDEX_FILE", options.indexFile]] : []),
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(([key, value], i) => [
      [`GIT_CONFIG_KEY_${i}`, key],
      [`GIT_CONFIG_VALUE_${i}`, value],
    ]),
  ]);
  return forSystem("git", ["--no-pager", "-C", folder, command, ...(INERT_OPTIONS[command] ?? []), ...rest], {
    env,
    timeout: options.timeoutMs ?? 60_000,
    killSignal: "SIGKILL",
    maxBuffer: 1024 ** 3,
  });
}

export function runGit(folder: string, args: readonly string[], options: GitOptions = {}): GitResult {
  const [program, argv, how] = invocation(folder, args, options);
  const run = childProcess().spawnSync(program, argv, { ...how, input: options.input ?? "" });
  return {
    status: run.status,
    stdout: run.stdout ?? Buffer.alloc(0),
    stderr: String(run.stderr ?? run.error),
  };
}

/** What git prints, trimmed. Undefined if it fails. */
export function tryGit(folder: string, args: readonly string[], options?: GitOptions): string | undefined {
  const { status, stdout } = runGit(folder, args, options);
  return status === 0 ? stdout.toString().trim() : undefined;
}

/** What git prints. Throws git's own complaint if it fails. */
export function gitOutput(folder: string, args: readonly string[], options?: GitOptions): Buffer {
  const { status, stdout, stderr } = runGit(folder, args, options);
  if (status !== 0) throw new UserError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout;
}

export function runGitInBackground(folder: string, args: readonly string[], input = ""): Promise<GitResult> {
  const [program, argv, how] = invocation(folder, args, {});
  return new Promise<GitResult>((resolve) => {
    const child = childProcess().execFile(program, argv, { ...how, encoding: "buffer" }, (_, stdout, stderr) =>
      resolve({ status: child.pid === undefined ? null : child.exitCode, stdout, stderr: String(stderr) }),
    );
    // Git may end without reading its input.
    child.stdin?.on("error", () => {}).end(input);
  }).catch((error) => ({ status: null, stdout: Buffer.alloc(0), stderr: String(error) }));
}

/** Runs git in the background, and resolves to its output. Undefined if it fails. */
export async function askGitAhead(folder: string, args: readonly string[]): Promise<string | undefined> {
  const { status, stdout } = await runGitInBackground(folder, args);
  return status === 0 ? stdout.toString() : undefined;
}
