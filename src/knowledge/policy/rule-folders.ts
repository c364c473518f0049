import { worktrees } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { dirname, isInside, join, relative, resolve } from "../../host/paths.ts";
import { driveOf } from "../../host/windows-paths.ts";
import { POLICY_FILE } from "./policy.ts";
import { composed } from "./wildcard.ts";

/** The folders that a policy's paths start from on this machine. Every folder here has been through `fold`. */
export interface RuleFolders {
  readonly host: Host;
  /** One spelling for all the names that this disk takes for the same file. */
  fold(path: string): string;
  /** The policy's folder, then the same folder in each other worktree. */
  roots(): readonly string[];
  homes(): readonly string[];
  /** A linked worktree other than the policy's own, or a folder of them: copies that are made to be removed. */
  isSpareWorktree(path: string): boolean;
  /** Not in the project, its worktrees or the temporary folder. */
  isOutside(path: string): boolean;
  /** In the temporary folder, and no part of a project or a home folder that is kept there. */
  isTemporary(path: string): boolean;
}

const TEMPORARY = ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/dev"];

/** The drive is part of the inner form, and stays as it is. */
function inLowerCase(path: string): string {
  const drive = driveOf(path) ?? "";
  return drive + path.slice(drive.length).toLowerCase();
}

export function ruleFoldersOf(host: Host, root: string): RuleFolders {
  const ignoresCase = lazy(
    () => host.system === "windows" || [POLICY_FILE.toUpperCase(), ".GIT"].some((name) => host.stat(join(root, name))),
  );
  const fold = (path: string): string => composed(ignoresCase() ? inLowerCase(path) : path);
  const spellings = (folders: readonly string[]): string[] => [
    ...new Set(folders.flatMap((folder) => [resolve("/", folder), host.realPath(folder) ?? folder]).map(fold)),
  ];
  const checkouts = lazy(() => {
    const repository = host.repository(root);
    if (!repository) return [root];
    // Listing a folder that is not there costs an exception.
    const hasMore = host.stat(join(repository.commonDir, "worktrees")) !== undefined;
    return [repository.root, ...(hasMore ? worktrees(host, repository) : [])];
  });
  const roots = lazy(() => {
    const below = relative(checkouts()[0] ?? root, root);
    return spellings([...new Set(checkouts())].map((checkout) => (below ? join(checkout, below) : checkout)));
  });
  const homes = lazy(() => spellings(host.home === undefined ? [] : [host.home]));
  const projects = lazy(() => spellings(checkouts()));
  const temporary = lazy(() => {
    const { TMPDIR, TEMP, TMP } = host.env;
    const named = host.system === "windows" ? [TMPDIR, TEMP, TMP] : [TMPDIR];
    return [...TEMPORARY, ...spellings(named.flatMap((folder) => (folder?.startsWith("/") ? folder : [])))];
  });

  function isSpareWorktree(path: string): boolean {
    // The first two are the policy's own checkout and the main one.
    const linked = checkouts().slice(2);
    const covers = (tree: string): boolean => tree === path || (dirname(tree) === path && /worktrees$/.test(path));
    return !isInside(path, root) && linked.some(covers);
  }

  const isInProject = (typed: string): boolean => projects().some((project) => isInside(project, resolve(fold(typed))));

  function isTemporary(typed: string): boolean {
    const path = resolve(fold(typed));
    // A project or a home folder may itself be kept in the temporary folder.
    if (isInProject(path) || [...projects(), ...homes()].some((kept) => isInside(path, kept))) return false;
    const isScratch = (folder: string): boolean =>
      path.startsWith(`${folder}/`) && !homes().some((home) => isInside(folder, home) && isInside(home, path));
    return temporary().some(isScratch);
  }
  const isOutside = (path: string): boolean => !isInProject(path) && !isTemporary(path);
  return { host, fold, roots, homes, isSpareWorktree, isOutside, isTemporary };
}
