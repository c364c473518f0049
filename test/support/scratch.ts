import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { lazy } from "../../src/host/lazy.ts";
import { diskHost } from "../../src/host/machine/disk.ts";

export const CLI = path.resolve(import.meta.dirname, "../../dist/cli.cjs");
const made = [];

export function scratchFolder() {
  made.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "cerrojo-test-"))));
  return made.at(-1);
}

export function removeScratchFolders() {
  for (const folder of made.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
}

/** The files of an empty repository. Writing them again is much quicker than another `git init`. */
const emptyRepository = lazy(() => {
  const folder = scratchFolder();
  execFileSync("git", ["init", "-q", "-b", "main", "--template=", folder], { env: { PATH: process.env.PATH } });
  return ["HEAD", "config"].map((name) => [name, fs.readFileSync(path.join(folder, ".git", name))]);
});

function initRepository(gitDir) {
  for (const folder of ["objects/info", "objects/pack", "refs/heads", "refs/tags", "hooks", "info"])
    fs.mkdirSync(path.join(gitDir, folder), { recursive: true });
  // As after `git init`. A folder that an uninstall leaves empty is removed.
  fs.writeFileSync(path.join(gitDir, "hooks/update.sample"), "");
  for (const [name, bytes] of emptyRepository()) fs.writeFileSync(path.join(gitDir, name), bytes);
}

/**
 * A real repository with its own HOME and managed folder. `example` is its files, or a list of commits.
 * A file is text, bytes, `{ link }`, `{ executable }` or null to delete it; a path under `~/` goes in HOME.
 */
export function scratch(example = {}, { git: isRepository = true, name = "repo" } = {}) {
  const top = scratchFolder();
  const [root, home, managedDir] = [name, "home", "managed"].map((folder) => path.join(top, folder));
  for (const folder of [root, home, managedDir]) fs.mkdirSync(folder, { recursive: true });
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };
  const at = (file) => (file.startsWith("~/") ? path.join(home, file.slice(2)) : path.resolve(root, file));
  function git(...args) {
    const { status, stdout, stderr } = spawnSync("git", args, { cwd: root, env, encoding: "utf8" });
    if (status === 0) return stdout;
    throw Object.assign(new Error(`git ${args.join(" ")} failed:\n${stderr}`), { status, stdout, stderr });
  }
  function write(files) {
    for (const [file, content] of Object.entries(files)) {
      fs.rmSync(at(file), { recursive: true, force: true });
      if (content === null) continue;
      fs.mkdirSync(path.dirname(at(file)), { recursive: true });
      if (typeof content.link === "string") fs.symlinkSync(content.link, at(file));
      else fs.writeFileSync(at(file), content.executable ?? content, { mode: content.executable ? 0o755 : 0o644 });
    }
  }
  function commit(files = {}, message = "Change files") {
    write(files);
    git("add", "-A");
    git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "--no-verify", "-m", message);
  }
  if (isRepository) initRepository(path.join(root, ".git"));
  for (const files of [example].flat()) (isRepository ? commit : write)(files);

  const host = () => diskHost({ env });
  return {
    ...{ top, root, home, managedDir, env, at, git, write, commit, host },
    read: (file) => fs.readFileSync(at(file), "utf8"),
    session: (more = {}) => ({ host: host(), cwd: root, managedDir, ...more }),
    /** Runs the built command line. */
    cerrojo: (args, { env: more = {}, ...options } = {}) =>
      spawnSync(process.execPath, [CLI, ...args], {
        cwd: root,
        env: { ...env, ...more },
        encoding: "utf8",
        ...options,
      }),
  };
}
