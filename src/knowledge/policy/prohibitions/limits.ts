/** What the other clauses of a sentence do to one of its bans. All text here has its code hidden. */
import { sparingAdvice } from "./advice.ts";
import { type Ban, isChoice, namesCommand, type Part } from "./bans.ts";
import { hideCode, SPANS, showCode, spansIn } from "./clauses.ts";
import { isWellKnown } from "./code.ts";
import { mayTakeBack } from "./exceptions.ts";
import { LIMITS } from "./languages.ts";
import { type Act, actsIn, type Subject } from "./phrase.ts";
import { combined, exceptedIn, limitedTo, type Where, whereOf } from "./place.ts";
import { inScope } from "./scope.ts";
import type { Surroundings } from "./surroundings.ts";
import { ADVICE, askingAt, CONDITION, ORDER } from "./wording.ts";

/** What one ban forbids, within its limits. */
export interface Forbidden {
  readonly acts: readonly Act[];
  /** They hold all that the ban forbids. */
  readonly isWhole: boolean;
  /** It forbids them only "without asking". */
  readonly asks: boolean;
}

const SUBJECT = new RegExp(`^(?:the |(?:all )?files (?:in|under) |everything (?:in|under) |on )?(${SPANS})`, "i");
const NOT_BY_HAND =
  /generat|mirror|ignored|third-party|vendored|append-only|output|secret|protected|human-only|frozen|read-only/i;
const MAX_FROM_SUBJECT = 160;

/** "`dist/` is generated (never edit)": the paths that open a text stand for the object that a later ban leaves out. */
function subjectOf(before: string): Subject | undefined {
  const [opening, spans] = (before.length < MAX_FROM_SUBJECT && SUBJECT.exec(before)) || [];
  if (!opening || !spans) return undefined;
  const others = spansIn(before.slice(opening.length).replace(/\b(?:by|from|via|with|using|run|of) `[^`]+`/g, ""));
  return others.length > 0 ? undefined : { spans: spansIn(spans), fitsPronoun: NOT_BY_HAND.test(before) };
}

/** Before a ban, these say where it applies. */
const SETTING = /^(?:in|on|for|inside|within|as|to|from|with|en|em|para|dentro|al|dans|pour|im|bei|für)\b/i;
const IN_ONE_PART = / (?:in|on) the (?:back-?end|front-?end|server|client|browser|api|ui)$/i;
/** After a ban, these say where or when it applies. */
const LIMITING =
  /^(?:but |or )?(?:only )?(?:in|on|for|inside|outside|where|when|while|during|without|until|before|after|at least)\b/i;
/** Before or after a ban, these make it a preference. */
const HEDGE =
  /^(?:generally|ideally|usually|normally|preferably|by default|as a rule|optional|preferred|recommended|encouraged|warn|warn(?:ing)? (?:level|only))$|\bwhere(?:ver)? (?:possible|practical)/i;
const INSISTS = /^(?:even|not even|because|no matter|regardless)\b/i;

/** The files to which the other clauses limit a ban. Undefined if they limit it in some other way. */
function filesAllowedBy(before: string[], after: string[], deed: string, folder: string): Where | undefined {
  if ([...before, ...after].some((text) => HEDGE.test(text))) return undefined;
  const each = [
    ...before.map((text) => {
      if (SETTING.test(text)) return whereOf(text.replace(/^(?:in|inside|within|for|en) /i, ""), folder);
      return CONDITION.test(text) || LIMITS.test(text) || IN_ONE_PART.test(text) ? undefined : {};
    }),
    ...after.map((text) => {
      if (askingAt(text) === 0 || INSISTS.test(text)) return {};
      const limits = LIMITING.test(text) || LIMITS.test(text) || mayTakeBack(text, spansIn(deed));
      return limits ? exceptedIn(text, folder) : {};
    }),
  ];
  return each.every((where) => where !== undefined) ? each.reduce(combined, {}) : undefined;
}

const isPackageManager = ({ effects: [first] }: Act): boolean =>
  first?.effect === "run" && /^(?:npm|yarn|pnpm|bun|pip)(?:,|$| install)/.test(String(first.commands));

/**
 * With no library's name before it, a name may be a sample of naming or one object's method: "not `process()`". And what
 * is not to be used "raw" is still needed by its wrapper.
 */
const NEEDED_ELSEWHERE = /`(?!use[A-Z])\.?\w+(?:\(\))?`$|^\w+ (?:raw|bare) /;

/** "Use `a`, never `b`" forbids every use of `b`, and "Deploy with rsync, never `git push`" only one. */
function isGeneralContrast(act: Act, { previous, joint }: Part): boolean {
  const [first] = act.effects;
  if (first?.effect === "add" && !isWellKnown(first) && NEEDED_ELSEWHERE.test(showCode(act.words))) return false;
  // "Edit the guidance here, not in `a.md`" leaves the rest of that file free.
  if (first?.effect === "write" && /^edit in /i.test(act.words)) return false;
  if (!previous || previous.ban || isChoice(previous.text)) return true;
  if (isPackageManager(act)) return !/ (?:in|on|when|if) (?!this|the (?:repo|project))/i.test(previous.text);
  if (previous.isLabel && joint === ":") return true;
  if (!act.effects.every(isWellKnown)) return namesCommand(previous.text) && first?.effect === "run";
  return previous.isLabel || (previous.text.startsWith("`") && isChoice(`use ${previous.text}`));
}

/** "Hook scripts are quick and never use `git`" and "Never weaken its checks: add no `.skip`" are about one thing alone. */
const hasOtherSubject = ({ joint, previous }: Part): boolean =>
  previous?.ban ? /\bits /i.test(previous.ban.deed) : !!previous && /and|but/.test(joint) && !ORDER.test(previous.text);

/** In "I/O in handlers is async (no `sleep`)", the brackets are about handlers. */
const isAsideOnPlace = ({ joint, previous }: Part): boolean =>
  joint === "(" &&
  !previous?.ban &&
  / (?:in|inside) (?!this |the (?:repo|project|code)|code\b)[a-z]/.test(previous?.text ?? "");

/** "No new dependencies" after this much description is one more fact. */
const MAX_BEFORE_NO = 80;

/** Whether "No X" forbids, where nothing says what to use instead. */
const soundsLikeRule = ({ effects }: Act, opening: string, earlier: readonly Part[]): boolean =>
  effects.every(isWellKnown) &&
  (effects[0]?.effect === "add" ||
    (opening.length <= MAX_BEFORE_NO && earlier.every(({ isLabel, ban }) => isLabel || ban)));

const ASKS_FOR_CONSENT =
  /(?<!(?:not|n't|never|no need to) )\bask (?:\w+ ){0,3}(?:permission|consent|approval|confirmation)\b/i;

function asksFirst({ deed }: Ban, later: readonly Part[]): boolean {
  // A ban after a dash spells out the one before it, and may be the one to say "without asking".
  const spelledOut = /[—–-]/.test(later[0]?.joint ?? "") ? later[0]?.ban?.deed : undefined;
  const isUnasked = (words = ""): boolean =>
    askingAt(words) !== -1 || /^auto(?:matically |-?commit|-?push)/i.test(words);
  // In "no `a` and no `b` without asking", the end is for both.
  const shared = later.filter(({ joint, text }) => /^(?:and|,)/.test(joint) && /^no /i.test(text));
  return (
    [deed, spelledOut, ...shared.map(({ text }) => text)].some(isUnasked) ||
    plainTexts(later).some((text) => askingAt(text) === 0) ||
    later.some(({ text }) => ASKS_FOR_CONSENT.test(text))
  );
}

const MOTIVE = /\b(?:failing|flaky|broken|to (?:make|get))\b/i;

/** No lock can tell whether a test is deleted "to make the suite pass" or because it is obsolete, so a person decides. */
function askingBeforeDeletion(act: Act): Act[] {
  const [pattern] = act.effects;
  if (pattern?.effect !== "weaken-tests" || !pattern.by?.includes("delete")) return [act];
  const deletion: Act = { effects: [{ ...pattern, by: ["delete"] }], words: "delete a test", asks: true };
  const by = pattern.by.filter((way) => way !== "delete");
  const rest: Act = { effects: [{ ...pattern, by }], words: "skip a test or remove its last assertion" };
  return by.length > 0 ? [rest, deletion] : [deletion];
}

const plainTexts = (parts: readonly Part[]): string[] => parts.flatMap(({ text, ban }) => (ban ? [] : text));

/** What the ban of `part`, which is one of `parts`, forbids. */
export function forbiddenBy(part: Part, parts: readonly Part[], around: Surroundings): Forbidden | undefined {
  const { ban } = part;
  if (!ban || hasOtherSubject(part) || isAsideOnPlace(part)) return undefined;
  const { folder } = around;
  const [earlier, later] = [parts.slice(0, parts.indexOf(part)), parts.slice(parts.indexOf(part) + 1)];
  const [before, after] = [plainTexts(earlier), plainTexts(later)];
  const opening = [...around.earlier.map(hideCode), ...before].join(" ");
  const asking = askingAt(ban.deed);
  const deed = asking === -1 ? ban.deed : ban.deed.slice(0, asking);
  const { acts, isWhole } = actsIn(deed, { folder, isAlone: !opening || asking !== -1, subject: subjectOf(opening) });
  if (acts.length === 0) return undefined;

  // In "no `a`, no `b` unless needed", the exception may be for both.
  const shared = later.flatMap(({ ban, joint, text }) => (ban && joint === "," && /\bunless\b.*/.exec(text)) || []);
  const where = filesAllowedBy(before, [...after, ...shared], deed, folder);
  const advice = showCode([...after.filter((text) => ADVICE.test(text)), around.advice].join(" ").trim());
  // No lock can tell which branches are shared.
  const asks = asksFirst(ban, later) || /^\w+ (?:the )?shared (?:git )?history$/i.test(deed);
  const choices = showCode(before.filter(isChoice).join(" "));
  // The clause that a contrast leans on is judged by `isGeneralContrast`.
  const leading = earlier.filter((one) => !ban.isContrast || one !== part.previous || one.isLabel);
  const isTitle = (one: Part): boolean => one.isLabel || parts[parts.indexOf(one) + 1]?.joint === ":";
  const textsOf = (some: readonly Part[]): string[] => some.map(({ text }) => showCode(text));
  const scene = {
    ...around,
    asks,
    earlier: [...around.earlier, ...textsOf(leading.filter((one) => !isTitle(one)))],
    titles: () => [...textsOf(leading.filter(isTitle)), ...around.titles()],
  };
  const advised = {
    ...around,
    deed: showCode(ban.deed),
    advice: `${choices} ${advice}`,
    paragraph: around.paragraph(),
  };
  const hasUnreadCode = !isWhole && spansIn(deed).length > acts.length;
  const kept = acts.flatMap((act) => {
    if (ban.isContrast && !isGeneralContrast(act, part)) return [];
    // Beside code that we cannot read, and with nothing in its place, a name may be a field of data or a sample.
    if (hasUnreadCode && advice === "" && act.effects.some((one) => one.effect === "add" && !isWellKnown(one)))
      return [];
    if (ban.mayBeFact && advice === "" && !soundsLikeRule(act, opening, earlier)) return [];
    const isRemark = (!!ban.isContrast || part.joint === "(" || /\bhere\b/.test(deed)) && !isPackageManager(act);
    const effects = act.effects.map((pattern) => {
      // No place or occasion makes it right to commit a secret.
      if ("secrets" in pattern || /^commit `?\.env`?(?: files)?$/.test(act.words)) return pattern;
      const placed = where && limitedTo(pattern, where);
      const scoped = placed && inScope({ ...scene, pattern: placed, words: act.words, isRemark });
      return scoped && sparingAdvice(scoped, advised);
    });
    // A package may still be installed unless importing it, the first effect, is forbidden everywhere.
    const [main] = effects;
    const held = main?.effect === "import" && main.paths ? [main] : effects.filter((one) => one !== undefined);
    return main ? { ...act, effects: held } : [];
  });
  if (kept.length === 0) return undefined;
  const all = MOTIVE.test(deed) ? kept.flatMap(askingBeforeDeletion) : kept;
  return { acts: all, isWhole: isWhole && kept.length === acts.length, asks };
}
