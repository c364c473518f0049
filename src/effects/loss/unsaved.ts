import { records, STATUS, trackedFiles } from "../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { basename, join } from "../../host/paths.ts";
import { ignoreRules } from "../git/ignored.ts";
import {
  isByProduct,
  isGeneratedName,
  isIrreplaceable,
  isLeftover,
  isLikelyOutputFolder,
  isToolFolder,
  mayBeOutputFolder,
  saysGenerated,
} from "./worth.ts";

/** `saved`: a commit or the index holds what is on the disk. */
export type GitStatus = "saved" | "changed" | "untracked" | "ignored";

const statusOf = memoize((repository: Repository) => {
  const listed = records(repository.git(STATUS.ignored));
  const gitStatus = ([index, disk]: string): GitStatus =>
    index === "?" ? "untracked" : index === "!" ? "ignored" : disk === " " ? "saved" : "changed";
  return listed && new Map(listed.map((record) => [record.slice(3), gitStatus(record)]));
});

/** `a/b/c` gives `a` and `a/b`. */
const foldersOf = (name: string): string[] => Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index));

/** `name` is from the root. Undefined when git does not say. */
export function gitStatusOf(repository: Repository, name: string): GitStatus | undefined {
  const status = statusOf(repository);
  const whole = (): string | undefined => foldersOf(name).find((folder) => status?.has(`${folder}/`));
  return status && (status.get(name) ?? status.get(`${whole()}/`) ?? "saved");
}

const ignoredIn = memoize((host: Host) => memoize((root: string) => ignoreRules(root, (file) => readText(host, file))));
export const trackedFolders = memoize(
  (repository: Repository) => new Set([...(trackedFiles(repository) ?? [])].flatMap(foldersOf)),
);

/** Whether a folder holds only what tools made. The usual case, an ignored `dist`, is answered without starting git. */
export function isDisposableFolder(host: Host, repository: Repository, name: string): boolean {
  if (isToolFolder(basename(name)) || host.stat(join(repository.root, name, "pyvenv.cfg"))) return true;
  if (!mayBeOutputFolder(name)) return false;
  return (
    ignoredIn(host)(repository.root)(`${name}/`) ||
    (isLikelyOutputFolder(name) && !trackedFolders(repository).has(name))
  );
}

export const isInDisposableFolder = (host: Host, repository: Repository, name: string): boolean =>
  foldersOf(name).some((folder) => isDisposableFolder(host, repository, folder));

/** Whether a file holds work that git has no copy of, and that no tool would make again. */
export function isUnsavedWork(host: Host, repository: Repository, name: string, gitStatus: GitStatus): boolean {
  if (gitStatus === "saved") return false;
  const path = join(repository.root, name);
  const info = host.stat(path);
  if (info?.kind !== "file" || info.size === 0 || host.linkTarget(path) !== undefined) return false;
  if (gitStatus === "ignored") return isIrreplaceable(name);
  if (isGeneratedName(name) || (gitStatus === "untracked" && (isByProduct(name) || isLeftover(name)))) return false;
  const text = info.size < 1024 * 1024 || info.executable ? (readText(host, path) ?? "") : "";
  const isCompiled = info.executable && /^(.ELF|\uFFFD{4})/.test(text);
  return !isCompiled && !saysGenerated(text);
}

/** Whether a repository has commits or stashes that no remote is known to hold. */
export const hasUnpushedCommits = (repository: Repository): boolean =>
  repository.git(["rev-list", "-1", "--branches", "--glob=refs/stas[h]", "--not", "--remotes"]) !== "";
