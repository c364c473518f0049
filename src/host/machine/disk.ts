import process from "node:process";
import { listedFiles } from "../file-list.ts";
import { type EntryKind, type FileContent, type Host, MAX_FILE_BYTES, type Repository, readText } from "../host.ts";
import { ifPossible } from "../if-possible.ts";
import { onKnownDrives } from "../known-drives.ts";
import { lazy, memoize } from "../lazy.ts";
import { dirname, join, MAX_PATH_LENGTH, ON_WINDOWS, resolve } from "../paths.ts";
import { archiveMembers } from "./archive.ts";
import { withDeadline } from "./deadline.ts";
import { fileText } from "./decode.ts";
import { SYSTEM, windowsEnvironment } from "./environment.ts";
import {
  currentFolder,
  type Dirent,
  existsSync,
  fromSystem,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "./fs.ts";
import { type GitOptions, type GitResult, runGit } from "./git-process.ts";

const kindOf = (entry: Stats | Dirent): Exclude<EntryKind, "link"> =>
  entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other";

function read(path: string): FileContent {
  const info = ifPossible(() => statSync(path, { throwIfNoEntry: false }));
  if (!info) return { problem: "missing" };
  if (!info.isFile()) return { problem: "not-a-file" };
  if (info.size > MAX_FILE_BYTES) return { problem: "too-large" };
  return ifPossible(() => fileText(readFileSync(path, "utf8"), () => readFileSync(path))) ?? { problem: "unreadable" };
}

/** Git prints a committed file as it was saved, which may be in UTF-16. */
function outputText(stdout: Buffer): string {
  const { text, utf16 } = fileText(stdout.toString(), () => stdout);
  return utf16 ?? text;
}

export const LIST_FILES = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"] as const;

interface DiskOptions extends Omit<GitOptions, "input"> {
  /** Asked first. Git is started only for a question that this leaves unanswered. */
  readonly answerAhead?: (root: string, args: readonly string[], input: string, pace?: "slow") => GitResult | undefined;
}

function repositoryAt(host: Host, root: string, { answerAhead, ...options }: DiskOptions): Repository | undefined {
  const dotGit = join(root, ".git");
  // Asked first, since `stat` throws below a file, and an exception is slow.
  if (!existsSync(dotGit)) return undefined;
  const pointer = readText(host, dotGit)?.match(/^gitdir: (.+)/)?.[1];
  const gitDir = pointer ? resolve(root, pointer) : dotGit;
  if (!host.stat(join(gitDir, "HEAD"))) return undefined;
  const answers = new Map<string, string | undefined>();
  const git: Repository["git"] = (args, input = "", pace) => {
    const question = JSON.stringify([args, input]);
    if (!answers.has(question)) {
      const { status, stdout } = answerAhead?.(root, args, input, pace) ?? runGit(root, args, { ...options, input });
      const foundNothing = status === 1 && ["check-ignore", "config", "grep"].includes(args[0]);
      answers.set(question, status === 0 || foundNothing ? outputText(stdout) : undefined);
    }
    return answers.get(question);
  };
  const files = lazy(() => {
    const listing = git(LIST_FILES);
    return listing === undefined ? undefined : listedFiles(listing);
  });
  return {
    root,
    gitDir,
    commonDir: resolve(gitDir, readText(host, join(gitDir, "commondir"))?.trim() ?? "."),
    files,
    git,
  };
}

/** This machine. Git's answers are remembered, so make a new host after the repository changes. */
export function diskHost({ env: given = process.env, ...options }: DiskOptions = {}): Host {
  const env = ON_WINDOWS ? windowsEnvironment(given) : given;
  const enclosing: (folder: string) => Repository | undefined = memoize(
    (folder: string) =>
      repositoryAt(host, folder, { env: given, ...options }) ??
      (folder === "/" ? undefined : enclosing(dirname(folder))),
  );
  const files: Host = {
    system: SYSTEM,
    shell: ON_WINDOWS ? "powershell" : undefined,
    home: env.HOME ? resolve(env.HOME) : undefined,
    env,
    stat(path) {
      const info = ifPossible(() => statSync(path, { throwIfNoEntry: false }));
      if (!info) return undefined;
      // Windows has no run bit: there, git and Git Bash run any script.
      const executable = ON_WINDOWS || (info.mode & 0o111) !== 0;
      return { kind: kindOf(info), size: info.size, executable, modified: info.mtimeMs };
    },
    // Asked first, since an exception costs far more than a second system call.
    linkTarget: (path) =>
      ifPossible(() => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined)),
    realPath: (path) => ifPossible(() => (existsSync(path) ? realpathSync(path) : undefined)),
    read,
    withinTime: withDeadline,
    list: (folder) =>
      (ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [])
        .map((entry) => ({
          name: fromSystem(entry.name),
          kind: entry.isSymbolicLink() ? ("link" as const) : kindOf(entry),
        }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    members: (archive) => ifPossible(() => archiveMembers(archive)),
    repository: (path) => enclosing(resolve(path.slice(0, MAX_PATH_LENGTH))),
  };
  const host = ON_WINDOWS
    ? onKnownDrives(files, [ifPossible(currentFolder), ...process.argv, ...Object.values(env)])
    : files;
  return host;
}
