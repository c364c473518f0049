// A policy governs the files below it, whatever the agent's folder. This finds the policies that a call touches.

import { BULKY } from "../../effects/below.ts";
import { PastLimit } from "../../effects/context.ts";
import type { CommitEffect, Effect, FileEffect, RunEffect } from "../../effects/effect.ts";
import type { Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { basename, dirname, isInside, join, resolve } from "../../host/paths.ts";
import { policyFiles } from "./load.ts";
import { POLICY_FILE } from "./policy.ts";

/** A package may ship a policy for others to extend. That policy does not bind the project that installs it. */
const isInstalled = (path: string): boolean => `${path}/`.includes("/node_modules/");

const isOnFiles = (effect: Effect): effect is Effect & FileEffect => "find" in effect;

/** The options with which programs are told to work in another folder. */
const WORKS_IN = /^(?:-C|-chdir|--(?:chdir|cwd|dir|directory|prefix|project|project-directory|workspace))(?:=(.+))?$/;

function workingFolders({ cwd, args }: RunEffect): string[] {
  if (cwd === undefined) return [];
  const named = args.flatMap((arg, index) => {
    const [option, value = args[index + 1]] = WORKS_IN.exec(arg) ?? [];
    return option && value ? resolve(cwd, value) : [];
  });
  return [cwd, ...named];
}

function visitFiles(host: Host, effect: FileEffect, visit: (folder: string) => void): void {
  if (effect.unresolved) {
    if (effect.unresolved.prefix) visit(dirname(`${effect.unresolved.prefix}x`));
    return;
  }
  const note = (path: string): boolean => {
    visit(path.endsWith("/") ? path.slice(0, -1) || "/" : dirname(path));
    return false;
  };
  visit(effect.recursive ? effect.path : dirname(effect.path));
  // Outside any project, as in `du ~`, listing all that lies below would cost more than it could find.
  const isInProject = lazy(
    () => host.repository(effect.path) !== undefined || policyFiles(host, effect.path).length > 0,
  );
  const enters = (folder: string): boolean => {
    visit(folder);
    return !BULKY.test(basename(folder)) && isInProject();
  };
  try {
    effect.find(note, enters);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    // The folder is too large to list, so git is asked.
    for (const file of subfolderPolicyFiles(host, effect.path)) note(file);
  }
}

/** The policies in the folders below `root` that git knows or would add. */
export function subfolderPolicyFiles(host: Host, root: string): string[] {
  const repository = host.repository(root);
  const names = repository?.files()?.filter((name) => name.endsWith(`/${POLICY_FILE}`));
  return [...new Set(names)]
    .map((name) => join(repository?.root ?? root, name))
    .filter((file) => isInside(root, file) && dirname(file) !== root && !isInstalled(file) && host.stat(file));
}

/** The folders in which these effects touch a file or run a program, with every folder above them. */
export function foldersReached(host: Host, effects: readonly Effect[]): string[] {
  const folders = new Set<string>();
  const visit = (start: string): void => {
    for (let folder = start; !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  };
  for (const effect of effects) {
    if (isOnFiles(effect)) visitFiles(host, effect, visit);
    else if (effect.kind === "run") workingFolders(effect).forEach(visit);
    else if (effect.kind === "commit") for (const file of effect.files() ?? []) visit(dirname(file));
  }
  return [...folders].filter((folder) => folder.startsWith("/") && !isInstalled(folder));
}

function filesBelow(host: Host, root: string, effect: Effect & FileEffect): Effect[] {
  if (effect.unresolved) return isInside(root, effect.unresolved.prefix) ? [effect] : [];
  const isBelow = (path: string): boolean => isInside(root, path);
  const coversRoot = effect.recursive && isInside(effect.path, root);
  // Removing a whole checkout, such as a scratch clone or a worktree, is for the agent's own project to judge.
  if (coversRoot && effect.kind === "delete" && isInside(effect.path, host.repository(root)?.root ?? "/")) return [];
  if (!coversRoot && !isBelow(effect.path) && (effect.recursive || effect.find(isBelow) === undefined)) return [];
  const find: FileEffect["find"] = (matches, mayHold) =>
    effect.find(
      (path) => isBelow(path) && matches(path),
      (folder) => (isBelow(folder) || isInside(folder, root)) && (mayHold?.(folder) ?? true),
    );
  return [{ ...effect, path: coversRoot ? root : effect.path, find }];
}

function commitBelow(root: string, effect: Effect & CommitEffect): Effect[] {
  const isBelow = ({ path }: { readonly path: string }): boolean => isInside(root, path);
  const narrowed = ({ files, added }: Pick<CommitEffect, "files" | "added">) => ({
    files: () => files()?.filter((path) => isBelow({ path })),
    added: () => added()?.filter(isBelow),
  });
  if (narrowed(effect).files()?.length === 0 && !effect.changes?.()?.all().some(isBelow)) return [];
  const messages = () =>
    (effect.messages?.() ?? [])
      .map(({ text, commit }) => ({ text, commit: commit && { id: commit.id, ...narrowed(commit) } }))
      .filter(({ commit }) => commit?.files()?.length !== 0);
  return [{ ...effect, root, ...narrowed(effect), messages }];
}

/** The part of these effects that lies below `root`: on its files, or from a program that runs there. */
export function effectsBelow(host: Host, root: string, effects: readonly Effect[]): Effect[] {
  let runsThere = false;
  return effects.flatMap((effect) => {
    if (isOnFiles(effect)) return filesBelow(host, root, effect);
    if (effect.kind === "commit") return commitBelow(root, effect);
    if (effect.kind === "run") runsThere = workingFolders(effect).some((folder) => isInside(root, folder));
    return runsThere ? effect : [];
  });
}
