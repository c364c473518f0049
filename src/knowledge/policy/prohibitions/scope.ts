/**
 * What the text around a ban does to it. Each title above it and each sentence before it is general, names files that
 * the lock can be limited to, or is not understood. What is not understood leaves the ban open, unless the ban is of a
 * kind that such text cannot limit: see `Firmness`.
 */
import type { EffectPattern } from "../policy.ts";
import { isChoice, namesCommand } from "./bans.ts";
import { hideCode, showCode, spansIn } from "./clauses.ts";
import { isKnownPackage, isWellKnown } from "./code.ts";
import { allows, mayTakeBack } from "./exceptions.ts";
import { pathFields } from "./path.ts";
import { isEveryCommitOrPush } from "./phrase.ts";
import { exceptedIn, kindOfFiles, limitedTo, TESTS, type Where, whereOf } from "./place.ts";
import type { Surroundings } from "./surroundings.ts";
import { unknownWords } from "./titles.ts";
import { ADVICE, askingAt, BY_A_TOOL, CONDITION, FORBIDS, OWN_MOOD } from "./wording.ts";

/** One thing that a sentence forbids, with the text around it. No code is hidden here. */
interface Scene extends Surroundings {
  readonly pattern: EffectPattern;
  /** As it would follow "Never". */
  readonly words: string;
  readonly asks: boolean;
  /** It is a remark on the text before it: "Use `a`, not `b`", or "Never run `a` here". */
  readonly isRemark: boolean;
}

/** A `subject` is a few nouns that we do not know. An `occasion` may say when, where or for whom. */
type Limit = Where | "subject" | "occasion";
const NONE: Where = {};

/**
 * How much text that we do not understand a ban can stand.
 * - `any-subject`: it says itself what it is about, so it holds in a chapter on anything: "Never push to `main`".
 * - `own-topic`: teams ban it for its own sake, so only the titles must be understood: "No `any`".
 * - `understood`: it may be right elsewhere, so the sentences before it count too: "Never call `flush()`".
 */
type Firmness = "any-subject" | "own-topic" | "understood";

const bansCode = ({ effect }: EffectPattern): boolean => ["add", "import", "silence-checker"].includes(effect);

const kindOf = (pattern: EffectPattern): string =>
  pattern.effect === "run" ? `run ${pattern.commands?.join(" ")}` : pattern.effect;

function firmnessOf({ pattern, words, asks, isRemark, paragraph }: Scene): Firmness {
  const usual = isRemark ? "understood" : "own-topic";
  if (bansCode(pattern)) {
    if (/ (?:in|under|outside) `[^`]*\/| anywhere/.test(words)) return "any-subject";
    return isWellKnown(pattern) || isKnownPackage(pattern) ? usual : "understood";
  }
  if (asks) return isWellKnown(pattern) ? "any-subject" : "own-topic";
  // A procedure often leaves the commit, the push or the pull request to a later step.
  if (isEveryCommitOrPush(pattern) || /^run (?:gh|git (?:show|log|diff))/.test(kindOf(pattern))) return "understood";
  switch (pattern.effect) {
    case "commit":
      return pattern["message-not"] || (pattern.message && !/co-author|(?<!conventional )commit/i.test(words))
        ? "own-topic"
        : "any-subject";
    case "write":
    case "change":
      return BY_A_TOOL.test(paragraph()) || /migration|node_modules/.test(words) ? "any-subject" : "own-topic";
    case "run":
      // A command may be right for another part of the project. An option is banned for what it does.
      return !isRemark && (pattern.with || pattern.commands?.every((one) => / -/.test(one))) ? "any-subject" : usual;
    default:
      return ["push", "skip-hooks", "tool", "weaken-tests"].includes(pattern.effect) ? "any-subject" : usual;
  }
}

const PREPOSITION = /\b(?:in|inside|within|on|for|under)\b/i;
/** One of several agents, a mode, a step of a procedure, a sample, or a whole statement. */
const OCCASION =
  /\b(?:role|sub-?agents?|reviewers?|teammates?|prompts?|modes?|modo|ask|approval|(?:phase|step|stage) \d|examples?|ejemplos?|templates?|troubleshooting|recovery|emergency|recent|was|is|are|si|cuando|mientras|durante|quando|wenn)\b|\bonly$|[时時]|場合|경우/i;
const MAX_SUBJECT_WORDS = 6;

/** "Use the logger" or "No dead code": one more rule, which sets no scene for the next. Its code is hidden. */
function isPlainRule(prose: string): boolean {
  const text = prose.trim().replace(/[.!。:]$/, "");
  const isOrder = (OWN_MOOD.test(text) || ADVICE.test(text)) && !PREPOSITION.test(text) && !CONDITION.test(text);
  return isOrder || isChoice(text) || namesCommand(text);
}

/** The words that we do not know in one part of a title. Of "Code style and Zod", it is enough to know one topic. */
function unknownIn(part: string, { pattern, words, asks, home }: Scene): string[] {
  const ban = `${kindOf(pattern)} ${words}${asks ? " ask approval" : ""}`;
  const topics = CONDITION.test(part) ? [part] : part.split(/ ?[&,/] ?| and /i).filter(Boolean);
  const each = topics.map((topic) => unknownWords(showCode(topic), ban, home()));
  // Under "Build and test", a ban is not for the tests alone.
  const isLanguage = (word: string): boolean => (kindOfFiles(word) ?? TESTS) !== TESTS;
  return each.some((unknown) => unknown.every(isLanguage)) ? each.flat().filter(kindOfFiles) : each.flat();
}

function limitOfTitle(title: string, scene: Scene): Limit {
  const { pattern, words, folder } = scene;
  const prose = hideCode(title.replace(/:$| \((?:(?:not )?enforced|must|always|read|required)\b.*\)/gi, ""));
  // "`vendor/` is third-party code: do not edit" is about the ban's own object.
  if (/^(?:`|the `|files in `)/i.test(title) && words.includes(spansIn(title)[0] ?? "\0") && !CONDITION.test(prose))
    return NONE;
  if (pattern.effect === "write" && /^\S+ (?:is|are) (?:auto-?)?generated$/.test(prose)) return NONE;
  // Below a title that names a folder, paths may start there, and commands may be for that folder alone.
  if (spansIn(title).some((span) => span.includes("/") && !words.includes(span) && pathFields(span, folder)))
    return whereOf(prose, folder) ?? (["commit", "push"].includes(pattern.effect) ? "subject" : "occasion");
  const parts = prose.split(/[:：(（]| [—–-] /).map((text) => ({ text, unknown: unknownIn(text, scene) }));
  const kinds = [...new Set(parts.flatMap(({ unknown }) => unknown.map(kindOfFiles)))].filter((paths) => !!paths);
  const unread = parts.filter(
    ({ text, unknown }) => !unknown.every((word) => bansCode(pattern) && kindOfFiles(word)) && !isPlainRule(text),
  );
  const isOccasion = unread.some(
    ({ text, unknown }) =>
      unknown.length > MAX_SUBJECT_WORDS || [CONDITION, PREPOSITION, OCCASION].some((form) => form.test(text)),
  );
  if (unread.length > 0) return isOccasion ? "occasion" : "subject";
  return kinds.length > 0 && bansCode(pattern) ? { paths: kinds.length === 1 ? kinds[0] : kinds.flat() } : NONE;
}

function limitOfSentence(text: string, scene: Scene): Limit {
  if (isPlainRule(hideCode(text)) || limitOfTitle(text, scene) === NONE) return NONE;
  const setsPlace =
    firmnessOf(scene) !== "any-subject" && /^(?:in|inside|for|on)\b|^(?:the )?`[^`]*\/|\bin CI\b/i.test(text);
  return setsPlace || /^(?:if|when|while|during)\b/i.test(text) ? "occasion" : "subject";
}

/** The sentences that take some of the ban back: those after it, and those of its file that name the same thing. */
function exceptionsTo({ pattern, words, later, section, allowances, asks }: Scene): string[] {
  const [span] = spansIn(words);
  const names = [...(span ? [span] : []), ...(("branches" in pattern && pattern.branches) || [])];
  const namesIt = (text: string): boolean => names.some((name) => text.includes(name));
  // Whoever goes on to speak of banned code, without forbidding it again, is telling when it may be used.
  const name = bansCode(pattern) && span?.replace(/\W*$/, "");
  const comesBackTo = (text: string): boolean =>
    !!name && ["`", "("].some((end) => text.includes(name + end)) && !FORBIDS.test(text) && !OWN_MOOD.test(text);
  const allowsOutright = (text: string): boolean =>
    allows(text) && !OWN_MOOD.test(text) && !(asks && askingAt(text) !== -1);
  // Where a person decides anyway, and in a sentence that may be about something else, a hint is not enough.
  const takesBack = (text: string, isNext = false): boolean =>
    !asks && (isNext || namesIt(text)) ? mayTakeBack(text, names) : allowsOutright(text);
  const setsCondition = (text: string): boolean => namesIt(text) && /^(?:if|when|only)\b/i.test(text);
  const refersToIt = (text: string): boolean => namesIt(text) || /\bthis rule\b/i.test(text);
  return [
    ...later.filter((text, at) => takesBack(text, at === 0) || comesBackTo(text) || setsCondition(text)),
    ...section().filter((text) => refersToIt(text) && takesBack(text)),
    ...(span ? allowances().filter((text) => text.includes(span)) : []),
  ];
}

/** The pattern as the text around its ban limits it. Undefined if no pattern can say that limit. */
export function inScope(scene: Scene): EffectPattern | undefined {
  const firmness = firmnessOf(scene);
  const ofTitles = scene.titles().map((title) => limitOfTitle(title, scene));
  // What a tool makes is not edited by hand on any occasion.
  const earlier = firmness === "any-subject" && scene.pattern.effect === "write" && !scene.asks ? [] : scene.earlier;
  const ofSentences = earlier.map((text) => limitOfSentence(text, scene));
  const limits = [
    ...ofTitles.filter((limit) => limit !== "subject" || firmness !== "any-subject"),
    ...ofSentences.filter((limit) => limit !== "subject" || firmness === "understood"),
    ...exceptionsTo(scene).map((text) => exceptedIn(hideCode(text), scene.folder)),
  ];
  return limits.reduce<EffectPattern | undefined>(
    (limited, limit) => (limited && typeof limit === "object" ? limitedTo(limited, limit) : undefined),
    scene.pattern,
  );
}
