import { fileName } from "../../syntax/formats/names.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { Rule } from "./policy.ts";

/** A rule that is not in a file yet. What it leaves out has its default. */
export type RuleDraft = Pick<Rule, "id" | "say"> & Partial<Omit<Rule, "at">>;

export const withDefaults = (draft: RuleDraft): Omit<Rule, "at"> => ({
  ...{ deny: [], ask: [], require: [], stops: [], passes: [], unlessVia: [], people: false, scope: [], when: [] },
  ...draft,
});

export const ruleFrom = (draft: RuleDraft, at: Place): Rule => ({ ...withDefaults(draft), at });

const PLACE = Symbol("place");
/** One getter for all rules: with a getter of its own, each would be a slow dictionary in V8. */
const AT = {
  enumerable: true,
  configurable: true,
  get(this: { [PLACE](): Place }): Place {
    return this[PLACE]();
  },
};

/** Adds a lazy `at`. Finding a rule's line takes a pass over the policy, which an allowed call never needs. */
export const placedBy = (rule: Omit<Rule, "at">, place: () => Place): Rule =>
  Object.defineProperty(Object.defineProperty(rule, PLACE, { value: place }), "at", AT) as Rule;

/** Text as the words of an id or a file name. */
export const slug = (text: string): string => fileName(text).split("-").slice(0, 8).join("-");

/** The same items, with a number after each id that an earlier one, or `taken`, already has. */
export function withUniqueIds<T extends { readonly id: string }>(
  items: readonly T[],
  taken: readonly string[] = [],
): T[] {
  const used = new Set(taken);
  return items.map((item) => {
    let id = item.id;
    for (let count = 2; used.has(id); count++) id = `${item.id}-${count}`;
    used.add(id);
    return { ...item, id };
  });
}
