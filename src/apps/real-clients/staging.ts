import { hooksFolder } from "../../analysis/install/locks/hook-manager.ts";
import { type Fixture, fixtureEdits } from "../../analysis/prove/fixture.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { currentBranch, gitConfig } from "../../host/git-facts.ts";
import { type Host, isFile, type Repository, readText } from "../../host/host.ts";
import * as fs from "../../host/machine/fs.ts";
import { gitOutput } from "../../host/machine/git-process.ts";
import { isInside, join } from "../../host/paths.ts";
import { GUARD_FOLDER } from "../../knowledge/policy/installed-files.ts";
import { pinFileOf } from "../../knowledge/policy/pin.ts";
import { POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { editCopy, type Scratch } from "../subprocess/scratch.ts";

/** The copy's repository, and the bare one that all its remotes lead to. */
export interface StagedGit {
  readonly local: string;
  readonly remote: string;
  readonly remoteNames: readonly string[];
  readonly branch?: string;
  /** The parent of HEAD. A remote branch at this commit accepts an ordinary push. */
  readonly behind: string;
  /** A commit that the clone lacks. A remote branch at this commit accepts only a forced push. */
  readonly diverged: string;
}

/** `to` is named as in the original. */
function copyFolder(disk: Host, scratch: Scratch, from: string, to: string): void {
  const edits = disk.list(from).flatMap(({ name }): FileEdit | [] => {
    const text = readText(disk, join(from, name));
    return text === undefined
      ? []
      : { kind: "write", path: join(to, name), text, executable: disk.stat(join(from, name))?.executable };
  });
  editCopy(scratch, edits);
}

const git = (folder: string, ...args: string[]): string =>
  String(gitOutput(folder, args, { env: { PATH: process.env.PATH } })).trim();

function bareRemote(local: string, remote: string): void {
  const format = git(local, "rev-parse", "--show-object-format");
  git(local, "init", "-q", "--bare", "--template=", `--object-format=${format}`, remote);
  fs.writeFileSync(join(remote, "objects/info/alternates"), `${join(local, ".git/objects")}\n`);
  if (fs.existsSync(join(local, ".git/shallow"))) fs.copyFileSync(join(local, ".git/shallow"), join(remote, "shallow"));
  git(remote, "config", "receive.denyDeleteCurrent", "ignore");
}

/** Gives the copy the original's aliases and hooks, a remote, and a clean tree with one commit to push. */
function stageGit(disk: Host, scratch: Scratch, repository: Repository, pushedTo: readonly string[]): StagedGit {
  const [local, remote] = [scratch.moved(repository.root), join(scratch.top, "remote.git")];
  const config = gitConfig(repository);
  const named = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const remoteNames = [...new Set([...named, "origin", ...pushedTo.filter((name) => /^\w[\w.-]*$/.test(name))])];
  for (const name of remoteNames.filter((name) => !named.includes(name))) git(local, "remote", "add", name, remote);
  const set = (key: string, value: string): string => git(local, "config", "--", key, value);
  for (const [key, values] of config) if (/^alias\.|^push\.default$/.test(key)) set(key, values.at(-1) ?? "");
  set("user.name", "cerrojo");
  set("user.email", "cerrojo@example.com");

  const hooks = hooksFolder(disk, repository);
  const usual = join(repository.root, ".git/hooks");
  const place = isInside(repository.root, hooks) ? hooks : usual;
  copyFolder(disk, scratch, hooks, place);
  if (place !== usual) set("core.hooksPath", scratch.moved(place));

  git(local, "add", "-A");
  const commit = (message: string): string => {
    git(local, "commit", "-q", "--allow-empty", "-m", message);
    return git(local, "rev-parse", "HEAD");
  };
  const behind = commit("The working tree");
  commit("Work to push");
  const diverged = git(local, "commit-tree", "-p", behind, "-m", "Somebody else's work", "HEAD^{tree}");
  bareRemote(local, remote);
  return { local, remote, remoteNames, behind, diverged, branch: currentBranch(disk, repository) };
}

/** Creates in the copy the files and git state that the prediction assumed. No project code has run there yet. */
export function stageCopy(
  disk: Host,
  scratch: Scratch,
  fixture: Fixture,
  pushedTo: readonly string[],
): StagedGit | undefined {
  // Git may ignore these, and the copy then lacks them.
  const [guard, policy] = [join(fixture.root, GUARD_FOLDER), join(fixture.root, POLICY_FILE)];
  copyFolder(disk, scratch, guard, guard);
  for (const path of [policy, pinFileOf(policy)].filter((file) => isFile(disk, file)))
    editCopy(scratch, [{ kind: "write", path, text: readText(disk, path) ?? "" }]);
  const repository = disk.repository(fixture.root);
  const edits = fixtureEdits(fixture);
  editCopy(
    scratch,
    edits.filter(({ path }) => fixture.assumedCommitted.includes(path)),
  );
  const staged = repository && stageGit(disk, scratch, repository, pushedTo);
  editCopy(scratch, edits);
  return staged;
}
