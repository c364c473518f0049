import { records, trackedFiles } from "../../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { dirname, isInside, join, relative } from "../../../host/paths.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { foldersAbove, printed } from "../snapshot/repository.ts";

/** One person's own, even where it was committed by mistake. */
const isPersonal = (file: string): boolean =>
  /(^|\/)\.[\w-]+\/[^/]+\.local\.(json|toml|ya?ml|md)$/.test(file) ||
  agents.some(({ personalPaths }) => personalPaths?.test(file));
/** A git hook that one of these installed follows from tracked files. Any other is its owner's. */
const INSTALLED_HOOK = /cerrojo|husky|pre-commit\.com|lefthook/;

/** The repository as a colleague's clone would have it: without untracked, ignored and personal files, or aliases. */
export function trackedView(whole: Host, repository: Repository): { host: Host; repository: Repository } {
  const { root, commonDir } = repository;
  const files = [...(trackedFiles(repository) ?? [])].filter((file) => !isPersonal(file));
  const shared = new Set([...files, ...foldersAbove(files), "", ".git"]);
  const hooks = join(commonDir, "hooks");

  function isShared(path: string): boolean {
    if (isInside(join(root, ".husky/_"), path)) return true;
    if (dirname(path) === hooks) return INSTALLED_HOOK.test(readText(whole, path) ?? "");
    if (isInside(commonDir, path)) return !/^(info\/exclude|cerrojo)/.test(relative(commonDir, path));
    return !isInside(root, path) || shared.has(relative(root, path));
  }
  /** A path through a linked folder is tracked under its real name. A link itself is tracked under its own. */
  function isShown(path: string): boolean {
    const real = whole.realPath(path);
    if (real === undefined || real === path) return isShared(path);
    return isShared(real) && (whole.linkTarget(path) === undefined || isShared(path));
  }

  const git: Repository["git"] = (args, input) => {
    if (args.includes("--others")) return "";
    const answer = repository.git(args, input);
    if (answer === undefined) return undefined;
    if (args[0] === "config") return answer.replace(/(?<=^|\0)(local|worktree)\0alias\.[^\0]*\0/g, "");
    if (args[0] === "ls-files" && args.length === 2) return printed(files);
    if (args[0] !== "status") return answer;
    return printed((records(answer) ?? []).filter((line) => !/^[?!]/.test(line) && !isPersonal(line.slice(3))));
  };
  const tracked: Repository = { ...repository, git, files: () => files };
  const host: Host = {
    ...whole,
    stat: (path) => (isShown(path) ? whole.stat(path) : undefined),
    realPath: (path) => (isShown(path) ? whole.realPath(path) : undefined),
    linkTarget: (path) => (isShared(path) ? whole.linkTarget(path) : undefined),
    read: (path) => (isShown(path) ? whole.read(path) : { problem: "missing" }),
    list(folder) {
      const real = whole.realPath(folder) ?? folder;
      return whole.list(folder).filter(({ name }) => isShared(join(real, name)));
    },
    repository: (path) => (isInside(root, path) ? tracked : whole.repository(path)),
  };
  return { host, repository: tracked };
}
