import { MASK } from "../secret-hint.ts";
import { credentialsInAddresses } from "./addresses.ts";
import { credentialArguments } from "./commands.ts";
import { findSecrets } from "./keys.ts";
import { namedValues } from "./named-values.ts";
import { mayBeRandom, type Span } from "./signs.ts";

/** Shapes too loose to refuse a commit over, but enough to keep a value out of sight. */
const LIKELY_KEY =
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?<![\w-])(?:(?:sk|rk|xai|gsk|pplx|tvly|fc|ntn|lin_api|sntry[su]|whsec|gh[pousr]|github_pat|glpat|hf|npm|xox[a-z]|dckr_pat)[-_]|AIza|hvs\.|SG\.|ya29\.)[\w.-]{15,}\w/g;
/** Also the start of a key whose end was cut off. */
const PRIVATE_KEY =
  /(?<=PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]){1,8})[A-Za-z\d+/][A-Za-z\d+/=\s\\]{20,20000}[A-Za-z\d+/=]/g;
/** What is left of a key in a line that was cut short. */
const CUT_WORD = /(?<![\w-])[\w-]{8,200}(?=…)/g;

function* knownValues(text: string, known: readonly string[]): Generator<Span> {
  for (const value of known) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      yield { start, end: start + value.length };
  }
}

/** Every finder reads the text as it was given, so that one mask cannot hide a secret from the next. */
export function secretSpans(text: string, known: readonly string[] = []): Span[] {
  if (text.length < 8) return [];
  const shaped = [
    ...text.matchAll(LIKELY_KEY),
    ...(text.includes("PRIVATE KEY") ? text.matchAll(PRIVATE_KEY) : []),
    ...(text.includes("…") ? text.matchAll(CUT_WORD) : []),
  ];
  return [
    // Of a database address only the password goes, which the finder for addresses sees to.
    ...findSecrets(text).filter(({ start, end }) => !/:\/\/[^/\s]*@/.test(text.slice(start, end))),
    ...shaped.flatMap(({ 0: key, index }) => (mayBeRandom(key) ? { start: index, end: index + key.length } : [])),
    ...namedValues(text),
    ...credentialArguments(text),
    ...credentialsInAddresses(text),
    ...knownValues(text, known),
  ];
}

/** Puts one mark in place of each run of spans. Every line stays where it was, so that places still point at it. */
export function withMasks(text: string, spans: readonly Span[]): string {
  let [masked, copied] = ["", 0];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= Math.max(start, copied)) continue;
    if (start > copied || masked === "") masked += text.slice(copied, start) + MASK;
    masked += text.slice(Math.max(start, copied), end).replace(/[^\r\n]/g, "");
    copied = end;
  }
  return masked + text.slice(copied);
}
