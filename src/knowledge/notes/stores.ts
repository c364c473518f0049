import { filesMatching } from "../../host/file-list.ts";
import { absolutePath } from "../../host/home.ts";
import { type Host, isFolder, readText } from "../../host/host.ts";
import { basename, dirname, join, resolve } from "../../host/paths.ts";
import type { Store } from "./note.ts";
import { isRecordFolder, recordNumber } from "./record.ts";

const NOTES_FOLDER = "docs/why";
/** Looked in even without git, and even if they appear while a server is running. */
const USUAL_RECORD_FOLDERS = [
  "doc/adr",
  "docs/adr",
  "docs/decisions",
  "docs/architecture/decisions",
  "adr",
  "decisions",
];
const PAGE = /\.md$/;
const VENDORED_OR_FIXTURE = /(^|\/)(node_modules|vendor|third[-_]party|_*(fixtures|testdata|templates)_*)\//;

function recordFolders(host: Host, root: string): string[] {
  const repository = host.repository(root);
  const files = (repository?.root === root && repository.files()) || [];
  const found = filesMatching(files, PAGE)
    .filter((file) => !VENDORED_OR_FIXTURE.test(file) && recordNumber(basename(file)) !== undefined)
    .map((file) => dirname(file))
    .filter((folder) => folder.split("/").some(isRecordFolder));
  const configured = readText(host, join(root, ".adr-dir"))?.trim();
  const folders = [...(configured ? [configured] : []), ...found, ...USUAL_RECORD_FOLDERS];
  return [...new Set(folders.map((folder) => resolve(root, folder)))];
}

/** The notes and decision records of a checkout. */
function checkoutStore(host: Host, root: string, name = "project"): Store {
  return { name, root, notesFolder: join(root, NOTES_FOLDER), recordFolders: recordFolders(host, root) };
}

function personalStore({ home, env }: Host): Store[] {
  if (home === undefined) return [];
  const root = join(env.XDG_DATA_HOME || join(home, ".local/share"), "cerrojo");
  return [{ name: "personal", root, notesFolder: join(root, "notes"), recordFolders: [] }];
}

/** The project's store, then those of the shared ones that are checked out, then the personal one. */
export function findStores(host: Host, root: string, shared: readonly string[]): Store[] {
  const checkouts = shared.flatMap((name) => {
    const folder = host.realPath(absolutePath(host, root, name));
    return folder !== undefined && isFolder(host, folder) ? checkoutStore(host, folder, name) : [];
  });
  return [checkoutStore(host, root), ...checkouts, ...personalStore(host)];
}
