// Inside cerrojo every path has forward slashes and starts with one. A Windows path keeps its drive as its first
// folder, as in a file URL: `C:\Users\ana` is `/C:/Users/ana`, and `\\nas\team\app` is `/UNC:/nas/team/app`.
// So a path says by itself that Windows's rules hold for it.

const DRIVE = /^\/(?:[A-Z]:|UNC:(?:\/[^/]+){0,2})(?=\/|$)/;

/** The drive or network share that an inner path is on. Undefined for a path of Linux or macOS. */
export const driveOf = (path: string): string | undefined => (path.includes(":") ? DRIVE.exec(path)?.[0] : undefined);

/** `\\?\` and `\\.\`, and `\??\`, switch off some of Windows's parsing. They name the same file. */
const DEVICE_PREFIX = /^\/(?:\/[?.]|\?\?)\/(unc\/)?/i;
/** `C:/`, Git Bash's `/c/`, WSL's `/mnt/c/`, Cygwin's, the inner form, and this machine's own share `//localhost/c$/`. */
const DRIVE_SPELLINGS =
  /^(?:\/?([a-z]):|(?:\/mnt|(?:\/proc)?\/cygdrive)?\/([a-z])|\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$)(?=\/|$)/i;
/** Git Bash serves these from its own folders, not from the top of a drive. */
const OF_GIT_BASH = /^\/(?:$|(?:bin|dev|etc|mingw64|proc|tmp|usr|~)(?:\/|$))/;
/** After a name, these stand for the file's or folder's own data. */
const OWN_STREAM = /(?:::\$DATA|:(?:\$I30)?:\$INDEX_ALLOCATION)(?=\/|$)/gi;

/**
 * A path as Windows takes it, in the inner form. A relative one stays relative, and `..` stays in.
 * `cwd` gives the drive to `\temp` and to `C:notes.txt`.
 */
export function fromWindows(typed: string, cwd = "/"): string {
  const path = typed
    .replaceAll("\\", "/")
    .replace(DEVICE_PREFIX, (_, unc) => (unc ? "//" : ""))
    .replace(OWN_STREAM, "");
  if (/^[a-z]:(?!\/)/i.test(path)) {
    const drive = `/${path.slice(0, 2).toUpperCase()}`;
    return `${driveOf(cwd) === drive ? cwd : drive}/${path.slice(2)}`;
  }
  const [spelled, ...letters] = DRIVE_SPELLINGS.exec(path) ?? [];
  if (spelled) return `/${letters.join("").toUpperCase()}:${path.slice(spelled.length)}`;
  if (/^\/\/[^/]/.test(path)) return `/UNC:${path.slice(1).replace(/^(\/[^/]+){1,2}/, (share) => share.toLowerCase())}`;
  const isWhole = driveOf(path) !== undefined || (typed.startsWith("/") && OF_GIT_BASH.test(path));
  return path.startsWith("/") && !isWhole ? (driveOf(cwd) ?? "") + path : path;
}

/** The same for a path in a call. Most programs drop dots and spaces from the end of a name, though Node does not. */
export const fromWindowsCall = (typed: string, cwd?: string): string =>
  fromWindows(typed, cwd).replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, "");

/** An inner path as Windows takes it. Forward slashes work in all its shells, and need no escape in any. */
export const toWindows = (path: string): string =>
  path.replace(/^\/(?:UNC:(?=\/)|([A-Z]:)(?:\/|$))/, (_, drive = "") => `${drive}/`);

/** The same for each path in a text. The text may be JSON, where `\n` can come just before a path. */
export const withWindowsPaths = (text: string): string =>
  text.replace(/(?:(?<![\w/:.])|(?<=\\n))\/(?:UNC:(?=\/)|[A-Z]:\/)/g, (start) =>
    start === "/UNC:" ? "/" : start.slice(1),
  );
