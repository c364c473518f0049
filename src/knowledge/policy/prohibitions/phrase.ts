import { memoize } from "../../../host/lazy.ts";
import type { EffectPattern } from "../policy.ts";
import { hideCode, SUCH_AS, showCode, spansIn } from "./clauses.ts";
import { assignmentEffects, codeEffects, importEffects, isWellKnown, packageEffects } from "./code.ts";
import { commandEffects } from "./command.ts";
import { deedOf, isVerbOfDeed } from "./deeds.ts";
import { pathFields } from "./path.ts";
import { limitedTo, withoutEndingPlace } from "./place.ts";
import { CONDITION } from "./wording.ts";

/** One thing that a clause forbids. */
export interface Act {
  readonly effects: readonly EffectPattern[];
  /** What the effects hold, as it would follow "Never". */
  readonly words: string;
  /** The clause forbids more of this thing than the effects hold. */
  readonly isPart?: boolean;
}

/** What a verb with no object is about. */
export interface Subject {
  readonly spans: readonly string[];
  /** There is no doubt that "it" means that too. */
  readonly fitsPronoun: boolean;
}

interface Setting {
  /** Where paths start. */
  readonly folder: string;
  /** Nothing stands before the ban, so a verb with no object means all of it: "Never commit". */
  readonly isAlone: boolean;
  readonly subject?: Subject;
}

type ObjectReader = (object: string, folder: string) => EffectPattern[];

const onFiles =
  (effect: "write" | "create" | "delete" | "read" | "commit"): ObjectReader =>
  (object, folder) => {
    const existing = /^(?:an? |the |any )?existing (?:\w+ )?(?:files? )?(?=in |under |`)/i.exec(object)?.[0] ?? "";
    const fields = pathFields(object.slice(existing.length), folder);
    // Whoever forbids editing migrations still wants new ones.
    const sparesNew = effect === "write" && (existing !== "" || /migrat\w+\/(?:\*.*)?`/.test(object));
    return fields ? [{ effect: sparesNew ? "change" : effect, ...fields }] : [];
  };
const texts: ObjectReader = (object) => codeEffects(object).filter(({ effect }) => effect === "add");
/** To "write `Invoice`" or "add `Invoice`" is as often to store one. */
const writtenCode: ObjectReader = (object) =>
  /`[A-Z]\w+`/.test(object) ? codeEffects(object).filter(isWellKnown) : codeEffects(object);
const kindsOfFile: ObjectReader = (object, folder) =>
  /\bfiles?\b/.test(object) ? onFiles("create")(object, folder) : [];

/** Verbs whose object is a path, a command or a name. The first reader that understands the object decides. */
const VERBS: readonly (readonly [RegExp, ...ObjectReader[]])[] = [
  [/^(?:edit|hand-edit|modify|change|touch|overwrite|alter|update|write (?:to|into))$/, onFiles("write")],
  [/^(?:delete|remove|rename|move)$/, onFiles("delete")],
  [/^(?:read|open|cat|print|view|access)$/, onFiles("read")],
  [/^(?:access|read)$/, (object) => (/^`(?:\w+Storage|\.?innerHTML)`/.test(object) ? texts(object, "") : [])],
  [/^(?:set|assign to)$/, assignmentEffects],
  [/^(?:commit|check in|stage|push)$/, onFiles("commit"), (object) => texts(object, "").filter(isWellKnown)],
  [/^(?:run|execute)$/, (object) => commandEffects(object, true)],
  [/^(?:use|pass|do)$/, (object) => commandEffects(object, false), codeEffects],
  [/^(?:add|write|leave|introduce|include|put)$/, kindsOfFile, writtenCode],
  [/^create$/, onFiles("create")],
  [/^(?:call|invoke)$/, codeEffects],
  [/^(?:import|depend on)$/, importEffects],
  [/^install$/, packageEffects],
];

const readersOf = memoize((verb: string) => VERBS.flatMap(([form, ...readers]) => (form.test(verb) ? readers : [])));
const isVerb = (word: string): boolean => readersOf(word).length > 0 || isVerbOfDeed(word);

const PHRASAL =
  /^(?:comment(?:ed|ing)?[- ]+out|turn(?:ing)? off|(?:pull|bring|check)(?:ed|ing)?-? in|writ(?:e|ing) (?:to|into)|(?:connect|assign)(?:ing)? to|depend on|throw away|\S+)/i;

/** The verb that opens `words`, in its plain form: "using" and the "used-" of a passive are "use". */
function verbIn(words: string): { readonly verb: string; readonly object: string; readonly isKnown: boolean } {
  const written = PHRASAL.exec(words)?.[0] ?? "";
  const lower = written.toLowerCase();
  const [, stem = lower, particle = ""] = /^([a-z-]+?)(?:ing|ed-)( \w+)?$/.exec(lower) ?? [];
  const forms = [stem, `${stem}e`, stem.slice(0, -1), `${stem.slice(0, -1)}y`].slice(0, stem === lower ? 1 : 4);
  const verb = forms.map((form) => form + particle).find(isVerb);
  return { verb: verb ?? lower, object: words.slice(written.length).trim(), isKnown: verb !== undefined };
}

/** Words that change nothing of what is forbidden. */
const FILLER =
  /(?:^|,? )(?:directly|direct|straight|manually|by hand|ever|yourself(?! as)|at all|either|anywhere(?! (?:in|except|outside))|here|automatically|anything(?<=` anything)$|left(?= in |$)|on github|in (?:sql )?queries|for (?:debugging|logging|output|new code)$|under any circumstances?|for any reason|(?:in)?to (?:git|version control|source control|(?:the|this) repo(?:sitory)?)|in (?:this|the) (?:repo(?:sitory)?|project))(?= |,|$)/gi;
/** "Never push directly" leaves out where to, and "never commit to git" leaves out what. */
const LEAVES_OUT = /\b(?:direct(?:ly)?|straight|(?:in)?to (?:git|(?:version|source) control|(?:the|this) repo))/i;

/** A command that goes on to name its branch: "run `git push` to `main`". */
const spelled = (...commands: string[]): RegExp =>
  new RegExp(
    `^(?:use|run|do) (?:${commands.map((command) => hideCode(`\`${command}\``)).join("|")})(?= (?:to|on) )`,
    "i",
  );

/** Other wordings, each put as the one that the tables know. */
const SYNONYMS: readonly (readonly [RegExp, string])[] = [
  [spelled("git push --force", "git push -f"), "force-push"],
  [spelled("git push"), "push"],
  [spelled("git commit"), "commit"],
  [/\bforce[- ]?push(?:es|ing|ed-)?|\bpush (?:with )?--force\b/gi, "force-push"],
  [/^force-push such as (?:`[^`]+`)+$/, "force-push"],
  [
    /^(?:use|do|make|run|create|perform) (?:an? |any )?(?:git )?(force-push|push|commit|rebase|amend)(?:e?s)?(?=$|,| (?:or|to|on|and) )/i,
    "$1",
  ],
  [/(?<=^(?:commit|push|force-push) (?:or|and) )(push|commit)e?s\b/i, "$1"],
  [/^add (.+) as an? (?:dev )?dependency$/i, "install $1"],
  [/^make (?:any )?(?:changes|edits) (?:to|in) /i, "edit "],
  [/^look at /i, "read "],
  [/^work (?=on \S+(?: branch)?$)/i, "commit "],
  [/^import ((?:from )?`[^`]+`) (?:from|into) (?=`)/i, "import $1 in "],
  [/^git (commit|push)\b(?! -)/i, "$1"],
  [/^auto-?(commit|push)$/i, "$1"],
  [/\b(npm|yarn|pnpm|bun)\/(npm|yarn|pnpm|bun) (install|add)\b/i, "$1 $3 or $2 $3"],
  [/^(?:add|put) (?:any )?(?:new )?files (?:to|in|under) (?=`)/i, "create "],
  [
    /\b(commit|push|open|main|master|npm|yarn|pnpm)\/(?=(?:push|pull|create|main|master|develop|npm|yarn|pnpm|bun)\b)/gi,
    "$1 or ",
  ],
  [/^(?:(?:suppress|silence|disable|bypass|skip|mark) [\w ]+|cast) (?:with|using|via) (?=`|--)/i, "use "],
  [
    / (?:once|after) (?:(?:it|they)(?: is| are|'s|'re| has been| have been) )?(?:committed|merged)$/i,
    " that is committed",
  ],
  [/ that (?:already )?exists?(?: already)?$/i, " that is committed"],
  [/^(edit|modify|change) (.*?)((?:in |under )?`[^`]+`) that is committed$/i, "$1 existing $3"],
];
const CONJUNCTION = /(,? (?:or|and|nor|and\/or|\/) |, |(?<=`)\/(?=`))/i;
const PLACE_WORD = /(?:^| )(?:in|on|for|against|inside|within|outside|across|at)(?: |$)/i;
const QUALIFIER =
  /(?:^| )(?:to|by|with|using|via|from|that|which|as|into|where|like)(?: |$)|` \w|^(?:npm|yarn|pnpm) \w/i;
const PRONOUN =
  /^(?:it|them|(?:this|that|these|those)(?: files?| folder| directory)?|(?:an? )?(existing) (?:ones?|files?))$/i;

/** Verbs that share their objects, as in "edit or delete `a` or `b`". */
interface Group {
  readonly verbs: string[];
  readonly objects: string[];
}

function groupsIn(words: string): Group[] {
  const pieces = words.split(CONJUNCTION);
  const groups: Group[] = [];
  for (let index = 0; index < pieces.length; index += 2) {
    const [piece = "", last] = [pieces[index], groups.at(-1)];
    const { verb, object, isKnown } = verbIn(piece);
    const needsObject = last?.objects.length === 0;
    // In "secrets in any log or commit", the last word is one more place.
    if (last?.objects.some((one) => PLACE_WORD.test(one)) && object === "") {
      last.objects.push(piece);
      continue;
    }
    // In "Never edit `a`, edit `b`", the second verb is an order.
    const staysNegative =
      /^\w+ing /.test(piece) || pieces.slice(index - 1).some((joint, at) => at % 2 === 0 && /or\b|\//.test(joint));
    if (last && isKnown && !needsObject && !staysNegative) break;
    if (last && !isKnown && (!needsObject || piece.startsWith("`"))) last.objects.push(piece);
    else if (last && needsObject)
      groups.splice(-1, 1, { verbs: [...last.verbs, verb], objects: object ? [object] : [] });
    else groups.push({ verbs: [verb], objects: object ? [object] : [] });
  }
  return groups;
}

/** Nouns whose examples are all forbidden. In "the version (`package.json`)", the brackets say where it is. */
const HAS_EXAMPLES =
  /^(?:(?:any|the|these|other|all|auto-?generated|generated|build|compiled|vendored|sensitive|secret|local|env|environment|config|temporary|lock|destructive|dangerous|git|native|browser|debug|disable|suppression|protected|to) ?)*(?:files?|folders?|director(?:y|ies)|outputs?|artifacts|code|secrets|credentials|commands|operations|package managers|dialogs|statements|comments|branch(?:es)?)$/i;

function actOf(verb: string, object: string, folder: string): Act[] {
  if (!isVerb(verb)) return [];
  const [head = "", examples = ""] = object.split(SUCH_AS);
  // "Assertions (`!`) on refs" goes on to limit itself.
  if (examples && !examples.endsWith("`")) return [];
  const [named, words] = [showCode(head), showCode(`${verb} ${head}`).trim()];
  const deed = deedOf(verb, named);
  const effects =
    deed?.effects ??
    readersOf(verb).reduce<EffectPattern[]>((found, read) => (found[0] ? found : read(named, folder)), []);
  const own = effects.length > 0 ? [{ effects, words: deed?.only ?? words, isPart: deed?.only !== undefined }] : [];
  if (!HAS_EXAMPLES.test(head)) return own;
  const each = spansIn(examples).flatMap((span) => actOf(verb, /^to /i.test(head) ? `to ${span}` : span, folder));
  const sure = each.filter((act) => act.effects.every((one) => one.effect !== "add" || isWellKnown(one)));
  return [...own, ...sure.map((act) => ({ ...act, isPart: own.length === 0 }))];
}

export const isEveryCommitOrPush = (pattern: EffectPattern): boolean =>
  ["commit", "push"].includes(pattern.effect) && Object.keys(pattern).length === 1;

const isGitDeed = ({ effects }: Act): boolean =>
  effects.every((one) => ["run", "push", "skip-hooks", "discard-work"].includes(one.effect) && !("branches" in one));

interface Acts {
  readonly acts: readonly Act[];
  /** They hold all that the words forbid. */
  readonly isWhole: boolean;
}

function objectsOf({ objects, verbs }: Group, { subject, isAlone }: Setting): readonly string[] {
  // In "`feature/*`: never push", the subject is a branch, although it looks like a path.
  if (objects.length === 0 && verbs.includes("push") && subject?.spans.some((span) => showCode(span).includes("/")))
    return [];
  const pronoun = objects.length === 1 && subject?.fitsPronoun ? PRONOUN.exec(objects[0] ?? "") : null;
  if (objects.length > 0 && !pronoun) return objects;
  return subject?.spans.map((span) => (pronoun?.[1] ? `existing ${span}` : span)) ?? (isAlone ? [""] : []);
}

/** `unknown` are the objects that no verb of the group understands. */
function actsOfGroup(group: Group, setting: Setting): Acts & { readonly unknown: readonly string[] } {
  const { verbs } = group;
  const objects = objectsOf(group, setting);
  const rows = objects.map((object) => verbs.map((verb) => actOf(verb, object, setting.folder)));
  // In "push or open a pull request", the first verb needs no object.
  const [first = []] = rows;
  if (group.objects.length > 0 && first.at(-1)?.some(isGitDeed))
    rows[0] = first.map((acts, at) => (acts.length > 0 ? acts : actOf(verbs[at] ?? "", "", setting.folder)));
  const unknown = objects.filter((_, at) => rows[at]?.flat().length === 0);
  // Words that we don't know may limit the objects before them ("`a` or `b` with a key"), and take those after them.
  const isOpenEnded = (object: string): boolean =>
    QUALIFIER.test(object.replace(SUCH_AS, "")) ||
    PLACE_WORD.test(object) ||
    /^(?!an? |the |any )[^`]+ `/.test(object.replace(SUCH_AS, ""));
  const end = objects.findIndex((object) => unknown.includes(object) && isOpenEnded(object));
  const limitsEarlier = end !== -1 && (!verbs.includes("commit") || /`|\bto\b/.test(objects[end] ?? ""));
  const acts = limitsEarlier ? [] : rows.slice(0, end === -1 ? undefined : end).flat(2);
  const isWhole = rows.length > 0 && rows.flat().every((some) => some.length > 0 && !some.some(({ isPart }) => isPart));
  return { acts, isWhole, unknown };
}

function actsOfClause(words: string, setting: Setting): Acts {
  const groups = groupsIn(words);
  const forbidsSomething = (group: Group): boolean =>
    objectsOf(group, setting).some((object) =>
      group.verbs.some((verb) => actOf(verb, object, setting.folder).length > 0),
    );
  // Most bans need judgement, and end here.
  if (!groups.some(forbidsSomething)) return { acts: [], isWhole: false };
  const each = groups.map((group) => actsOfGroup(group, setting));
  const isWhole = each.every((one) => one.isWhole);
  // A place at the end, or a condition anywhere, may limit every verb.
  const endsInPlace = groups.length > 1 && each.at(-1)?.unknown.some((object) => PLACE_WORD.test(object));
  const isLimited = endsInPlace || (CONDITION.test(words) && !(isWhole && /no-verify/.test(showCode(words))));
  // In "fix it by renaming it or adding `x`", the later verbs belong to the first object.
  const last = each.findIndex(({ unknown }) => unknown.some((object) => /\b(?:by|to|that|which) /.test(object)));
  const acts = each.slice(0, last === -1 ? undefined : last + 1).flatMap((one) => one.acts);
  return { acts: isLimited ? [] : acts, isWhole };
}

/** An item under "Never:" may have no verb: "Default exports". */
function orAsThings(words: string, setting: Setting): Acts {
  const read = actsOfClause(words, setting);
  const asThings =
    read.acts.length === 0 && words.split(" ").length <= 4 && !verbIn(words).isKnown
      ? actsOfClause(`use ${words}`, setting)
      : undefined;
  return asThings?.isWhole ? asThings : read;
}

/** What a deed such as "edit or delete `dist/`" forbids. Its code is hidden. */
export function actsIn(deed: string, setting: Setting): Acts {
  const plain = SYNONYMS.reduce((text, [form, same]) => text.replace(form, same), deed.replace(FILLER, "").trim());
  const { acts, isWhole } = actsWithPlace(plain, setting);
  const kept = LEAVES_OUT.test(deed) ? acts.filter(({ effects }) => !effects.some(isEveryCommitOrPush)) : acts;
  return { acts: kept, isWhole: isWhole && kept.length === acts.length };
}

function actsWithPlace(plain: string, setting: Setting): Acts {
  const placed = withoutEndingPlace(plain, setting.folder);
  if (!placed) return orAsThings(plain, setting);
  // Some file has to read the environment, so that is banned only where the sentence names a place.
  const readsEnvironment = /^(?:read|access) `(?:process\.env|os\.(?:environ|getenv)|import\.meta\.env)/i.test(
    showCode(plain),
  );
  const rest = readsEnvironment ? placed.rest.replace(/^\w+/, "use") : placed.rest;
  const there = orAsThings(rest, { ...setting, isAlone: false });
  const acts = there.acts.flatMap((act) => {
    const effects = act.effects.flatMap((pattern) => limitedTo(pattern, placed.where) ?? []);
    return effects.length > 0 ? { ...act, effects, words: act.words + showCode(plain.slice(placed.rest.length)) } : [];
  });
  return acts.length > 0
    ? { acts, isWhole: there.isWhole && acts.length === there.acts.length }
    : orAsThings(plain, setting);
}

/** Each pattern once. Those that differ only in their branches, or in how they weaken tests, become one. */
export function joined(patterns: readonly EffectPattern[]): EffectPattern[] {
  const byRest = new Map<string, EffectPattern>();
  for (const pattern of patterns) {
    const list = "branches" in pattern ? "branches" : "by";
    const items: string[] | undefined = Reflect.get(pattern, list);
    const key = JSON.stringify({ ...pattern, [list]: items && [] });
    const earlier: string[] = Reflect.get(byRest.get(key) ?? {}, list) ?? [];
    byRest.set(key, items ? { ...pattern, [list]: [...new Set([...earlier, ...items])] } : pattern);
  }
  return [...byRest.values()];
}
