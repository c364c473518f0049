// Agents read overlapping sets of files. This chooses the files for each rule's sentence, so that each agent loads it once.

import type { Rule } from "../../../knowledge/policy/policy.ts";

/** What one agent loads at the start of a session. */
export interface Reader {
  /** Whether the team's own files tell it this rule. */
  knows(rule: Rule): boolean;
  /** How often it would load a block in this file. An import can bring in a file that it also reads by itself. */
  loads(file: string): number;
}

export interface Shares {
  readonly rulesIn: ReadonlyMap<string, readonly Rule[]>;
  /** How many sentences the agents would load again, all together. */
  readonly repeats: number;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, one) => total + one, 0);

/** There are never more than a few files. */
const subsetsOf = ([first, ...rest]: readonly string[]): string[][] =>
  first === undefined ? [[]] : subsetsOf(rest).flatMap((set) => [set, [first, ...set]]);

/**
 * Where one agent can be told only through a file that a second reads too, and the second has the sentence already, the
 * second gets it twice. A repeat costs a few tokens, and a rule that was never told costs a refused call.
 * Among equal choices, the first of `files` is used, which agents without locks may read too, and then the fewest files.
 */
function filesFor(rule: Rule, files: readonly string[], readers: readonly Reader[]): string[] {
  if (readers.every((reader) => reader.knows(rule))) return [];
  const costs = (chosen: readonly string[]): number[] => {
    const copies = readers.map(({ knows, loads }) => Number(knows(rule)) + chosen.filter(loads).length);
    const [untold, repeats] = [copies.filter((count) => count === 0), copies.map((count) => Math.max(0, count - 1))];
    return [untold.length, sum(repeats), Number(chosen[0] !== files[0]), chosen.length];
  };
  const compare = (a: readonly string[], b: readonly string[]): number => {
    const others = costs(b);
    return costs(a).reduce((order, cost, index) => order || cost - (others[index] ?? 0), 0);
  };
  return subsetsOf(files).sort(compare)[0] ?? [];
}

/** `filesOpenTo` gives the files that may take a rule's sentence, the usual one first. */
export function shareOut(
  rules: readonly Rule[],
  filesOpenTo: (rule: Rule) => readonly string[],
  readers: readonly Reader[],
): Shares {
  const rulesIn = new Map<string, Rule[]>();
  let repeats = 0;
  for (const rule of rules) {
    const files = filesFor(rule, filesOpenTo(rule), readers);
    for (const file of files) rulesIn.set(file, [...(rulesIn.get(file) ?? []), rule]);
    repeats += sum(readers.map(({ knows, loads }) => Math.max(0, Number(knows(rule)) + sum(files.map(loads)) - 1)));
  }
  return { rulesIn, repeats };
}
