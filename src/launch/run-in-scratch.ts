import fs from "node:fs";
import process from "node:process";
import type { HookLaunch, HookOutcome } from "../agents/decision.ts";
import { basename, join } from "../host/paths.ts";
import { runHook } from "./run-hook.ts";
import { programFolders, sandboxed } from "./sandbox.ts";
import type { Scratch } from "./scratch.ts";

export interface ScratchRun extends HookOutcome {
  readonly flooded?: boolean;
  /** A program that this machine has, and that the sandbox hides. The outcome then says nothing of real use. */
  readonly hidden?: string;
}

interface RunOptions {
  readonly unconfined?: boolean;
  /** A program that is taken off the PATH. */
  readonly without?: string;
}

const NOT_FOUND = /([\w./+-]{1,200})['’]?: (?:command not found|not found|No such file or directory)/g;

const ownFolders = (): string[] => (process.env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));
const isIn = (folders: readonly string[], name: string): boolean =>
  folders.some((folder) => fs.existsSync(join(folder, name)));

/** A folder of links to every other program. */
function folderWithout(program: string, folders: readonly string[], { top }: Scratch): string {
  const links = join(top, `without-${program}`);
  if (fs.lstatSync(links, { throwIfNoEntry: false })) return links;
  fs.mkdirSync(links);
  const all = folders
    .filter(fs.existsSync)
    .flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)));
  const firsts = new Map(all.toReversed().map((path) => [basename(path), path]));
  for (const [name, path] of firsts) if (name !== program) fs.symlinkSync(path, join(links, name));
  return links;
}

/** Runs something of the repository's in the copy, with the scratch HOME and no inherited variable. */
export async function runInScratch(
  scratch: Scratch,
  launch: HookLaunch,
  { unconfined, without }: RunOptions,
): Promise<ScratchRun> {
  const folders = unconfined ? ownFolders() : programFolders();
  const PATH = without ? folderWithout(without, folders, scratch) : folders.join(":");
  const own = { ...launch, env: { PATH, LANG: "C.UTF-8", ...launch.env, ...scratch.env } };
  const run = await runHook(unconfined ? own : sandboxed(own, scratch.sandbox), { env: {} });
  const missed = Array.from(run.stderr.slice(-4096).matchAll(NOT_FOUND), ([, name = ""]) => basename(name));
  return { ...run, hidden: missed.find((name) => isIn(ownFolders(), name) && !isIn(folders, name)) };
}
