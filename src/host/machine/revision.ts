import { records } from "../git-facts.ts";
import { type FileContent, type Host, MAX_FILE_BYTES, type Repository } from "../host.ts";
import { emptyHost, type MemoryEntry, memoryHost } from "../memory.ts";
import { dirname, isInside, join } from "../paths.ts";
import type { FileText } from "../text.ts";
import { fileText } from "./decode.ts";
import { gitOutput, runGit } from "./git-process.ts";

interface Blob {
  readonly mode: string;
  readonly id: string;
  readonly size: number;
  readonly name: string;
}

const [LINK, EXECUTABLE] = ["120000", "100755"];
const MAX_PREFETCHED_BYTES = 256 * 1024;
/** What agents read: the top folder, the text in its dot folders, and instruction files anywhere. */
const LIKELY_READ = /^[^/]+$|^\..*\.(?:mdc?|json|toml|ya?ml|rules|[cm]?js|ts|py|sh)$|\/[A-Z.]+(?:\.\w+)?\.md$/;

function blobsOf({ root }: Repository, commit: string): Blob[] {
  const stdout = gitOutput(root, ["ls-tree", "-r", "-l", "-z", "--full-tree", commit]);
  const listed = stdout.toString().matchAll(/(\d+) blob (\w+) +(\w+)\t([^\0]+)\0/g);
  return Array.from(listed, ([, mode = "", id = "", size, name = ""]) => ({ mode, id, size: Number(size), name }));
}

/** One git process for all of `ids`. An object that this clone lacks is left out. */
function fetchTexts({ root }: Repository, ids: readonly string[]): Map<string, FileText> {
  const { stdout } = runGit(root, ["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  const texts = new Map<string, FileText>();
  for (let at = 0, end = stdout.indexOf("\n"); end !== -1; end = stdout.indexOf("\n", at)) {
    const [id = "", , size] = stdout.toString("utf8", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    const bytes = stdout.subarray(at, at + Number(size));
    const content = fileText(bytes.toString(), () => bytes);
    texts.set(id, content);
    at += Number(size) + 1;
  }
  return texts;
}

/** `base` with the working files hidden, leaving only git's own folder. */
function bare(base: Host, repository: Repository): Host {
  const isGits = (path: string): boolean => isInside(join(repository.root, ".git"), path);
  const empty: Repository = { ...repository, files: () => [] };
  return {
    ...emptyHost,
    stat: (path) => (isGits(path) || isInside(path, repository.root) ? base.stat(path) : undefined),
    read: (path) => (isGits(path) ? base.read(path) : { problem: "missing" }),
    list: (path) => (isGits(path) ? base.list(path) : []),
    repository: (path) => (isInside(repository.root, path) ? empty : undefined),
  };
}

/** The repository's folder as `commit` has it. Branches, remotes and git's hooks stay as they are now. */
export function revisionHost(base: Host, repository: Repository, commit: string): Host {
  const blobs = blobsOf(repository, commit);
  const texts = new Map<string, FileText | undefined>();
  const fetch = (wanted: readonly Blob[]): void => {
    const ids = wanted.map(({ id }) => id).filter((id) => !texts.has(id));
    const fetched = fetchTexts(repository, ids);
    for (const id of ids) texts.set(id, fetched.get(id));
  };
  const isSmall = ({ size }: Blob): boolean => size <= MAX_PREFETCHED_BYTES;
  fetch(blobs.filter((blob) => blob.mode === LINK || (isSmall(blob) && LIKELY_READ.test(blob.name))));

  const read = (blob: Blob): FileContent => {
    if (blob.size > MAX_FILE_BYTES) return { problem: "too-large" };
    if (!texts.has(blob.id)) {
      const folder = `${dirname(blob.name)}/`;
      const isSibling = ({ name }: Blob): boolean => name.startsWith(folder) && !name.includes("/", folder.length);
      fetch([blob, ...blobs.filter((other) => isSibling(other) && isSmall(other))]);
    }
    return texts.get(blob.id) ?? { problem: "unknown" };
  };
  const entryOf = (blob: Blob): MemoryEntry =>
    blob.mode === LINK
      ? { link: texts.get(blob.id)?.text ?? "" }
      : { size: blob.size, executable: blob.mode === EXECUTABLE, read: () => read(blob) };
  const top = repository.root.replace(/\/$/, "");
  return memoryHost(new Map(blobs.map((blob) => [`${top}/${blob.name}`, entryOf(blob)])), bare(base, repository));
}

/** The working tree as `git add -A` would commit it: what git ignores is out of view. */
export function committableHost(base: Host, repository: Repository): Host {
  const ignored = records(
    repository.git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]),
  );
  const hidden = new Set(ignored?.map((name) => join(repository.root, name.replace(/\/$/, ""))));
  const isHidden = (path: string): boolean =>
    hidden.has(path) || (path.length > repository.root.length && isHidden(dirname(path)));
  const stat: Host["stat"] = (path) => (isHidden(path) ? undefined : base.stat(path));
  return {
    ...base,
    stat,
    read: (path) => (isHidden(path) ? { problem: "missing" } : base.read(path)),
    list: (folder) => base.list(folder).filter(({ name }) => !hidden.has(join(folder, name))),
  };
}
