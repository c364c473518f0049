import type { Place } from "../../syntax/formats/place.ts";
import type { Block } from "../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import { introOf, plainText, type Sentence, sentencesOf } from "../../syntax/markdown/sentences.ts";
import { type EffectPattern, isContentPattern } from "./policy.ts";
import { isWellKnown } from "./prohibitions/code.ts";
import { messageEffects } from "./prohibitions/deeds.ts";
import * as languages from "./prohibitions/languages.ts";
import { distinct, forbiddenEffects } from "./prohibitions/phrase.ts";
import { limitedTo, type Where, whereFromContext, withoutPlaces } from "./prohibitions/place.ts";
import { reworded } from "./prohibitions/reword.ts";
import * as words from "./prohibitions/wording.ts";

/** A sentence of an instruction file that the agent is meant to obey. */
export interface Directive {
  readonly at: Place;
  /** On one line, without emphasis. An item under "Never:" has that word put before it. */
  readonly sentence: string;
  /** A convention rules something out without a "never": "Use `uv`, not `pip`", "Ask before adding a package". */
  readonly kind: "prohibition" | "obligation" | "convention";
  /** It says never, always or must, or shouts; a plain "do not" is not emphatic. */
  readonly emphatic: boolean;
  /** What it forbids outright. Empty, with `ask`, for a sentence that is conditional or maps to no effect. */
  readonly deny: readonly EffectPattern[];
  /** What it forbids "without asking". */
  readonly ask: readonly EffectPattern[];
  /** Whether `deny` and `ask` hold all that it forbids. "Never commit secrets or customer data" has only the secrets. */
  readonly isWhole: boolean;
  /** What `deny` and `ask` hold, in words that follow "Never". */
  readonly covered: readonly string[];
  /** The sentence beside it that says what to do in its place. */
  readonly instead?: string;
  readonly block: Block;
}

type Effects = Pick<Directive, "deny" | "ask" | "isWhole" | "covered">;
const NO_EFFECTS: Effects = { deny: [], ask: [], isWhole: false, covered: [] };

/** Code is hidden from the wording patterns, at the same length, so that offsets still hold. */
const withoutCode = (text: string): string => text.replace(/`[^`]*`/g, (span) => `\`${"x".repeat(span.length - 2)}\``);

/** An item under "Never:" reads as that word and the item. So does one under "Never commit:", if it then has an effect. */
function wholeText({ text, block, start }: Sentence, folder: string): string {
  const intro = start === block.start ? introOf(block) : undefined;
  if (!intro || words.OWN_MOOD.test(text)) return text;
  const above = plainText(intro.text);
  const label = words.FORBIDDING_LABEL.exec(above);
  if (label) {
    const { spanish, unasked = "" } = label.groups ?? {};
    return `${spanish ? "Nunca" : "Never"}${unasked}: ${text}`;
  }
  if (words.ASKING_LABEL.test(above)) return `Ask first: ${text}`;
  if (languages.FORBIDDING_LABEL.test(above) && !languages.forbidsInOtherLanguage(withoutCode(text)))
    return `${above.replace(/ ?[:：]$/, "").replace(/事[项項]|行为|操作| ?사항/, "")}: ${text}`;
  const lead = words.VERB_LABEL.exec(above)?.groups?.lead;
  const joined = lead && `${lead} ${text}`;
  return joined && mapsToEffect(effectsIn(joined, block.text, folder)) ? joined : text;
}

/** Headings, and lines that introduce a list, a table or code. What they are about stands below them. */
function labelsIn({ blocks }: Markdown): Set<Block> {
  const leadsOn = (block: Block, next?: Block): boolean =>
    next !== undefined &&
    (introOf(next) === block ||
      (block.kind === "paragraph" &&
        next.kind !== "paragraph" &&
        next.kind !== "heading" &&
        !/[.!][*_]*$/.test(block.text)));
  return new Set(blocks.filter((block, index) => block.kind === "heading" || leadsOn(block, blocks[index + 1])));
}

/** "Never commit" over a list of secrets does not forbid every commit. */
function asLabel({ deny, ask, isWhole, covered }: Effects): Effects {
  const named = deny.filter(
    (pattern) => !["commit", "push"].includes(pattern.effect) || Object.keys(pattern).length > 1,
  );
  return { deny: named, ask, covered, isWhole: isWhole && named.length === deny.length };
}

function appliesSometimes(block: Block): boolean {
  return [introOf(block), block.heading].some((above) => above && words.SCOPING_LABEL.test(plainText(above.text)));
}

/** "`dist/` is generated (never edit)": the path that opens the sentence stands for a missing object. */
const subjectOf = (before: string): string | undefined =>
  before.length > 120 ? undefined : /^`[^`]+`(?:, `[^`]+`)*(?=[^`]*$| [—–:-])/.exec(before)?.[0];

const isAboutNames = ({ effect }: EffectPattern): boolean => effect === "add" || effect === "import";

const LEASE = "--force-with-lease";

/** "Never force-push. Use `--force-with-lease`" must not forbid what it recommends. */
const sparingLease = (pattern: EffectPattern): EffectPattern =>
  pattern.effect === "push" && pattern.force ? { ...pattern, lease: false } : pattern;

/** What a sentence with no "never" forbids, as it would follow one. */
function passivePhrase(text: string): string | undefined {
  const passive = words.PASSIVE_BAN.exec(text)?.groups;
  return passive ? `${passive.verb} ${passive.subject}${passive.rest}` : words.NOUN_BAN.exec(text)?.groups?.deed;
}

/** The effects, for those files alone. With one that cannot be limited so, the sentence means something else. */
function limited(effects: Effects, where: Where): Effects {
  const limit = (patterns: Effects["deny"]) => patterns.flatMap((pattern) => limitedTo(pattern, where) ?? []);
  const [deny, ask] = [limit(effects.deny), limit(effects.ask)];
  return deny.length + ask.length > 0 ? { ...effects, deny, ask } : NO_EFFECTS;
}

function effectsIn(sentence: string, paragraph: string, folder: string): Effects {
  const placed = withoutPlaces(sentence, folder);
  return placed ? limited(bansIn(placed.rest, paragraph, folder), placed.where) : bansIn(sentence, paragraph, folder);
}

/** "Never run `pytest`; use `uv run pytest`" forbids one way to start it, and a rule on `pytest` would forbid both. */
function isAlsoAdvised(pattern: EffectPattern, clause: string, paragraph: string): boolean {
  const spans = paragraph.match(/`[^`]+`/g)?.filter((span) => !clause.includes(span)) ?? [];
  const holds = (span: string, command: string): boolean => ` ${span.slice(1, -1)} `.includes(` ${command} `);
  if (pattern.effect !== "run" || pattern.with) return false;
  return spans.some((span) => !span.startsWith("`uv pip") && pattern.commands?.some((command) => holds(span, command)));
}

function bansIn(sentence: string, paragraph: string, folder: string): Effects {
  const text = sentence.replace(words.ON_COMMITTING, "").replace(words.ASIDE, "");
  const masked = withoutCode(text);
  const passive = passivePhrase(text);
  const phrases = passive
    ? [{ phrase: passive, before: "" }]
    : Array.from(masked.matchAll(words.NEGATION), ({ 0: lead, index }) => ({
        phrase: text.slice(index + lead.length),
        before: text.slice(0, index),
      }));
  const [deny, ask]: [EffectPattern[], EffectPattern[]] = [[], []];
  const isAsk = words.WITHOUT_ASKING.test(masked);
  // A condition anywhere in the sentence may limit any of its clauses; one inside its reason does not.
  const [claim = ""] = masked.split(words.REASON);
  if (words.CONDITION.test(claim.replace(words.WITHOUT_ASKING, ""))) return NO_EFFECTS;
  let understood = 0;
  const covered: string[] = [];
  for (const { phrase, before } of phrases) {
    // "Deploy with rsync, never `git push`" leaves its verb out, and forbids only that use.
    if (words.SETTING.test(before) || (before.endsWith(", ") && phrase.startsWith(" `"))) continue;
    if (words.OTHER_SUBJECT.test(withoutCode(before).slice(-300))) continue;
    const own = phrase.replace(words.WITHOUT_ASKING, "").replace(/^[\s:,]+/, "");
    // The brackets of `print()` end no clause, even outside a code span.
    const end = withoutCode(own)
      .replace(/(?<=\w)\(\)/g, "xx")
      .search(words.CLAUSE_END);
    const clause = end === -1 ? own : own.slice(0, end);
    if (end !== -1 && words.EXCEPTION.test(own.slice(end))) continue;
    // "Never commit:" has its objects in the list below.
    if (/^\p{L}+:$/u.test(own)) continue;
    const isGenerated = /generated|mirror|ignored/i.test(withoutCode(before));
    const { effects, isWhole, ...reading } = forbiddenEffects(clause, {
      folder,
      opens: before === "",
      subject: subjectOf(before),
      isGenerated,
    });
    if (effects.some((pattern) => isAlsoAdvised(pattern, clause, paragraph))) continue;
    const isLimited = end !== -1 && words.LIMIT_AFTER_BRACKETS.test(own.slice(end));
    // No place makes it right to commit a secret.
    if (isLimited && !effects.every((pattern) => "secrets" in pattern)) continue;
    // In "Migrations only go up; do not write `down()`", the first clause says which code is meant.
    if (effects.some(isAboutNames) && !words.SETS_NO_TOPIC.test(withoutCode(before))) continue;
    if (isWhole) understood++;
    covered.push(...reading.covered);
    const offersLease = paragraph.includes(LEASE) && !clause.includes(LEASE) && !words.LEASE_TOO.test(paragraph);
    (isAsk ? ask : deny).push(...(offersLease ? effects.map(sparingLease) : effects));
  }
  const isWhole = understood > 0 && understood === phrases.length;
  return { deny: distinct(deny), ask: distinct(ask), covered: [...new Set(covered)], isWhole };
}

/** What a sentence forbids: as it stands, or else once it is put as "Never …" in English. */
function readingOf(sentence: string, forbids: boolean, block: Block, folder: string): Effects & { isReworded?: true } {
  const read = (text: string): Effects => effectsIn(text, block.text, folder);
  const direct = forbids ? read(sentence) : NO_EFFECTS;
  if (mapsToEffect(direct)) return direct;
  const deny = messageEffects(sentence);
  // "Use Conventional Commits; never name a customer" forbids more than a form.
  const covered = forbids ? ["write a commit message that is not a Conventional Commit"] : [];
  if (deny.length > 0) return { ...NO_EFFECTS, deny, covered, isWhole: !forbids, isReworded: true };
  // "No `retry` field" in the middle of a description is one more fact.
  const isFact =
    /^no /i.test(sentence) && (plainText(block.text).indexOf(sentence) > 80 || words.ABSENCE.test(sentence));
  const plain = isFact ? undefined : reworded(sentence);
  const other = plain === undefined ? NO_EFFECTS : read(plain);
  if (mapsToEffect(other)) return { ...other, isReworded: true };
  const english =
    forbids && !/\b(?:never|not|don't)\b/i.test(withoutCode(sentence)) ? languages.translated(sentence) : undefined;
  const foreign = english ? read(english.text) : NO_EFFECTS;
  return { ...foreign, isWhole: foreign.isWhole && !!english?.isWhole };
}

/** A rule on code takes its files from the heading and the paragraph too, where its sentence names none. */
function inContext(effects: Effects, sentence: string, block: Block): Effects {
  const patterns = [...effects.deny, ...effects.ask];
  if (!patterns.some(isAboutNames)) return effects;
  const heading = block.heading ? plainText(block.heading.text) : "";
  const where = whereFromContext(block.text, heading);
  const hasException = words.EXCEPTION_NEARBY.test(withoutCode(plainText(block.text).replace(sentence, "")));
  if (hasException && !where.except) return NO_EFFECTS;
  const hasPlace = / (?:in|under|inside|en) /i.test(` ${withoutCode(sentence)}`);
  // Under "Route handlers", a name is banned from those alone. The words of a language are banned for their own sake.
  const isTopic = (block.heading?.depth ?? 1) > 1 && !words.GENERAL_HEADING.test(heading.replace(/\(.*\)/, ""));
  const isOwnName = (pattern: EffectPattern): boolean => pattern.effect === "add" && !isWellKnown(pattern);
  if (isTopic && !/ (?:in|under|inside|outside|en) /i.test(` ${withoutCode(sentence)}`) && patterns.some(isOwnName))
    return NO_EFFECTS;
  return patterns.every(isContentPattern) ? limited(effects, hasPlace ? { except: where.except } : where) : effects;
}

/**
 * The prohibitions and obligations of a text. `folder` is where its paths start, from the policy's folder: the
 * folder of a nested CLAUDE.md.
 */
export function directivesIn(markdown: Markdown, file: string, folder = ""): Directive[] {
  const labels = labelsIn(markdown);
  const sentences = sentencesOf(markdown);
  return sentences.flatMap((found, index): Directive[] => {
    const { block, line } = found;
    const sentence = wholeText(found, folder).normalize();
    const masked = withoutCode(sentence);
    if (/[?？]$/.test(sentence) || words.FORBIDDING_LABEL.test(sentence) || languages.FORBIDDING_LABEL.test(sentence))
      return [];
    const forbids =
      masked.search(words.NEGATION) !== -1 ||
      words.FORBIDS_ELSEWHERE.test(masked) ||
      languages.forbidsInOtherLanguage(masked);
    const { isReworded, ...read } = readingOf(sentence, forbids, block, folder);
    const effects = mapsToEffect(read) && !appliesSometimes(block) ? inContext(read, found.text, block) : NO_EFFECTS;
    const isConvention = isReworded && mapsToEffect(effects);
    if (!forbids && !isConvention && !words.OBLIGATION.test(masked)) return [];
    const kind = isConvention ? "convention" : forbids ? "prohibition" : "obligation";
    const emphatic = words.EMPHASIS.test(masked) || words.SHOUTING.test(masked);
    const instead = [sentences[index + 1], sentences[index - 1]].find(
      (other) => other?.block === block && words.ADVICE.test(other.text),
    )?.text;
    const own = labels.has(block) ? asLabel(effects) : effects;
    return [{ at: { file, line }, sentence, kind, emphatic, instead, block, ...own }];
  });
}

export const mapsToEffect = ({ deny, ask }: Effects): boolean => deny.length + ask.length > 0;
