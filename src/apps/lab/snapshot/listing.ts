import type { EntryKind, FolderEntry } from "../../../host/host.ts";

export interface ListedEntry extends FolderEntry {
  readonly tracked: boolean;
}

const KINDS: readonly EntryKind[] = ["file", "folder", "link", "other"];

/** A digit and a name for each entry, so that a large tree costs little more than its names. */
export const encodeListing = (entries: readonly ListedEntry[]): string =>
  entries.map(({ name, kind, tracked }) => `${KINDS.indexOf(kind) * 2 + Number(tracked)}${name}`).join("\0");

export function decodeListing(listing: string): ListedEntry[] {
  return (listing === "" ? [] : listing.split("\0")).map((entry) => {
    const digit = Number(entry[0]);
    return { name: entry.slice(1), kind: KINDS[digit >> 1] ?? "other", tracked: digit % 2 === 1 };
  });
}
