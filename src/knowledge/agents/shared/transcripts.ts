import type { Host } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import { dashed } from "./folder-names.ts";
import type { Fields } from "./payload.ts";

export const recordsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The text of a message, which is a string or a list of parts. */
export const contentText = (content: unknown): string =>
  typeof content === "string"
    ? content
    : recordsOf(content)
        .flatMap(({ text }) => (typeof text === "string" ? text : []))
        .join("\n");

export const filesBelow = (host: Host, folder: string, name: RegExp): string[] =>
  [...walk(host, folder, { followLinks: true })].filter((path) => name.test(path));

/** Longer names are cut short. */
const MAX_DASHED = 200;

/** The folders in `store` that are named after one of `folders`, or after a folder below one. */
export function namedAfter(host: Host, store: string, folders: readonly string[]): string[] {
  // A drive's letter is written in either case.
  const fold = (name: string): string => (host.system === "windows" ? name.toLowerCase() : name);
  const names = folders.map(dashed).map(fold);
  const fits = (name: string): boolean =>
    names.some((own) => `${name}-`.startsWith(`${own}-`.slice(0, MAX_DASHED)) || name === own.slice(-MAX_DASHED));
  return host.list(store).flatMap(({ name }) => (fits(fold(name)) ? join(store, name) : []));
}
