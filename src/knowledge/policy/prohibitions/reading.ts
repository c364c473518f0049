import { compileExpression } from "../../../syntax/formats/expression.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import type { EffectPattern } from "../policy.ts";
import { type Ban, banIn, isChoice, namesCommand } from "./bans.ts";
import { type Clause, clausesOf, GIVES_REASON, hideCode, SPANS, showCode, spansIn } from "./clauses.ts";
import { isWellKnown } from "./code.ts";
import { forbidsInOtherLanguage, LIMITS, NEVER_WORD } from "./languages.ts";
import { pathFields } from "./path.ts";
import { type Act, actsIn, joined } from "./phrase.ts";
import { combined, exceptedIn, limitedTo, type Where, whereOf } from "./place.ts";
import { inScope, isAboutNames, isOccasion, type Surroundings } from "./scope.ts";
import { ADVICE, ASKING, CONDITION, FORBIDS } from "./wording.ts";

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

/** "Never: X" and "Never run: X" are one clause, although a colon ends any other. */
const COLON_AFTER_NEVER = new RegExp(
  `(^|: )(never|do not|don't|avoid|forbidden|banned|ask first|(?:绝对|絶対|절대 )?(?:${NEVER_WORD}))( (?:use|run|edit|modify|commit|touch|import|call))?( (?:without|unless|sin) [^:]+)? ?[:：] ?(?!(?:it|this|that|the user|we|always) )(.*)`,
  "i",
);
const withoutColon = (sentence: string): string =>
  sentence.replace(COLON_AFTER_NEVER, (_, start, never, verb = "", unasked, rest) => {
    const isAsk = unasked !== undefined || /^ask/i.test(never);
    return `${start}${never.replace(/^ask first/i, "Never")}${verb} ${rest}${isAsk ? "; without asking" : ""}`;
  });

const SETTING = /^(?:in|on|for|inside|within|as|to|from|with|en|em|para|dentro|al|dans|pour|im|bei|für)\b/i;
/** After a ban, these take some of it back. */
const EXCEPTION =
  /^(?:(?:but |or )?(?:only )?(?:in|on|for|inside|outside|where|when|while|during|without|until|before|after|at least)\b|if .*\b(?:needs?|needed|must|necessary|unavoidable|required|possible|have to)\b)|^exceptions?\b|\b(?:unless|except|(?:only|sole|one|the) exception|exempt|last resort|sparingly|(?<!not |n't |never )(?:fine|ok|okay|acceptable|allowed|permitted))\b/i;
const ORDER =
  /^(?:(?:you|we|claude|agents?) |always|use|keep|make|ensure|create|open|work|store|put|run|write|prefer|follow|branch|commit|stage|ask|check|read|add|set|load|fix|edit|start|verify|review|treat|push)\b/i;
const isLabel = ({ text }: Clause, next: Clause | undefined): boolean =>
  /^[:：—–-]/.test(next?.joint ?? "") && text.split(" ").length <= 4 && !CONDITION.test(text);

const SUBJECT = new RegExp(`^(?:the |(?:all )?files (?:in|under) |everything (?:in|under) |on )?(${SPANS})`, "i");
const NOT_BY_HAND = /generat|mirror|ignored|third-party|vendored|append-only|output|secret|protected/i;

/** "`dist/` is generated (never edit)": the paths that open a text stand for the object that a later ban leaves out. */
function subjectOf(before: string): { readonly spans: string[]; readonly fitsPronoun: boolean } | undefined {
  const [opening, spans] = (before.length < 160 && SUBJECT.exec(before)) || [];
  if (!opening || !spans) return undefined;
  const others = spansIn(before.slice(opening.length).replace(/\b(?:by|from|via|with|using|run|of) `[^`]+`/g, ""));
  return others.length > 0 ? undefined : { spans: spansIn(spans), fitsPronoun: NOT_BY_HAND.test(before) };
}

/** The files to which the other clauses limit a ban. Undefined if they limit it in some other way. */
function limitsOf(before: readonly Clause[], after: readonly Clause[], folder: string): Where | undefined {
  const each = [
    ...before.map(({ text }) => {
      if (SETTING.test(text)) return whereOf(text.replace(/^(?:in|inside|within|for|en) /i, ""), folder);
      return CONDITION.test(text) || LIMITS.test(text) ? undefined : {};
    }),
    ...after.map(({ text }) => {
      if (ASKING.test(text) || /^(?:even|not even|because|no matter|regardless)\b/i.test(text)) return {};
      return EXCEPTION.test(text) || LIMITS.test(text) ? exceptedIn(text, folder) : {};
    }),
  ];
  return each.every((where) => where !== undefined) ? each.reduce(combined, {}) : undefined;
}

const RUNNER = /^(?:(?:uv|poetry|pipenv|pdm|pixi|hatch) run|bundle exec|docker[ -]compose (?:exec|run))\b/;
const INSTALLS = /^(?:pip|npm|yarn|pnpm|conda|poetry|git|gh)\b/;

/** "Never run `pytest`; use `uv run pytest`" forbids one way to start it, and a rule on `pytest` would forbid both. */
function isAlsoAdvised(pattern: EffectPattern, advised: readonly string[]): boolean {
  if (pattern.effect !== "run" || pattern.with) return false;
  const starts = (span: string, command: string): boolean =>
    (` ${span} `.includes(` ${command} `) && !span.startsWith("uv pip")) ||
    (RUNNER.test(span) && !INSTALLS.test(command));
  return advised.some((span) => pattern.commands?.some((command) => starts(span, command)));
}

const LEASE = "--force-with-lease";
/** The lease is named as one more thing that is forbidden. */
const LEASE_TOO =
  /(?:even|includ(?:es|ing)|nor|\bor|\bni|siquiera|tampoco|incluido|\(|\/) ?(?:with |con )?`?(?:git push )?--force-with-lease/i;

/** Words that several languages have, each with the sign that the one which we know is meant. */
const IN_ONE_LANGUAGE: readonly (readonly [string, RegExp])[] = [
  ["`==`", /===/],
  ["`expect()`", /unwrap|panic/],
];

/** The pattern without what the paragraph recommends: a lease, another way to start a program, the wrapper's own file. */
function sparingAdvice(pattern: EffectPattern, deed: string, advice: string, around: Surroundings): EffectPattern[] {
  const { paragraph, folder } = around;
  const own = showCode(deed);
  const advised = spansIn(paragraph).filter((span) => !own.includes(span));
  if (pattern.effect === "push" && pattern.force && !own.includes(LEASE))
    return [paragraph.includes(LEASE) && !LEASE_TOO.test(paragraph) ? { ...pattern, lease: false } : pattern];
  const commands = advised.map((span) => span.slice(1, -1));
  if (isAlsoAdvised(pattern, commands)) return [];
  if (isAboutNames(pattern) && IN_ONE_LANGUAGE.some(([span, sign]) => own.includes(span) && advised[0] && !sign.test(paragraph)))
    return [];
  if (pattern.effect === "add" && spansIn(advice).some((span) => pattern.regex?.some((one) => compileExpression(one).test(span))))
    return [];
  const wrappers =
    isAboutNames(pattern) && !(isWellKnown(pattern) && "paths" in pattern)
      ? spansIn(advice).flatMap((span) => pathFields(span, folder)?.paths ?? [])
      : [];
  return [(wrappers.length > 0 && limitedTo(pattern, { except: wrappers })) || pattern];
}

/** What a project chooses once, for every purpose. */
const isChosenOnce = ({ effects: [first] }: Act): boolean =>
  first?.effect === "import" ||
  (first?.effect === "run" && /^(?:npm|yarn|pnpm|bun|pip)(?:,|$| install)/.test(String(first.commands)));

/** "Deploy with rsync, never `git push`" forbids one use of it, and "Use `a`, never `b`" all of them. */
const isGeneralContrast = (act: Act, last: Clause | undefined, own: Clause): boolean =>
  !last ||
  isChoice(last.text) ||
  isChosenOnce(act) ||
  (namesCommand(last.text) && act.effects.every((one) => one.effect === "run" && !isWellKnown(one))) ||
  (isChoice(`use ${last.text}`) && last.text.startsWith("`") && act.effects.every(isWellKnown)) ||
  (isLabel(last, own) && (own.joint === ":" || act.effects.every(isWellKnown)));

/** The clause that this one follows on. A remark in brackets does not count. */
const clauseBefore = (clauses: readonly Clause[], at: number): Clause | undefined =>
  clauses[at - (clauses[at - 1]?.joint === "(" && clauses[at]?.joint.startsWith(",") && !ADVICE.test(clauses[at - 1]?.text ?? "") ? 2 : 1)];

interface Found {
  readonly acts: readonly Act[];
  readonly isWhole: boolean;
  readonly asks: boolean;
}

function readBan(clauses: readonly Clause[], bans: readonly (Ban | undefined)[], at: number, around: Surroundings) {
  const [clause, ban, last] = [clauses[at], bans[at], clauseBefore(clauses, at)];
  if (!clause || !ban) return undefined;
  const before = clauses.filter((_, index) => index < at && !bans[index]);
  const after = clauses.filter((_, index) => index > at && !bans[index]);
  const opening = [around.earlier, ...before.map(({ text }) => text)].join(" ").trim();
  const subject = subjectOf(opening);
  const { acts, isWhole } = actsIn(ban.deed.replace(ASKING, ""), { folder: around.folder, subject, isAlone: !opening || ASKING.test(ban.deed) });
  if (acts.length === 0) return undefined;
  // In "Hook scripts are quick and never use `git`", the ban shares a subject that is not the agent.
  if (/and|but/.test(clause.joint) && last && !bans[at - 1] && !ORDER.test(last.text)) return undefined;
  const advice = [...after.map(({ text }) => text).filter((text) => ADVICE.test(text)), around.advice ?? ""].join(" ");
  const where = limitsOf(before, after, around.folder);
  const topics = before
    .filter((one) => !isChoice(one.text) && !(ban.isContrast && ADVICE.test(one.text)))
    .map(({ text }) => showCode(text));
  // In "Don't skip the lock file in CI; never `npm install`", the first ban says where the second holds.
  const unread = bans.slice(0, at).flatMap((one) => / (?:in|inside) .+/.exec(one?.deed ?? "")?.[0] ?? []).join(" ");
  const fitted = (pattern: EffectPattern): EffectPattern[] => {
    // No place makes it right to commit a secret.
    const placed = "secrets" in pattern ? pattern : where && limitedTo(pattern, where);
    if (
      !placed ||
      (ban.mayBeFact && (!isWellKnown(placed) || (opening.length > 80 && placed.effect !== "add")) && !advice.trim())
    )
      return [];
    const hasOtherWay = !!advice.trim() || before.some(({ text }) => isChoice(text));
    const scoped = inScope(placed, { ...around, earlier: `${around.earlier} ${unread}`.trim(), topics, hasOtherWay, deed: ban.deed });
    return scoped ? sparingAdvice(scoped, ban.deed, showCode(advice), around) : [];
  };
  const kept = acts.flatMap((act) => {
    if (ban.isContrast && !bans[at - 1] && !isGeneralContrast(act, last, clause)) return [];
    const each = act.effects.map(fitted);
    return each[0]?.length ? { ...act, effects: each.flat() } : [];
  });
  // A ban after a dash spells out the one before it, and may be the one to say "without asking".
  const spelledOut = /[—–-]/.test(clauses[at + 1]?.joint ?? "") ? bans[at + 1]?.deed : undefined;
  const asks =
    ASKING.test(ban.deed) || ASKING.test(spelledOut ?? "") || after.some(({ text }) => text.search(ASKING) === 0);
  return { acts: kept, isWhole: isWhole && kept.length === acts.length, asks } satisfies Found;
}

/** Whether a clause that is no ban gives an order of its own, which a lock on the bans does not hold. */
function givesOtherOrder(clauses: readonly Clause[], bans: readonly (Ban | undefined)[], isForm: boolean): boolean {
  const others = clauses.filter((_, index) => !bans[index] && !bans[index + 1]?.isContrast);
  const first = bans.findIndex(Boolean);
  const orders = others.filter(
    (one) => !GIVES_REASON.test(one.text) && !isLabel(one, clauses[clauses.indexOf(one) + 1]),
  );
  if (isForm || orders.length > 2) return orders.length > 0;
  return orders.some((one) => clauses.indexOf(one) < first && (ORDER.test(one.text) || /\bmust\b/i.test(one.text)));
}

/** "edit `a`" and "edit `b`" as "edit `a` or `b`". */
function listed(acts: readonly Act[]): string {
  const each = [...new Set(acts.map(({ words }) => words))];
  const verbOf = (words = ""): string => /^\S+ (?=`)/.exec(words)?.[0] ?? "\0";
  return each.map((words, at) => words.replace(verbOf(each[at - 1]), "")).join(" or ");
}

function promiseOf(found: readonly Found[]): string {
  const [never, ask] = [false, true].map((asks) => listed(found.flatMap((one) => (one.asks === asks ? one.acts : []))));
  return [never && `Never ${never}.`, ask && `Ask before you ${ask}.`].join(" ").trim();
}

/** Only wording that is understood to its end counts: a wrong rule is worse than none. */
export function readingOf(sentence: string, surroundings: () => Surroundings): Reading {
  const clauses = clausesOf(withoutColon(hideCode(sentence)));
  const bans = clauses.map((clause, index) => banIn(clause, clauseBefore(clauses, index)));
  if (!bans.some(Boolean)) return NOTHING;
  const around = surroundings();
  const read = bans.map((_, index) => readBan(clauses, bans, index, around));
  const found = read.flatMap((one) => (one?.acts.length ? one : []));
  // A rule made of it would copy the secret into the policy and into tries, away from the option that marks it.
  if (found.length === 0 || around.titles.some(isOccasion) || maskSecrets(sentence) !== sentence) return NOTHING;
  const effects = (asks: boolean): EffectPattern[] =>
    joined(found.flatMap((one) => (one.asks === asks ? one.acts.flatMap((act) => act.effects) : [])));
  const [deny, ask] = [effects(false), effects(true)];
  const isWhole = clauses.every(
    ({ text }, index) => read[index]?.isWhole ?? !(bans[index] || FORBIDS.test(text) || forbidsInOtherLanguage(text)),
  );
  const isForm = deny.some((pattern) => "message-not" in pattern);
  if (isWhole && !givesOtherOrder(clauses, bans, isForm)) return { deny, ask, isWhole, instead: around.advice };
  const advice = clauses.findLast(({ text }, index) => !bans[index] && !isForm && ADVICE.test(text));
  const instead = advice ? `${showCode(advice.text).replace(/^./, (first) => first.toUpperCase())}.` : around.advice;
  return { deny, ask, isWhole, promise: promiseOf(found), instead };
}
