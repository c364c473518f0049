import { ignoredAmong, trackedFiles } from "../../host/git-facts.ts";
import { readText } from "../../host/host.ts";
import { ancestors, dirname, isInside, join, relative, resolve } from "../../host/paths.ts";
import { isDotfilesRepository } from "./dotfiles.ts";
import type { Project } from "./project.ts";

const INSTALLED = /(^|\/)(node_modules|\.?venv|vendor)\//;

/** The absolute `paths` that are surely missing. Leaves out build output, dependencies, submodules and links out. */
export function missingAmong(project: Project, paths: readonly string[]): ReadonlySet<string> {
  const { host, root, repository } = project;
  const modules = [...(readText(host, join(root, ".gitmodules")) ?? "").matchAll(/^[ \t]*path *= *(.+)/gm)];
  const inRepository = new Map<string, string>();
  const missing = new Set<string>();
  for (const path of paths.filter((each) => !host.stat(each) && (project.machine || isInside(root, each)))) {
    const nearest = ancestors(path).find((above) => host.stat(above) ?? host.linkTarget(above));
    const real = nearest && host.realPath(nearest);
    if (!real) continue;
    const name = relative(root, join(real, relative(nearest, path)));
    if (INSTALLED.test(name) || modules.some(([, module = ""]) => name.startsWith(`${module.trim()}/`))) continue;
    missing.add(path);
    if (isInside(root, real)) inRepository.set(path, name);
  }
  const ignored = repository && ignoredAmong(repository, [...inRepository.values()]);
  for (const [path, name] of inRepository) if (ignored?.has(name)) missing.delete(path);
  return missing;
}

const PERSONAL_PATH =
  /^(?:(?:\/mnt\/[a-z]|\/[a-z])?\/(?:Users|home)\/(?!(?:node|vscode|user|ubuntu|runner|linuxbrew|Shared)\/)|[A-Za-z]:[\\/](?!Windows|Program))/;

/** Whether `path`, written in a file that the team shares, leads into one person's folders. */
export function isOnOneMachine(project: Project, writtenIn: string, path: string): boolean {
  const { repository, root } = project;
  if (!PERSONAL_PATH.test(path) || !repository || writtenIn.endsWith(".local.json") || isDotfilesRepository(project))
    return false;
  return trackedFiles(repository)?.has(relative(root, writtenIn)) ?? false;
}

/** Where a link, or a chain of them, ends without finding a file. Undefined for a loop. */
export function endOfLink({ host }: Project, path: string): string | undefined {
  const passed = new Set([path]);
  for (const here of passed) {
    const target = host.linkTarget(here);
    if (target === undefined) return here;
    passed.add(resolve(host.realPath(dirname(here)) ?? dirname(here), target));
  }
  return undefined;
}
