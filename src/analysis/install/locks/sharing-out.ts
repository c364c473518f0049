// Agents read overlapping sets of files. This chooses the places for a rule's sentence, so that each agent loads it once.

import { groupsOf } from "../../../syntax/formats/groups.ts";

/** One agent, at the start of a session. */
export interface Reader<Place> {
  /** Whether the team's own files tell it the rule. */
  readonly knows: boolean;
  /** How often it would load a sentence in this place. An import can bring in a file that it also reads by itself. */
  readonly loads: (place: Place) => number;
}

/**
 * Each agent that lacks the sentence gets it in the place where it is repeated least, and among equals in the first.
 * If all of an agent's places repeat it for another agent, it is repeated: that costs a few tokens, and a rule that was
 * never told costs a refused call. `usual` is filled whenever it repeats nothing, since agents without locks read it too.
 */
export function placesFor<Place>(readers: readonly Reader<Place>[], places: readonly Place[], usual?: Place): Place[] {
  const chosen: Place[] = [];
  const isTold = ({ knows, loads }: Reader<Place>): boolean => knows || chosen.some(loads);
  const repeatsOf = (place: Place): number =>
    readers.reduce((sum, reader) => sum + Math.max(0, reader.loads(place) - (isTold(reader) ? 0 : 1)), 0);
  // Places that the same agents load are one choice.
  const distinct = groupsOf(places, (place) => readers.map(({ loads }) => loads(place)).join()).map(([first]) => first);
  const choicesOf = (reader: Reader<Place>): Place[] => distinct.filter(reader.loads);

  // Agents with few choices go first, so that the others can make use of what these had to take.
  for (const reader of readers.toSorted((a, b) => choicesOf(a).length - choicesOf(b).length)) {
    const [best] = isTold(reader) ? [] : choicesOf(reader).sort((a, b) => repeatsOf(a) - repeatsOf(b));
    if (best !== undefined) chosen.push(best);
  }
  return usual === undefined || chosen.includes(usual) || repeatsOf(usual) > 0 ? chosen : [usual, ...chosen];
}
