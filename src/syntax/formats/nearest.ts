import { distance } from "fastest-levenshtein";

const plain = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, "");

/** The known name that `name` is most likely a misspelling of, if one is close enough. */
export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const typed = plain(name);
  let best: string | undefined;
  let bestDistance = typed.length < 4 ? 1 : typed.length < 8 ? 2 : 3;
  for (const candidate of known) {
    const other = plain(candidate);
    if (Math.abs(other.length - typed.length) >= bestDistance) continue;
    // Two swapped letters count as one typo, although the edit distance is two.
    const edits = distance(typed, other);
    const apart = edits === 2 && [...typed].sort().join("") === [...other].sort().join("") ? 1 : edits;
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** The sentence that follows "There is no such name.": the likely one, or else all of them. */
export function namesToTry(typed: string, known: readonly string[]): string {
  const nearest = nearestName(typed, known);
  return nearest ? `Did you mean ${nearest}?` : `Choose from ${known.join(", ")}.`;
}
