import { records } from "../../host/git-facts.ts";
import { readAll } from "../files.ts";
import { PATCH, patchedFiles } from "../patch.ts";
import { applyPatch } from "../programs/editors.ts";
import { isKnown } from "../unknown.ts";
import { commit, stage } from "./commit.ts";
import { EVERYTHING, type GitCall, type Pathspec, type Subcommands, setting } from "./git-call.ts";
import { noticeSkippedHooks } from "./hooks.ts";
import { rewriteFrom, stageAddedLines } from "./restore.ts";
import { record } from "./work-tree.ts";

const ENDS = ["--abort", "--quit", "--skip", "--show-current-patch"];

/** The patch of some commits. Undefined if their names are not known before the call runs. */
const patchOf =
  ({ checkout }: GitCall, revisions: readonly string[]) =>
  (): string | undefined =>
    revisions.every(isKnown) ? checkout.repository.git(["log", "--format=", ...PATCH, ...revisions, "--"]) : undefined;

function merge(git: GitCall): void {
  const { options, operands, checkout, world } = git;
  if (options.has(...ENDS, "--ff-only")) return;
  noticeSkippedHooks(git, options.has("--no-verify"));
  if (options.has("--continue")) commit(git, false);
  if (operands.length === 0) return;
  const head = checkout.branch ?? "HEAD";
  const other = operands.map((operand) => (operand === "-" ? (checkout.previous ?? "@{-1}") : operand));
  const hasOwn = (from: string, to: string): boolean =>
    records(checkout.repository.git(["rev-list", "-1", from, `^${to}`, "--"]))?.length !== 0;
  const mayForward = !options.has("--no-ff", "--squash") && setting(git, "merge.ff") !== "false" && other.length === 1;
  const hasCommitted = [...world.effects].some(({ kind }) => kind === "commit");
  if (mayForward && !hasCommitted && !other.every((name) => hasOwn(head, name) && hasOwn(name, head))) return;
  // Commits that are already on a remote do not count as added by this merge.
  const brought = stageAddedLines(git, patchOf(git, [...other, "--not", head, "--remotes"]));
  if (!options.has("--squash", "--no-commit")) commit(git, false, brought);
}

const replaying: Subcommands[string] = {
  options: "-n,--no-commit -m,--mainline= -X= --abort --quit --skip --continue",
  run(git) {
    const { options, operands, name } = git;
    if (options.has(...ENDS)) return;
    for (const undone of name === "revert" ? operands : []) rewriteFrom(git, `${undone}^`, EVERYTHING, undone);
    const picked =
      name === "cherry-pick" && operands.length > 0
        ? stageAddedLines(git, patchOf(git, ["--no-walk", ...operands]))
        : () => false;
    if (!options.has("-n")) commit(git, false, options.has("--continue") ? undefined : picked);
  },
};

function applyMail(git: GitCall): void {
  const { options, operands } = git;
  if (options.has(...ENDS)) return;
  noticeSkippedHooks(git, options.has("-n"));
  if (options.has("--continue")) {
    commit(git, false);
    return;
  }
  applyPatch(git, operands, 1);
  commit(git, false, stagePatch(git));
}

/** Stages the files that the patches in the operands write, and gives their paths. */
export function stagePatch(git: GitCall): Pathspec {
  const paths = new Set(patchedFiles(readAll(git, git.operands).text()).map(({ to }) => to?.replace(/^[^/]*\//, "")));
  const spec = (path: string): boolean => paths.has(path);
  record(git, (tree) => stage(tree, spec, { ignored: true }));
  return spec;
}

/** The commands that make a commit out of other commits. */
export const merging: Subcommands = {
  merge: {
    options: `-m,--message= -F= -s,--strategy= -X,--strategy-option= --no-verify --verify --no-verify-signatures
      --verify-signatures --ff --no-ff --ff-only --squash --no-commit --commit --abort --quit --continue`,
    run: merge,
  },
  "cherry-pick": replaying,
  revert: replaying,
  am: { options: "-n,--no-verify --continue,--resolved,-r --abort --quit --skip", run: applyMail },
};
