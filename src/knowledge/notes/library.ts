import type { FolderEntry, Host } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { isInside } from "../../host/paths.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { type Links, linkNotes } from "./links.ts";
import type { Note, NoteProblem, Store } from "./note.ts";
import { type ParsedNote, parseNote } from "./parse.ts";
import { recordNumber } from "./record.ts";
import { type Searchable, TextIndex } from "./text-index.ts";

export const MAX_NOTE_BYTES = 1024 * 1024;

const COARSEST_TICK_MS = 2000;

interface Listing {
  readonly modified: number;
  readonly entries: readonly (FolderEntry & { readonly path: string })[];
}

interface Entry extends ParsedNote {
  readonly size: number;
  readonly modified: number | undefined;
}

const searchable = (note: Note): Searchable => ({
  title: note.title,
  labels: [note.id, ...note.tags, ...note.paths, ...note.rules].join(" "),
  body: note.body,
});

/** Computed on first use, and cached until a note changes. */
function viewOf(entries: ReadonlyMap<string, Entry>) {
  const notes = lazy(() => Array.from(entries.values(), ({ note }) => note));
  const problems = lazy(() => [...entries.values()].flatMap((entry) => entry.problems));
  return { notes, problems, links: lazy(() => linkNotes(notes())) };
}

/** The notes of several stores, read once and then kept up to date by `refresh`. */
export class Library {
  readonly stores: readonly Store[];
  readonly #host: Host;
  readonly #entries = new Map<string, Entry>();
  readonly #listings = new Map<string, Listing>();
  readonly #index = new TextIndex(searchable);
  #view = viewOf(this.#entries);

  constructor(host: Host, stores: readonly Store[]) {
    this.#host = host;
    this.stores = stores;
    this.refresh();
  }

  get notes(): readonly Note[] {
    return this.#view.notes();
  }

  get problems(): readonly NoteProblem[] {
    return this.#view.problems();
  }

  get links(): Links {
    return this.#view.links();
  }

  /** Reads again the files that were added or changed, and forgets those that are gone. */
  refresh(): void {
    const seen = new Set<string>();
    for (const store of this.stores) {
      for (const [file, layout] of this.#files(store)) {
        const info = seen.has(file) ? undefined : this.#host.stat(file);
        if (info?.kind !== "file") continue;
        seen.add(file);
        const known = this.#entries.get(file);
        if (known?.size === info.size && known.modified === info.modified) continue;
        this.#replace(file, {
          ...this.#read(store, file, layout, info.size),
          size: info.size,
          modified: info.modified,
        });
      }
    }
    if (seen.size === this.#entries.size) return;
    for (const file of this.#entries.keys()) if (!seen.has(file)) this.#replace(file);
  }

  /** Best first. A note must contain at least `share` (0 to 1) of the query's words. */
  search(query: string, share = 0): Note[] {
    return this.#index.search(this.notes, query, share);
  }

  /** A symbolic link could lead to a secret, so linked files, and folders outside the store, are skipped. */
  *#files(store: Store): Generator<[file: string, layout: Note["layout"]]> {
    const root = this.#host.realPath(store.root);
    for (const folder of new Set([store.notesFolder, ...store.recordFolders])) {
      const real = this.#host.realPath(folder);
      if (root === undefined || real === undefined || !isInside(root, real)) continue;
      yield* this.#markdownIn(real, folder === store.notesFolder);
    }
  }

  *#markdownIn(folder: string, isOurs: boolean): Generator<[string, Note["layout"]]> {
    for (const { name, kind, path } of this.#listed(folder)) {
      if (kind === "folder" && isOurs) yield* this.#markdownIn(path, isOurs);
      if (kind !== "file") continue;
      if (isOurs ? /(?<!^readme)\.md$/i.test(name) : recordNumber(name) !== undefined)
        yield [path, isOurs ? "note" : "record"];
    }
  }

  /** Cached by the folder's modification time. A very recent time could hide a second change, so is not cached. */
  #listed(folder: string): Listing["entries"] {
    const modified = this.#host.stat(folder)?.modified;
    const known = this.#listings.get(folder);
    if (known && known.modified === modified) return known.entries;
    const isSettled = modified !== undefined && Date.now() - modified > COARSEST_TICK_MS;
    const entries = this.#host.list(folder).map(({ name, kind }) => ({ name, kind, path: `${folder}/${name}` }));
    if (isSettled) this.#listings.set(folder, { modified, entries });
    return entries;
  }

  #read(store: Store, file: string, layout: Note["layout"], size: number): ParsedNote {
    const content = size > MAX_NOTE_BYTES ? undefined : this.#host.read(file);
    if (content && "text" in content) return parseNote(store, file, content.text, layout);
    const message = content ? "This note cannot be read." : "This note is over 1 MiB, so its text is not searched.";
    return { note: parseNote(store, file, "", layout).note, problems: [{ at: startOf(file), message }] };
  }

  #replace(file: string, entry?: Entry): void {
    if (entry) this.#entries.set(file, entry);
    else this.#entries.delete(file);
    this.#view = viewOf(this.#entries);
  }
}
