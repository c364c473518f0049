/** Whole lines that a patch puts in the place of others. */
export interface Hunk {
  readonly old: string[];
  readonly new: string[];
  /** Where the old lines should start, from 0. They are looked for nearest to it. */
  readonly at: number;
}

/** Where `wanted` stands in `lines`, whatever its indentation, as clients and `patch` allow. */
function placeOf(lines: readonly string[], wanted: readonly string[], near: number): number | undefined {
  const fits = (start: number): boolean => wanted.every((line, at) => lines[start + at]?.trim() === line.trim());
  const from = Math.min(near, lines.length);
  for (let distance = 0; distance <= lines.length; distance++) {
    const found = [from + distance, from - distance].find(fits);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Undefined when a hunk does not fit. */
export function withHunks(text: string, hunks: readonly Hunk[]): string | undefined {
  let lines = text.split("\n");
  let shift = 0;
  for (const hunk of hunks) {
    const start = placeOf(lines, hunk.old, hunk.at + shift);
    if (start === undefined) return undefined;
    lines = lines.slice(0, start).concat(hunk.new, lines.slice(start + hunk.old.length));
    shift = start - hunk.at + hunk.new.length - hunk.old.length;
  }
  return lines.join("\n");
}
