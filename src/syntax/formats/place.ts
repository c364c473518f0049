/** A line of a file. `file` is absolute, and lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
}

/** The keys and indexes that lead to a value in JSON, TOML or YAML. */
export type KeyPath = readonly (string | number)[];

export const startOf = (file: string): Place => ({ file, line: 1 });

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Turns offsets in `text` into line numbers. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = lineStarts(text);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
