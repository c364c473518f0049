/** Lists of words, written with spaces between them. To look a word up costs far less than to compile a pattern. */
import { memoize } from "../../../host/lazy.ts";

const setOf = memoize((list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/)));

export const isAmong = (word: string, list: string): boolean => setOf(list).has(word);

export const hasWord = (text: string, list: string): boolean =>
  text.split(" ").some((word) => isAmong(word.toLowerCase(), list));

const listsIn = memoize((lists: string) => lists.split(" + ").map((list) => [...setOf(list)]));

/** Whether the text holds a word of each list, also as a part of a longer one, in any case. A "+" joins the lists. */
export function mentions(text: string, lists: string): boolean {
  const lower = text.toLowerCase();
  return listsIn(lists).every((list) => list.some((word) => lower.includes(word)));
}
