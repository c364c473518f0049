import { type FileChange, MISSING, UNKNOWN } from "../../../effects/changes.ts";
import type { AddedText } from "../../../effects/effect.ts";
import { type FileContent, MAX_FILE_BYTES } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { fileText } from "../../../host/machine/decode.ts";
import { type GitOptions, gitOutput, tryGit } from "../../../host/machine/git-process.ts";
import { join } from "../../../host/paths.ts";
import { scannableText } from "../../../syntax/formats/secret-hint.ts";

/** A gate that cannot see what is committed must not pass it, so a failure of git is an error. */
export const git = (root: string, args: readonly string[], options?: GitOptions): string =>
  gitOutput(root, args, options).toString();

/** Undefined for a name that is no commit in this clone. */
export const commitNamed = (root: string, name: string): string | undefined =>
  tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);

export const isNullId = (id: string): boolean => /^0+$/.test(id);

/** What a commit does to one path, which starts at the top of the repository. */
export interface Change {
  readonly path: string;
  readonly how: "create" | "change" | "delete";
  readonly blob: string;
  /** What the content came from: one blob, or one for each parent of a merge. */
  readonly sources: readonly string[];
}

export const RAW = ["-r", "-z", "--raw", "--no-abbrev", "--find-renames"];

/** Reads git's raw format. A renamed file is deleted and created. */
export function changesIn(raw: string): Change[] {
  const changes: Change[] = [];
  const fields = raw.split("\0").values();
  const next = (): string => fields.next().value ?? "";
  for (const header of fields) {
    const parents = header.match(/^:+/)?.[0].length;
    if (parents === undefined) continue;
    const words = header.split(" ");
    const [status = "", blob = ""] = [words.at(-1), words.at(-2)];
    const sources = words.slice(parents + 1, -2).filter((id) => !isNullId(id));
    const isRename = parents === 1 && status.startsWith("R");
    if (isRename) changes.push({ path: next(), how: "delete", blob, sources });
    const how = isNullId(blob) ? "delete" : isRename || sources.length === 0 ? "create" : "change";
    changes.push({ path: next(), how, blob, sources });
  }
  return changes;
}

/** The messages of the commits, without those of merges, which git words itself. */
export function messagesOf(root: string, revisions: readonly string[]): { id: string; text: string }[] {
  const log = git(root, ["log", "--no-merges", "-z", "--format=%h %B", ...revisions, "--"]);
  return Array.from(log.matchAll(/(\w+) ([^\0]*)\0/g), ([, id = "", text = ""]) => ({ id, text }));
}

/** Each commit's own changes: of a merge, only what none of its parents had. */
export function changesOfCommits(root: string, revisions: readonly string[]): Change[] {
  const input = git(root, ["rev-list", ...revisions, "--"]);
  return changesIn(git(root, ["diff-tree", "--stdin", "--root", "-c", "--no-commit-id", ...RAW], { input }));
}

/** Well above the 100 MB at which GitHub refuses a file. */
const MAX_SCANNED_MB = 256;
const MB = 1024 * 1024;

interface Blob {
  readonly id: string;
  readonly size: number;
}

/** Git's answer is held whole, so each batch stays within the size of the largest file that is read. */
function batchesOf(blobs: readonly Blob[]): Blob[][] {
  const batches: Blob[][] = [];
  let room = -1;
  for (const blob of blobs) {
    if (blob.size > room) [batches[batches.length], room] = [[], MAX_SCANNED_MB * MB];
    batches.at(-1)?.push(blob);
    room -= blob.size;
  }
  return batches;
}

/** Each blob as `decode` gives it, by its id or as `COMMIT:PATH`. Null for a blob of more than `limit` bytes. */
function readBlobs<T>(
  root: string,
  ids: readonly string[],
  limit: number,
  decode: (bytes: Buffer) => T,
): Map<string, T | null> {
  const asked = [...new Set(ids)].filter((id) => !/[\r\n]/.test(id));
  const answers = git(root, ["cat-file", "--batch-check"], { input: `${asked.join("\n")}\n` }).split("\n");
  const blobs = asked.flatMap((id, at) => {
    const size = answers[at]?.match(/^\w+ blob (\d+)$/)?.[1];
    return size === undefined ? [] : { id, size: Number(size) };
  });
  const decoded = new Map<string, T | null>(blobs.map(({ id }) => [id, null]));
  for (const batch of batchesOf(blobs.filter(({ size }) => size <= limit))) {
    const all = gitOutput(root, ["cat-file", "--batch"], { input: batch.map(({ id }) => `${id}\n`).join("") });
    let at = 0;
    for (const { id, size } of batch) {
      const start = all.indexOf("\n", at) + 1;
      decoded.set(id, decode(all.subarray(start, start + size)));
      at = start + size + 1;
    }
  }
  return decoded;
}

const blobText = (bytes: Buffer): FileContent => fileText(bytes.toString(), () => bytes);

/** Reads the files `names` as `commit` has them, all at once. */
export function textsAt(root: string, commit: string, names: readonly string[]): (name: string) => FileContent {
  const ids = names.map((name) => `${commit}:${name}`);
  const blobs = readBlobs(root, ids, MAX_FILE_BYTES, (bytes) => bytes);
  return (name) => {
    const bytes = blobs.get(`${commit}:${name}`);
    return bytes ? blobText(bytes) : bytes === null ? { problem: "too-large" } : MISSING;
  };
}

/** Every version of the files, read when the first is asked for. Of a merge's two sources, the second stands for `HEAD`. */
export function fileChanges(root: string, changes: readonly Change[]): FileChange[] {
  const ids = changes.flatMap(({ blob, sources }) => [blob, ...sources]);
  const blobs = lazy(() => readBlobs(root, ids, MAX_FILE_BYTES, (bytes) => lazy(() => blobText(bytes))));
  const contentOf = (id: string | undefined): FileContent => {
    if (id === undefined) return MISSING;
    const text = blobs().get(id);
    // A submodule has no blob.
    return text ? text() : text === null ? { problem: "too-large" } : UNKNOWN;
  };
  return changes.map(({ path, how, blob, sources }) => {
    const old = how === "create" ? [] : sources;
    return {
      path: join(root, path),
      before: () => contentOf(old[0]),
      committed: () => contentOf(old.at(-1)),
      after: () => contentOf(how === "delete" ? undefined : blob),
    };
  });
}

/** The lines of each file that its sources did not have. */
export function addedText(root: string, changes: readonly Change[]): AddedText[] {
  const ids = changes.flatMap(({ blob, sources }) => [blob, ...sources]);
  const texts = readBlobs(root, ids, MAX_SCANNED_MB * MB, (bytes) => scannableText(bytes.toString("latin1")));
  const lines = (id: string): string[] => texts.get(id)?.split(/\r?\n/) ?? [];
  return changes.map(({ path, blob, sources }) => {
    if (texts.get(blob) === null) return { path, text: undefined };
    if (sources.length === 0) return { path, text: texts.get(blob) ?? "" };
    const old = new Set(sources.flatMap(lines));
    const added = lines(blob).filter((line) => !old.has(line));
    return { path, text: added.join("\n") };
  });
}
