import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import type { EffectPattern } from "../policy.ts";
import { type Part, partsOf } from "./bans.ts";
import { GIVES_REASON, hideCode, showCode } from "./clauses.ts";
import { forbidsInOtherLanguage } from "./languages.ts";
import { type Forbidden, forbiddenBy } from "./limits.ts";
import { type Act, joined } from "./phrase.ts";
import type { Surroundings } from "./surroundings.ts";
import { ADVICE, FORBIDS, ORDER } from "./wording.ts";

/** What a sentence forbids. */
export interface Reading {
  /** What it forbids outright. Empty, with `ask`, for a sentence that is conditional or maps to no effect. */
  readonly deny: readonly EffectPattern[];
  /** What it forbids "without asking". */
  readonly ask: readonly EffectPattern[];
  /** Whether `deny` and `ask` hold all that it forbids. "Never commit secrets or customer data" has only the secrets. */
  readonly isWhole: boolean;
  /** A sentence that promises what `deny` and `ask` hold, where the written one says more. */
  readonly promise?: string;
  /** What to do instead, if the promise has lost it or it stands in a sentence of its own. */
  readonly instead?: string;
}

export const NOTHING: Reading = { deny: [], ask: [], isWhole: false };

/** Whether a clause that is no ban gives an order of its own or names more things, which the lock does not hold. */
function asksForMore(parts: readonly Part[]): boolean {
  const isAlternative = (part: Part): boolean =>
    parts.some((other) => other.previous === part && other.ban?.isContrast);
  const others = parts.filter(
    (part) => !part.ban && !part.isLabel && !isAlternative(part) && !GIVES_REASON.test(part.text),
  );
  const spellsOut = ({ joint, text, previous }: Part): boolean =>
    [":", "("].includes(joint) && !!previous?.ban && /`.*,|,.*`/.test(text) && !ADVICE.test(text);
  if (others.length > 2 || others.some(spellsOut)) return true;
  const first = parts.findIndex(({ ban }) => ban);
  return others.some((part) => parts.indexOf(part) < first && (ORDER.test(part.text) || /\bmust\b/i.test(part.text)));
}

/** "edit `a`" and "edit `b`" as "edit `a` or `b`". Wordings of one lock, such as "stage" and "commit", count once. */
function listed(acts: readonly Act[]): string {
  const waysOf = ({ effects: [first] }: Act): number =>
    first?.effect === "weaken-tests" ? (first.by?.length ?? 0) : 0;
  // To weaken a test takes in skipping and deleting it.
  const needed = acts.filter((act) => waysOf(act) !== 1 || !acts.some((other) => waysOf(other) > 1));
  const each = [...new Set(new Map(needed.map(({ effects, words }) => [JSON.stringify(effects), words])).values())];
  const verbOf = (words = ""): string => /^\S+ (?=`|from `)/.exec(words)?.[0] ?? "\0";
  const place = / in `[^`]+`(?: (?:and|or) `[^`]+`)*$/.exec(each[0] ?? "")?.[0] ?? "";
  const shared = each.every((words) => words.endsWith(place)) ? place : "";
  const shortened = each.map((words, at) =>
    words.slice(0, words.length - shared.length).replace(verbOf(each[at - 1]), ""),
  );
  return shortened.join(" or ") + shared;
}

const actsThat = (found: readonly Forbidden[], asks: boolean): Act[] =>
  found.flatMap((one) => one.acts.filter((act) => (act.asks ?? one.asks) === asks));

function promiseOf(found: readonly Forbidden[]): string {
  const [never, ask] = [listed(actsThat(found, false)), listed(actsThat(found, true))];
  return [never && `Never ${never}.`, ask && `Ask before you ${ask}.`].join(" ").trim();
}

/** A clause that starts with "or", as in "(or other `console.*`)", adds to the ban before it. */
const forbids = ({ text, ban }: Part): boolean =>
  ban !== undefined || FORBIDS.test(text) || forbidsInOtherLanguage(text) || /^n?or /.test(text);

/** Only wording that is understood to its end counts: a wrong rule is worse than none. */
export function readingOf(sentence: string, surroundings: () => Surroundings): Reading {
  const parts = partsOf(hideCode(sentence));
  if (!parts.some(({ ban }) => ban)) return NOTHING;
  const around = surroundings();
  const each = parts.map((part) => forbiddenBy(part, parts, around));
  const found = each.filter((one) => one !== undefined);
  // A rule made of it would copy the secret into the policy and into tries, away from the option that marks it.
  if (found.length === 0 || maskSecrets(sentence) !== sentence) return NOTHING;
  const effects = (asks: boolean): EffectPattern[] => joined(actsThat(found, asks).flatMap((act) => act.effects));
  const [deny, ask] = [effects(false), effects(true)];
  const isWhole = parts.every((part, index) => each[index]?.isWhole ?? !forbids(part));
  // A sentence on the form of commit messages mostly asks for more than is checked: types, scopes or a language.
  const isAboutForm = deny.some((pattern) => "message-not" in pattern);
  const namesPassword = /password/i.test(sentence) && deny.some((pattern) => "secrets" in pattern);
  if (isWhole && !isAboutForm && !namesPassword && !asksForMore(parts))
    return { deny, ask, isWhole, instead: around.advice };
  const advice = isAboutForm ? undefined : parts.findLast(({ text, ban }) => !ban && ADVICE.test(text))?.text;
  const instead = advice ? `${showCode(advice).replace(/^./, (first) => first.toUpperCase())}.` : around.advice;
  return { deny, ask, isWhole, promise: promiseOf(found), instead };
}
