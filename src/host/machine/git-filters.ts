// A filter can be switched off only by name, and asking git for the names costs a process. Most machines have none but
// that of git-lfs, and git's configuration files show when that is so.
import { isAbsolute, ON_WINDOWS } from "../paths.ts";
import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from "./fs.ts";

type Environment = Readonly<Record<string, string | undefined>>;

export const LFS_KEYS = ["clean", "smudge", "process", "required"].map((key) => `filter.lfs.${key}`);

const MAX_CONFIG_BYTES = 1024 * 1024;

/** Throws for anything but a small file, or none. */
function textOf(file: string): string {
  const info = statSync(file, { throwIfNoEntry: false });
  if (info && !(info.isFile() && info.size <= MAX_CONFIG_BYTES)) throw new Error(`${file} is no configuration file.`);
  return info ? readFileSync(file, "utf8") : "";
}

/** Whether git takes this very folder for the repository. It passes over a damaged one, and looks elsewhere. */
const isWholeRepository = (gitDir: string): boolean =>
  ["objects", "refs"].every((name) => existsSync(`${gitDir}/${name}/.`)) &&
  !existsSync(`${gitDir}/commondir`) &&
  !lstatSync(`${gitDir}/HEAD`).isSymbolicLink() &&
  /^(ref: refs\/|[\da-f]{40}\n)/.test(textOf(`${gitDir}/HEAD`));

/** The builds of git whose system file is known to be one of `SYSTEM_FILES`: the system's own, and Homebrew's. */
const KNOWN_GIT = /^\/usr(\/local)?\/bin\/git$|^\/(usr\/local|opt\/homebrew)\/Cellar\/git\//;
const SYSTEM_FILES = ["/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"];

function isKnownGit({ PATH = "" }: Environment): boolean {
  const folder = PATH.split(":").find((one) => !isAbsolute(one) || existsSync(`${one}/git`));
  return folder !== undefined && isAbsolute(folder) && KNOWN_GIT.test(realpathSync(`${folder}/git`));
}

function configFiles(gitDir: string, env: Environment): string[] {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM } = env;
  return [
    ...[`${gitDir}/config`, `${gitDir}/config.worktree`],
    ...[GIT_CONFIG_GLOBAL, `${HOME ?? "."}/.gitconfig`, `${XDG_CONFIG_HOME || `${HOME}/.config`}/git/config`],
    ...[GIT_CONFIG_SYSTEM, ...SYSTEM_FILES],
  ].filter((file) => file !== undefined);
}

/** False only where it is certain that git, started in `folder`, knows of no filter but that of git-lfs. */
export function mayHaveOtherFilters(folder: string, env: Environment): boolean {
  const mayDefineOne = (file: string): boolean =>
    !isAbsolute(file) || /\[\s*(filter|include)/i.test(textOf(file).replaceAll('[filter "lfs"]', " "));
  try {
    if (ON_WINDOWS || !isKnownGit(env) || !isWholeRepository(`${folder}/.git`)) return true;
    return configFiles(`${folder}/.git`, env).some(mayDefineOne);
  } catch {
    return true;
  }
}
