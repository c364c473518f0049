import { words } from "../../../shared/words.ts";
import type { Argument } from "./line.ts";
import { isPrintingSed } from "./sed.ts";

type Accepts = (args: readonly string[]) => boolean;

const anything: Accepts = () => true;
const without =
  (refused: RegExp): Accepts =>
  (args) =>
    !args.some((arg) => refused.test(arg));
const only =
  (accepted: RegExp): Accepts =>
  (args) =>
    accepted.test(args.join(" "));
const onlyOptions = without(/^[^-]/);
const each = (names: string, accepts: Accepts): [string, Accepts][] => words(names).map((name) => [name, accepts]);

export const FIND_ACTIONS = /^-(exec|execdir|ok|okdir|delete|fprint0?|fprintf|fls)$/;

/** With any arguments, an unquoted glob included. */
const PLAIN = words(`
  ls cat head tail wc stat diff du df echo grep egrep fgrep cut tr paste column nl tac rev fold fmt expand comm cmp od
  hexdump strings basename dirname realpath readlink md5sum sha1sum sha256sum which type test [ sleep seq expr true
  false id uname uptime free nproc locale groups cal cd`);

const gitQuery = without(/^--(output|ext-diff|open-files-in-pager)|^-O|^-U\d/);
const lists: Accepts = (args) =>
  without(/^(-[dDmMcCfu]|--(delete|move|copy|force|set-upstream.*|unset-upstream|edit-description))$/)(args) &&
  (onlyOptions(args) || args.some((arg) => /^(-l|--list|--(no-)?(merged|contains)|--points-at)$/.test(arg)));

const GIT: ReadonlyMap<string, Accepts> = new Map([
  ...each(
    "status log diff show blame ls-files rev-parse rev-list describe shortlog grep cat-file merge-base for-each-ref",
    gitQuery,
  ),
  ...each("branch tag", lists),
  ["ls-remote", onlyOptions],
  ["remote", only(/^(-v|--verbose)?$/)],
  ["stash", only(/^(list|show)\b/)],
  ["worktree", only(/^list\b/)],
  ["config", only(/^--get /)],
  ["reflog", without(/^(expire|delete|exists)$/)],
]);

const GUARDED: ReadonlyMap<string, Accepts> = new Map([
  ...each("pwd whoami history", only(/^$/)),
  ...each("uniq hostname", onlyOptions),
  ...each("base64 file lsof netstat ss pgrep man tput", anything),
  ...each("python python3", only(/^--version$/)),
  ["node", only(/^(-v|--version)$/)],
  ["printf", without(/^-v/)],
  ["sort", without(/^(-\w*o|-[kt].|--output|--compress-program)/)],
  ["tree", without(/^-\w*[oR]/)],
  ["rg", without(/^(--pre|--files$|--search-zip|-z$)/)],
  ["fd", without(/^(-[xX]|--exec)/)],
  ["find", without(FIND_ACTIONS)],
  ["sed", isPrintingSed],
  ["jq", without(/^(-f|--from-file|--rawfile|--slurpfile|-L)$|\benv\b|\$ENV/)],
  [
    "date",
    (args) => args.every((arg, at) => !/^(-s|--set|-I.)/.test(arg) && (/^[+-]/.test(arg) || args[at - 1] === "-d")),
  ],
  ["ps", without(/^([a-z]*e[a-z]*|-o)$/i)],
  ["docker", only(/^(ps|images|logs|inspect)\b/)],
  ["git", ([verb = "", ...args]) => GIT.get(verb)?.(args) ?? false],
  ["xargs", only(/^(echo|printf|wc|grep|head|tail)( |$)/)],
]);

/** Whether the client runs this command without a rule, its paths aside. */
export function isReadOnly(command: readonly Argument[]): boolean {
  const [program = "", ...args] = command.map(({ value }) => value);
  if (PLAIN.includes(program)) return true;
  return !command.some(({ hasGlob }) => hasGlob) && (GUARDED.get(program)?.(args) ?? false);
}
