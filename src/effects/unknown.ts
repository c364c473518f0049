import type { Unresolved } from "./effect.ts";

// Text that cannot be known is a "hole": its label, moved into a private-use range of Unicode. It is then an ordinary
// part of a string, which survives quoting, splitting, and being written to a script and parsed again.
const UNKNOWN = 0xee00;
const UNSET = 0xee80;
const HOLES = /[\uee00-\ueeff]+/g;
const MAX_LABEL = 60;

function encode(label: string, base: number): string {
  const codes = [...(label || "…").slice(0, MAX_LABEL)].map((character) => character.charCodeAt(0));
  return String.fromCharCode(...codes.map((code) => base + (code < 32 || code > 126 ? 63 : code)));
}

export const hole = (label: string): string => encode(label, UNKNOWN);
/** A variable that nothing in view has set: most likely empty, though the agent's shell may know it. */
export const unsetHole = (label: string): string => encode(label, UNSET);

export const isKnown = (text: string): boolean => !/[\uee00-\ueeff]/.test(text);
export const isWhollyUnknown = (text: string): boolean => /^[\uee00-\ueeff]+$/.test(text);
export const withoutUnset = (text: string): string => (isKnown(text) ? text : text.replace(/[\uee80-\ueeff]+/g, ""));
/** Replaces each hole for whose label `valueFor` has a value. */
export const replaceHoles = (text: string, valueFor: (label: string) => string | undefined): string =>
  text.replace(HOLES, (found) => valueFor(readable(found)) || found);
export const fillHoles = (text: string, filler: string): string => text.replace(HOLES, filler);

/** With each hole shown as its label. */
export const readable = (text: string): string =>
  isKnown(text)
    ? text
    : text.replace(/[\uee00-\ueeff]/g, (character) => String.fromCharCode(character.charCodeAt(0) & 0x7f));

export function unresolved(text: string): Unresolved | undefined {
  if (isKnown(text)) return undefined;
  const pieces = text.split(HOLES);
  return { text: readable(text), prefix: pieces[0] ?? "", suffix: pieces.at(-1) ?? "" };
}
