import type { AddedText } from "../../../effects/effect.ts";
import { type GitOptions, runGit } from "../../../host/machine/git-process.ts";
import { UserError } from "../../../host/user-error.ts";
import { scannableText } from "../../../syntax/formats/secret-hint.ts";

/** A gate that cannot see what is committed must not pass it, so a failure of git is an error. */
function output(root: string, args: readonly string[], options?: GitOptions): Buffer {
  const { status, stdout, stderr } = runGit(root, args, options);
  if (status !== 0) throw new UserError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout;
}

export const git = (root: string, args: readonly string[], options?: GitOptions): string =>
  output(root, args, options).toString();

/** Undefined for a name that is no commit in this clone. */
export function commitNamed(root: string, name: string): string | undefined {
  const { status, stdout } = runGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  return status === 0 ? stdout.toString().trim() : undefined;
}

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

/** What could hold a secret in each blob, whatever its encoding. Null for a blob that is too large to read. */
function textsOf(root: string, ids: readonly string[]): Map<string, string | null> {
  const sizes = git(root, ["cat-file", "--batch-check"], { input: `${[...new Set(ids)].join("\n")}\n` });
  const blobs = Array.from(sizes.matchAll(/^(\w+) blob (\d+)$/gm), ([, id = "", size]) => ({ id, size: Number(size) }));
  const texts = new Map<string, string | null>(blobs.map(({ id }) => [id, null]));
  for (const batch of batchesOf(blobs.filter(({ size }) => size <= MAX_SCANNED_MB * MB))) {
    const all = output(root, ["cat-file", "--batch"], { input: batch.map(({ id }) => `${id}\n`).join("") });
    let at = 0;
    for (const { id, size } of batch) {
      const start = all.indexOf("\n", at) + 1;
      texts.set(id, scannableText(all.toString("latin1", start, start + size)));
      at = start + size + 1;
    }
  }
  return texts;
}

/** The lines of each file that its sources did not have. */
export function addedText(root: string, changes: readonly Change[]): AddedText[] {
  const texts = textsOf(
    root,
    changes.flatMap(({ blob, sources }) => [blob, ...sources]),
  );
  const lines = (id: string): string[] => texts.get(id)?.split(/\r?\n/) ?? [];
  return changes.map(({ path, blob, sources }) => {
    if (texts.get(blob) === null) return { path, text: undefined };
    if (sources.length === 0) return { path, text: texts.get(blob) ?? "" };
    const old = new Set(sources.flatMap(lines));
    const added = lines(blob).filter((line) => !old.has(line));
    return { path, text: added.join("\n") };
  });
}
