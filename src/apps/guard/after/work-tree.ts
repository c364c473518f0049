// What git knows of a work tree, before a call and after it.

import { BULKY, isGenerated } from "../../../effects/below.ts";
import { records } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { ifPossible } from "../../../host/if-possible.ts";
import { readFileSync } from "../../../host/machine/fs.ts";
import { join, relative } from "../../../host/paths.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";

/** The top of the work tree that an agent in `cwd` works in: the policy's own, or another of the same repository. */
export function workTreeOf(host: Host, { root }: Policy, cwd: string): string {
  const [own, here] = [host.repository(root), host.repository(cwd)];
  return (here?.commonDir === own?.commonDir ? here : own)?.root ?? root;
}

/** The policy as it applies in that work tree, where its checks run. */
export const policyIn = (host: Host, policy: Policy, tree: string): Policy => ({
  ...policy,
  root: join(tree, relative(host.repository(policy.root)?.root ?? policy.root, policy.root)),
});

export interface TreeStatus {
  readonly head: string;
  /** The files that differ from `HEAD`, from the top of the work tree. */
  readonly uncommitted: readonly string[];
  /** Ignored files such as `.env`. What lies in an ignored folder is not listed. */
  readonly ignored: readonly string[];
}

/** How many fields come before the path, by the first letter of a record. */
const FIELDS: Readonly<Record<string, number>> = { "1": 8, u: 10, "?": 1, "!": 1 };
const STATUS = "--porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all --ignored=matching";

/** One `git status`. Undefined if it fails. */
export function statusIn(repository: Repository): TreeStatus | undefined {
  const listed = records(repository.git(["status", ...STATUS.split(" ")]));
  if (!listed) return undefined;
  const names = (kinds: string): string[] =>
    listed
      .filter((record) => kinds.includes(record.charAt(0)) && !record.endsWith("/"))
      .map((record) => record.split(" ").slice(FIELDS[record.charAt(0)]).join(" "));
  // Installed packages are not the agent's writing, even before someone has made git ignore them.
  const untracked = names("?").filter((name) => !name.split("/").some((part) => BULKY.test(part)));
  return {
    head: listed.find((record) => record.startsWith("# branch.oid "))?.split(" ")[2] ?? "",
    uncommitted: [...new Set([...names("1u"), ...untracked])],
    ignored: names("!").filter((name) => !isGenerated(name)),
  };
}

const reflogOf = ({ gitDir }: Repository): string => join(gitDir, "logs/HEAD");

/** A place in the record of `HEAD`'s moves, for `movesSince`. */
export const reflogMark = (host: Host, repository: Repository | undefined): number =>
  (repository && host.stat(reflogOf(repository))?.size) ?? 0;

export interface HeadMoves {
  /** `HEAD` before the commits that were made last. Undefined if the last move was no commit, or there was none. */
  readonly beforeCommits?: string;
  /** A pull, a change of branch, a reset or the like moved it too. */
  readonly byOtherMeans: boolean;
}

export function movesSince(host: Host, repository: Repository | undefined, mark: number): HeadMoves {
  const hasMoved = repository && reflogMark(host, repository) !== mark;
  const log = hasMoved ? (ifPossible(() => readFileSync(reflogOf(repository)).subarray(mark).toString()) ?? "") : "";
  const moves = Array.from(log.matchAll(/^(\w+) (\w+) [^\t\n]*\t?(.*)/gm), ([, from = "", to, why = ""]) => ({
    ...{ from, to },
    isCommit: /^commit( \((amend|initial)\))?:/.test(why),
  })).filter(({ from, to }) => from !== to);
  const lastOther = moves.findLastIndex(({ isCommit }) => !isCommit);
  return { beforeCommits: moves[lastOther + 1]?.from, byOtherMeans: lastOther !== -1 };
}

/** Git writes one of these when it leaves others' changes uncommitted: a conflict, `--no-commit`, `--squash`. */
const MERGE_FILES = ["MERGE_MSG", "SQUASH_MSG", "rebase-apply"];

export const mergeMarks = (host: Host, repository: Repository | undefined): string[] =>
  MERGE_FILES.flatMap((name) => {
    const info = repository && host.stat(join(repository.gitDir, name));
    return info ? `${name} ${info.modified}` : [];
  });
