import { basename, dirname, resolve } from "../../host/paths.ts";
import type { Note, Status } from "./note.ts";
import { recordNumber } from "./record.ts";

/** How notes refer to each other. */
export interface Links {
  /** The notes that a path, an id or a record's number may mean, as written in `folder`. */
  resolve(reference: string, folder: string): Note[];
  /** The notes that took this one's place. */
  successors(note: Note): readonly Note[];
  status(note: Note): Status;
  /** The first `limit` of `notes`, plus the notes that superseded them. Outdated ones come last. */
  currentFirst(notes: readonly Note[], limit?: number): Note[];
}

function append<K>(map: Map<K, Note[]>, key: K, note: Note): void {
  const known = map.get(key);
  if (!known) map.set(key, [note]);
  else if (!known.includes(note)) known.push(note);
}

const idKey = (id: string): string => id.normalize().toLowerCase();

export function linkNotes(notes: readonly Note[]): Links {
  const named = new Map<string | number, Note[]>();
  for (const note of notes) {
    append(named, note.file, note);
    append(named, idKey(note.id), note);
    const number = note.layout === "record" ? recordNumber(basename(note.file)) : undefined;
    if (number !== undefined) append(named, number, note);
  }

  const find: Links["resolve"] = (reference, folder) => {
    const number = reference.match(/^(?:adr[-_ ]?)?(\d+)$/i)?.[1];
    const name = number ? Number(number) : idKey(basename(reference).replace(/\.md(#.*)?$/i, ""));
    const found = named.get(resolve(folder, reference)) ?? named.get(name) ?? [];
    const beside = found.filter((note) => dirname(note.file) === folder);
    return beside.length > 0 ? beside : found;
  };

  const successors = new Map<Note, Note[]>();
  for (const note of notes) {
    // Record numbers repeat between stores, so a reference is looked up in its own store first.
    const meant = (reference: string): Note[] => {
      const found = find(reference, dirname(note.file)).filter((other) => other !== note);
      const own = found.filter((other) => other.store === note.store);
      return (own.length > 0 || note.layout === "record" ? own : found).slice(0, 1);
    };
    const isInForce = note.status !== "proposed" && note.status !== "rejected";
    if (isInForce) for (const old of note.supersedes.flatMap(meant)) append(successors, old, note);
    for (const next of note.supersededBy.flatMap(meant)) append(successors, note, next);
  }

  const status = (note: Note): Status => (successors.has(note) ? "superseded" : note.status);
  const isOutdated = (note: Note): boolean => status(note) !== "current" && status(note) !== "proposed";
  return {
    resolve: find,
    successors: (note) => successors.get(note) ?? [],
    status,
    currentFirst(some, limit) {
      const all = new Set<Note>();
      for (const note of some.slice(0, limit)) {
        // A set's loop also visits what is added on the way, so this follows the whole chain.
        const chain = new Set([note]);
        for (const link of chain) for (const next of successors.get(link) ?? []) chain.add(next);
        for (const link of chain) all.add(link);
      }
      return [...all].sort((a, b) => Number(isOutdated(a)) - Number(isOutdated(b)));
    },
  };
}
