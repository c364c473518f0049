import { gunzipSync } from "node:zlib";
import * as fs from "../../../host/machine/fs.ts";
import { tryGit } from "../../../host/machine/git-process.ts";
import { replaceAtomically } from "../../../host/machine/replace.ts";
import { ancestors, dirname, join } from "../../../host/paths.ts";
import { messageOf, UserError } from "../../../host/user-error.ts";
import { statusOf } from "../after/versions.ts";
import { type Copy, type KeptEntry, type KeptRef, type Store, writeCopy } from "./copies.ts";

export interface Restored {
  readonly paths: readonly string[];
  /** How many files already were as the copy has them. */
  readonly unchanged: number;
  /** The id of the copy of what was in the way. */
  readonly replacedIn?: string;
  /** Each by the name that it has now. `name` is missing where git no longer has the commit. */
  readonly refs: readonly { readonly was: string; readonly name?: string }[];
}

function contentOf(copy: Copy, { path, stored }: KeptEntry & { kind: "file" }): Buffer {
  try {
    return gunzipSync(fs.readFileSync(join(copy.folder, stored)));
  } catch (error) {
    throw new UserError(
      `The copy of ${path} is damaged (${messageOf(error)}). Name the other files to restore only those.`,
    );
  }
}

/** A file or a link that now stands where one of the folders above `path` was. */
const blockerOf = (path: string): string | undefined =>
  ancestors(dirname(path)).findLast((folder) => statusOf(folder)?.isDirectory() === false);

function isAsKept(copy: Copy, entry: KeptEntry): boolean {
  // Read first, so that a damaged copy is found before anything is changed.
  const content = entry.kind === "file" ? contentOf(copy, entry) : undefined;
  const now = blockerOf(entry.path) === undefined ? statusOf(entry.path) : undefined;
  if (entry.kind === "folder") return now?.isDirectory() === true;
  if (entry.kind === "link") return now?.isSymbolicLink() === true && fs.readlinkSync(entry.path) === entry.target;
  return (
    now?.isFile() === true && Number(now.size) === entry.size && content?.equals(fs.readFileSync(entry.path)) === true
  );
}

function withAllBelow(path: string): string[] {
  const names = statusOf(path)?.isDirectory() ? fs.readdirSync(path) : [];
  return [path, ...names.flatMap((name) => withAllBelow(join(path, name)))];
}

function putBack(copy: Copy, entry: KeptEntry): void {
  const { path } = entry;
  const blocker = blockerOf(path);
  if (blocker !== undefined) fs.rmSync(blocker);
  fs.mkdirSync(dirname(path), { recursive: true });
  if (entry.kind === "folder") {
    fs.rmSync(path, { force: true });
    fs.mkdirSync(path, { mode: entry.mode | 0o700 });
    return;
  }
  replaceAtomically(path, join(dirname(path), `.cerrojo-undo-${process.pid}`), (draft) => {
    if (entry.kind === "link") fs.symlinkSync(entry.target, draft);
    else {
      fs.writeFileSync(draft, contentOf(copy, entry), { mode: 0o600, flag: "wx" });
      fs.chmodSync(draft, entry.mode);
    }
    if (statusOf(path)?.isDirectory()) fs.rmSync(path, { recursive: true });
  });
}

/** Returns the name that the branch or stash has now. If a branch's old name is taken, it gets the copy's id as a suffix. */
function putRefBack({ name, commit, path }: KeptRef, id: string): string | undefined {
  const git = (...args: string[]): boolean => tryGit(path, args) !== undefined;
  if (!git("cat-file", "-e", `${commit}^{commit}`)) return undefined;
  if (!name.startsWith("refs/heads/")) {
    const stashes = tryGit(path, ["log", "-g", "--format=%H", "refs/stash", "--"])?.split("\n") ?? [];
    if (stashes.includes(commit)) return `stash@{${stashes.indexOf(commit)}}`;
    return git("stash", "store", "-m", "Restored by cerrojo undo", commit) ? "stash@{0}" : undefined;
  }
  const holds = (ref: string): boolean => tryGit(path, ["rev-parse", ref]) === commit;
  return [name, `${name}-${id}`].find((ref) => holds(ref) || git("update-ref", ref, commit, ""));
}

/** Brings back a copy's entries. Whatever is in their way is copied first; if that fails, nothing is changed. */
export function restore(store: Store, copy: Copy): Restored {
  const differing = copy.entries.filter((entry) => !isAsKept(copy, entry));
  const inTheWay = new Set(differing.map(({ path }) => blockerOf(path) ?? path).filter((path) => statusOf(path)));
  let replacedIn: string | undefined;
  try {
    const about = { agent: "you", call: `cerrojo undo ${copy.id}`, refs: [] };
    if (inTheWay.size > 0) replacedIn = writeCopy(store, [...inTheWay].flatMap(withAllBelow), about);
  } catch (error) {
    throw new UserError(`Nothing was restored, because the newer files could not be kept (${messageOf(error)}).`);
  }
  for (const entry of differing) {
    try {
      putBack(copy, entry);
    } catch (error) {
      throw new UserError(
        `${entry.path} was not restored (${messageOf(error)}). The copy is whole, so you can try again.`,
      );
    }
  }
  const files = (entries: readonly KeptEntry[]): string[] =>
    entries.flatMap(({ kind, path }) => (kind === "folder" ? [] : path));
  // The oldest stash goes in first, so that they end up in their old order.
  const refs = copy.refs.toReversed().map((ref) => ({ was: ref.name, name: putRefBack(ref, copy.id) }));
  const paths = files(differing);
  return { paths, unchanged: files(copy.entries).length - paths.length, replacedIn, refs };
}
