import type { FileContent } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { type Changes, headReader, listedChanges, MISSING, UNKNOWN } from "../changes.ts";
import type { CommitEffect } from "../effect.ts";
import { read } from "../files.ts";
import { isKnown } from "../unknown.ts";
import type { GitCall } from "./git-call.ts";
import type { Version } from "./work-tree.ts";

/** The message that the options of `git commit` give, if they give one. */
export function messagesOf(git: GitCall): CommitEffect["messages"] {
  const { options } = git;
  const files = options.values("-F").map((file) => read(git, file));
  const reused = options.value("-C");
  // An earlier part of the call may move `HEAD`.
  if (reused && isKnown(reused) && !/HEAD|@|^-/.test(reused))
    return () => {
      const text = git.checkout.repository.git(["log", "-1", "--format=%B", reused, "--"]);
      return text ? [{ text }] : [];
    };
  if (files.length + options.values("-m").length === 0 || options.has("--fixup", "--squash")) return undefined;
  return () => {
    const trailers = options.values("--trailer").map((trailer) => trailer.replace(/\s*[=:]\s*/, ": "));
    const signature = options.has("-s") ? ["Signed-off-by: the author"] : [];
    const paragraphs = [...options.values("-m"), ...files.map((file) => file.text()), ...trailers, ...signature];
    return [{ text: paragraphs.join("\n\n") }];
  };
}

/** The files of a commit that has yet to be made, against `HEAD`. */
export function changesOf(
  { world: { host }, checkout: { repository } }: GitCall,
  files: readonly [string, Version][],
): Changes {
  const head = headReader(host);
  const contentOf = (name: string, version: Version): FileContent => {
    if (version.kind === "file") return { text: version.content.text() };
    if (version.kind === "host") return host.read(version.path);
    if (version.kind !== "index") return version.kind === "gone" ? MISSING : UNKNOWN;
    if (version.isOnDisk) return host.read(join(repository.root, name));
    const text = repository.git(["cat-file", "blob", `:0:${name}`]);
    return text === undefined ? UNKNOWN : { text };
  };
  const changes = files.map(([name, version]) => {
    const path = join(repository.root, name);
    const committed = (): FileContent => head(path);
    return { path, before: committed, committed, after: lazy(() => contentOf(name, version)) };
  });
  return listedChanges(host, changes);
}
