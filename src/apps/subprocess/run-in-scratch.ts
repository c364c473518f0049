import os from "node:os";
import { delimiter } from "node:path";
import process from "node:process";
import { SYSTEM } from "../../host/machine/environment.ts";
import * as fs from "../../host/machine/fs.ts";
import { basename, isInside, join, ON_WINDOWS, resolve } from "../../host/paths.ts";
import { pathFolders, programNames } from "../../host/search-path.ts";
import { toWindows } from "../../host/windows-paths.ts";
import type { HookLaunch } from "../../knowledge/agents/decision.ts";
import { type ProcessRun, runProcess } from "./run-process.ts";
import { programFolders, sandboxed } from "./sandbox.ts";
import type { Scratch } from "./scratch.ts";

export interface ScratchRun extends ProcessRun {
  /** What the copy or sandbox lacked, worded to follow "needs". If set, the outcome proves nothing. */
  readonly lacks?: string;
}

interface RunOptions {
  readonly unconfined?: boolean;
  /** A program that is taken off the PATH. */
  readonly without?: string;
  /** Files that were taken out of the copy on purpose, by their original paths. */
  readonly removed?: readonly string[];
}

const MISSING = /not found|no such file|cannot (find|open)|can't open|ENOENT/i;
const NO_NETWORK =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|could not resolve|name resolution|network is unreachable|dns error/i;
const UNCONFINED = "`--unconfined` runs it without one";

const MACHINE = { system: SYSTEM, env: process.env };
const usersFolders = (): string[] => pathFolders(MACHINE).filter((folder) => fs.existsSync(folder));

/** The user's own programs, such as a `jq` in ~/bin. They come after the system's, since a shim may not work here. */
const sharedFolders = ({ moved, home }: Scratch): string[] =>
  usersFolders()
    .map((folder) => fs.realpathSync(folder))
    .filter((folder) => !isInside(folder, os.homedir()) && !isInside(folder, home))
    .filter((folder) => moved(folder) === folder || isInside(home, moved(folder)));

/** A folder of links to every other program. On Windows, where links need a privilege, the program's folders are left out. */
function foldersWithout(program: string, folders: readonly string[], { top }: Scratch): string[] {
  const holdsIt = (folder: string): boolean =>
    programNames(MACHINE, program).some((name) => fs.existsSync(join(folder, name)));
  if (ON_WINDOWS) return folders.filter((folder) => !holdsIt(folder));
  const links = join(top, `without-${program}`);
  if (fs.lstatSync(links, { throwIfNoEntry: false })) return [links];
  fs.mkdirSync(links);
  const all = folders.flatMap((folder) => fs.readdirSync(folder).map((name) => join(folder, name)));
  const firsts = new Map(all.toReversed().map((path) => [basename(path), path]));
  for (const [name, path] of firsts) if (name !== program) fs.symlinkSync(path, join(links, name));
  return [links];
}

function missingResource(scratch: Scratch, cwd: string, printed: string, options: RunOptions): string | undefined {
  const { unconfined, without, removed = [] } = options;
  if (printed.startsWith("bwrap: ")) return `a sandbox, which did not start (${printed.split("\n")[0]})`;
  if (!unconfined && NO_NETWORK.test(printed)) return `the network, which the sandbox closes. ${UNCONFINED}`;
  const lines = printed.split("\n").filter((line) => MISSING.test(line));
  for (const word of lines.flatMap((line) => line.match(/[^\s'"`‘’:,()]+/g) ?? [])) {
    const [copied, original] = [resolve(cwd, word), scratch.restored(resolve(cwd, word))];
    if (copied !== original && !fs.existsSync(copied) && fs.existsSync(original) && !removed.includes(original))
      return `${original}, which is not in the copy: that has neither what git ignores nor your HOME`;
  }
  const program = printed.match(/([\w.+-]{1,100})['’]?: (?:command not found|not found|No such file)/)?.[1];
  const isHidden = program && program !== without && usersFolders().some((one) => fs.existsSync(join(one, program)));
  return isHidden && !unconfined ? `${program}, which the sandbox hides. ${UNCONFINED}` : undefined;
}

/** Runs one of the repository's hooks or checks in the copy, with the scratch HOME and no inherited variable. */
export async function runInScratch(scratch: Scratch, launch: HookLaunch, options: RunOptions): Promise<ScratchRun> {
  const { unconfined, without } = options;
  const shared = sharedFolders(scratch).filter((folder) => !programFolders().includes(folder));
  const folders = unconfined ? usersFolders() : [...programFolders(), ...shared];
  const PATH = (without ? foldersWithout(without, folders, scratch) : folders).map(toWindows).join(delimiter);
  const own = { ...launch, env: { PATH, LANG: "C.UTF-8", ...launch.env, ...scratch.env } };
  const sandbox = { ...scratch.sandbox, readable: [...(scratch.sandbox.readable ?? []), ...shared] };
  const run = await runProcess(unconfined ? own : sandboxed(own, sandbox), { env: {} });
  if (run.flooded) return run;
  const printed = run.stderr.slice(0, 4096) + run.stdout.slice(-4096);
  return {
    ...{ ...run, stdout: scratch.restored(run.stdout), stderr: scratch.restored(run.stderr) },
    lacks: run.status === 0 ? undefined : missingResource(scratch, launch.cwd, printed, options),
  };
}
