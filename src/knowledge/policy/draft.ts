import { fileName } from "../../syntax/formats/names.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { Rule } from "./policy.ts";

/** A rule that is not in a file yet. What it leaves out has its default. */
export type RuleDraft = Pick<Rule, "id" | "say"> & Partial<Omit<Rule, "at">>;

export const ruleFrom = (draft: RuleDraft, at: Place): Rule => ({
  ...{ deny: [], ask: [], require: [], stops: [], passes: [], unlessVia: [], people: false, scope: [], when: [] },
  ...draft,
  at,
});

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
