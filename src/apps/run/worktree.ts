import { randomBytes } from "node:crypto";
import type { Host } from "../../host/host.ts";
import { mkdirSync, writeFileSync } from "../../host/machine/fs.ts";
import { gitOutput, tryGit } from "../../host/machine/git-process.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import type { Session } from "../../knowledge/agents/session.ts";

interface Worktree {
  readonly session: Session;
  /** Removes it if nothing in it changed. Otherwise says where the work is. */
  close(): string | undefined;
}

const CONFIGURATION =
  /^(\.claude\/(settings(\.local)?\.json|agents|skills|commands|agent-memory(-local)?)|\.cerrojo)(\/|$)/;

/** A worktree has only what is committed. Its locks and subagents are those of the checkout that it came from. */
function configuredFrom(host: Host, origin: string, worktree: string, cwd: string): Host {
  const source = (path: string): string =>
    [cwd, worktree].some((base) => isInside(base, path) && CONFIGURATION.test(relative(base, path)))
      ? join(origin, relative(worktree, path))
      : path;
  return {
    ...host,
    stat: (path) => host.stat(source(path)),
    read: (path) => host.read(source(path)),
    list: (path) => host.list(source(path)),
    realPath: (path) => (source(path) === path ? host.realPath(path) : host.stat(source(path)) && path),
  };
}

/** A new branch from HEAD, checked out under `.claude/worktrees/`. */
export function openWorktree(session: Session, subagent: string): Worktree {
  const { host, cwd } = session;
  const root = host.repository(cwd)?.root;
  const git = (folder: string, ...args: string[]): string | undefined => tryGit(folder, args, { env: host.env });
  const base = root && git(root, "rev-parse", "--verify", "HEAD");
  if (!root || !base) throw new Error("`isolation: worktree` needs a git repository with a commit.");
  const name = `${subagent.replace(/\W+/g, "-")}-${randomBytes(3).toString("hex")}`;
  const [all, branch] = [join(root, ".claude/worktrees"), `cerrojo/${name}`];
  const folder = join(all, name);
  if (mkdirSync(all, { recursive: true })) writeFileSync(join(all, ".gitignore"), "*\n");
  gitOutput(root, ["worktree", "add", "-q", "-b", branch, folder, base], { env: host.env });
  const inner = join(folder, relative(root, cwd));
  mkdirSync(inner, { recursive: true });
  return {
    session: { ...session, origin: undefined, cwd: inner, host: configuredFrom(host, root, folder, inner) },
    close() {
      // When in doubt, keep the worktree: ignored files count as work, and so do commits that HEAD no longer points at.
      const isUntouched =
        git(folder, "status", "--porcelain", "--ignored", "--untracked-files=all") === "" &&
        git(folder, "rev-parse", "HEAD", branch) === `${base}\n${base}` &&
        (git(folder, "log", "--walk-reflogs", "--format=%H", "HEAD") ?? "?").replaceAll(base, "").trim() === "";
      if (!isUntouched || git(root, "worktree", "remove", folder) === undefined)
        return `The work of ${subagent} is kept in the worktree ${folder}, on the branch ${branch}.`;
      git(root, "branch", "-D", branch);
      return undefined;
    },
  };
}
