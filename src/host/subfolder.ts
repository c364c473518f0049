import { ignoredAmong } from "./git-facts.ts";
import type { Host, Repository } from "./host.ts";
import { lazy } from "./lazy.ts";
import { isInside, relative } from "./paths.ts";

function narrowed(whole: Repository, folder: string): Repository {
  const prefix = `${relative(whole.root, folder)}/`;
  const within = (paths: readonly string[]): string[] =>
    paths.filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const listed = (output: string | undefined): string | undefined =>
    output && within(output.split("\0")).join("\0").concat("\0");
  const git: Repository["git"] = ([command, ...rest], input = "", pace) => {
    const dashes = rest.includes("--") ? rest.indexOf("--") : rest.length;
    const args = rest.map((arg, index) => (index > dashes ? prefix + arg : arg));
    switch (command) {
      case "log":
      case "diff":
      case "diff-tree":
        return whole.git([command, `--relative=${prefix}`, ...args], input, pace);
      case "ls-files":
        return listed(whole.git([command, ...args]));
      case "check-ignore":
        return listed(whole.git([command, ...args], prefix + input.replaceAll("\0", `\0${prefix}`)));
      case "cat-file":
        // Object ids mean the same in any folder; `commit:path` does not.
        return rest[0]?.startsWith("--batch")
          ? whole.git(
              [command, ...rest],
              input.replace(/^(\w+\^?:)/gm, (commit) => commit + prefix),
            )
          : undefined;
      case "grep": {
        // Code outside the folder is searched too, and keeps its path from the top.
        // With `--break --heading`, a file's name starts the output or follows an empty line.
        const found = whole.git([command, ...rest], input, pace)?.split("\n\n");
        return found?.map((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : file)).join("\n\n");
      }
      case "ls-tree":
      case "status":
        return undefined;
      default:
        return whole.git([command, ...args], input);
    }
  };
  const files = lazy(() => {
    const all = whole.files();
    return all && within(all);
  });
  return { ...whole, root: folder, files, git };
}

/** `host`, with `folder` as the top of its repository: git's paths start there, and its history is kept. */
export function subfolderHost(host: Host, folder: string): Host {
  const whole = host.repository(folder);
  if (!whole || whole.root === folder) return host;
  const part = narrowed(whole, folder);
  // A folder that git ignores has no files and no history there.
  const isIgnored = Boolean(ignoredAmong(whole, [relative(whole.root, folder)])?.size);
  return {
    ...host,
    repository(path) {
      const repository = host.repository(path);
      if (repository !== whole || !isInside(folder, path)) return repository;
      return isIgnored ? undefined : part;
    },
  };
}
