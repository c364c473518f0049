import type { Links } from "./links.ts";
import type { Note } from "./note.ts";

const REFERENCE = /(?<![\w./-])[\w./-]{1,300}\.md\b|\bADR[- ]?\d{1,5}\b(?![\w-]*\.md)/gi;

/** The notes that a piece of prose names, by file or as `ADR-12`, leaving out references that fit several. */
export function citedIn(
  text: string,
  links: Links,
  folder: string,
): { reference: string; offset: number; note: Note }[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: reference, index }) => {
    const [note, another] = links.resolve(reference, folder);
    const isThatFile = !reference.includes("/") || note?.file.endsWith(reference.replace(/^(\.{0,2}\/)*/, "/"));
    return note && !another && isThatFile ? { reference, offset: index, note } : [];
  });
}
