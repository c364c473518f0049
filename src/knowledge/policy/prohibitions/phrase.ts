import { memoize } from "../../../host/lazy.ts";
import type { EffectPattern } from "../policy.ts";
import { SUCH_AS, showCode, spansIn } from "./clauses.ts";
import { assignmentEffects, codeEffects, importEffects, isWellKnown, packageEffects } from "./code.ts";
import { commandEffects } from "./command.ts";
import { deedOf, isVerbOfDeed } from "./deeds.ts";
import { pathFields } from "./path.ts";
import { limitedTo, withoutEndingPlace } from "./place.ts";
import { reworded } from "./synonyms.ts";
import { CONDITION } from "./wording.ts";
import { hasWord, isAmong } from "./words.ts";

/** One thing that a clause forbids. */
export interface Act {
  readonly effects: readonly EffectPattern[];
  /** What the effects hold, as it would follow "Never". */
  readonly words: string;
  /** The clause forbids more of this thing than the effects hold. */
  readonly isPart?: boolean;
  /** A person may allow it, whatever holds for the rest of the clause. */
  readonly asks?: boolean;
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
/** Everyone has a `.env` on their disk, so to "add" one is to add it to the repository. */
const kindsOfFile: ObjectReader = (object, folder) =>
  /\bfiles?\b/.test(object) ? onFiles(/\.env\b/.test(object) ? "commit" : "create")(object, folder) : [];

/** Verbs whose object is a path, a command or a name. The first reader that understands the object decides. */
const VERBS: readonly (readonly [string, ...ObjectReader[]])[] = [
  ["edit|hand-edit|modify|change|touch|overwrite|alter|update|write to|write into", onFiles("write")],
  ["delete|remove|rename|move", onFiles("delete")],
  ["read|open|cat|print|view|access", onFiles("read")],
  ["access|read", (object) => (/^`(?:\w+Storage|\.?innerHTML)`/.test(object) ? texts(object, "") : [])],
  ["set|assign to", assignmentEffects],
  ["commit|check in|stage|push", onFiles("commit"), (object) => texts(object, "").filter(isWellKnown)],
  ["run|execute", (object) => commandEffects(object, true)],
  ["use|pass|do", (object) => commandEffects(object, false), codeEffects],
  ["add|write|leave|introduce|include|put", kindsOfFile, writtenCode],
  ["create", onFiles("create")],
  ["call|invoke", codeEffects],
  ["import|depend on", importEffects],
  ["install", packageEffects],
];

const readersOf = memoize((verb: string) =>
  VERBS.flatMap(([verbs, ...readers]) => (verbs.split("|").includes(verb) ? readers : [])),
);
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

/** "Never push directly" leaves out where to, and "never commit to git" leaves out what. */
const LEAVES_OUT =
  /\b(?:direct(?:ly)?|straight|(?<!anything )(?:in)?to (?:git|(?:version|source) control|(?:the|this) repo))/i;

const CONJUNCTION = /(,? (?:or|and|nor|and\/or|\/) |, |(?<=`)\/(?=`))/i;
const PLACE_WORDS = "in on for against inside within outside across at under";
/** After one of these, an object goes on to say which ones, or what for. */
const QUALIFIERS = `${PLACE_WORDS} to by with using via from that which as into where like than beyond merely just only`;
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
    if (last?.objects.some((one) => hasWord(one, PLACE_WORDS)) && object === "") {
      last.objects.push(piece);
      continue;
    }
    // In "Never edit `a`, edit `b`", the second verb is an order.
    const staysNegative =
      /^\w+ing /.test(piece) || pieces.slice(index - 1).some((joint, at) => at % 2 === 0 && /or\b|\//.test(joint));
    // In "Never run `build` and commit `lib/`", only the two together are forbidden.
    if (last && isKnown && !needsObject && !staysNegative) return pieces[index - 1] === " and " ? [] : groups;
    if (last && !isKnown && (!needsObject || piece.startsWith("`"))) last.objects.push(piece);
    else if (last && needsObject)
      groups.splice(-1, 1, { verbs: [...last.verbs, verb], objects: object ? [object] : [] });
    else groups.push({ verbs: [verb], objects: object ? [object] : [] });
  }
  return groups;
}

/** Nouns whose examples are all forbidden. In "the version (`package.json`)", the brackets say where it is. */
const KINDS = `file files folder folders directory directories output outputs artifacts code secrets credentials commands
  operations managers dialogs statements comments branch branches lockfiles data products assets artefacts`;
const OF_KINDS = `any the these other all auto generated autogenerated build bundle compiled vendored sensitive secret local env
  environment config temporary transient runtime lock destructive dangerous git package native browser debug disable suppression
  protected to or and`;

function hasExamples(head: string): boolean {
  const words = head.toLowerCase().split(/[ /-]/);
  return isAmong(words.pop() ?? "", KINDS) && words.every((word) => isAmong(word, OF_KINDS));
}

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
  // A page may also load jQuery with a script tag.
  const only = deed?.only ?? (verb === "use" && /^`?jquery/i.test(named) ? `import ${named}` : undefined);
  const own = effects.length > 0 ? [{ effects, words: only ?? words, isPart: only !== undefined }] : [];
  if (!hasExamples(head)) return own;
  const each = spansIn(examples).flatMap((span) => actOf(verb, /^to /i.test(head) ? `to ${span}` : span, folder));
  const sure = each.filter((act) => act.effects.every((one) => one.effect !== "add" || isWellKnown(one)));
  return [...own, ...sure.map((act) => ({ ...act, isPart: own.length === 0 }))];
}

export const isEveryCommitOrPush = (pattern: EffectPattern): boolean =>
  ["commit", "push"].includes(pattern.effect) && Object.keys(pattern).length === 1;

const isGitDeed = ({ effects }: Act): boolean =>
  effects.every((one) => ["run", "push", "skip-hooks", "discard-work"].includes(one.effect) && !("branches" in one));

const isAboutSecrets = ({ effects }: Act): boolean => effects.some((one) => "secrets" in one);
const HAS_ADJECTIVE = /^(?:(?:an?|the|any|new) )*(?!an? |the |any |new )[\w-]+ [\w -]+$/i;

interface Acts {
  readonly acts: readonly Act[];
  /** They hold all that the words forbid. */
  readonly isWhole: boolean;
}

/** Words that we don't know may limit the objects before them ("`a` or `b` with a key"), and take those after them. */
function isOpenEnded(object: string): boolean {
  const words = object.replace(SUCH_AS, "");
  return hasWord(words, QUALIFIERS) || /` \w|^(?:npm|yarn|pnpm) \w|^(?!an? |the |any )[^`]+ `/i.test(words);
}

function objectsOf({ objects, verbs }: Group, { subject, isAlone }: Setting): readonly string[] {
  // In "`feature/*`: never push", the subject is a branch, although it looks like a path.
  if (objects.length === 0 && verbs.includes("push") && subject?.spans.some((span) => showCode(span).includes("/")))
    return [];
  const pronoun = objects.length === 1 && subject?.fitsPronoun ? PRONOUN.exec(objects[0] ?? "") : null;
  if (objects.length > 0 && !pronoun) return objects;
  return subject?.spans.map((span) => (pronoun?.[1] ? `existing ${span}` : span)) ?? (isAlone ? [""] : []);
}

/** In "push to `main` or `beta`", the first name shows that the others are branches too. */
function withBranchesNamed(objects: readonly string[]): readonly string[] {
  const place = /^(?:on|(?:on|in)?to) (?=`?(?:main|master)`?$)/i.exec(showCode(objects[0] ?? ""))?.[0];
  const isName = (object: string): boolean => /^`(?!main`|master`)[a-z][\w-]*`$/.test(showCode(object));
  return place ? objects.map((object) => (isName(object) ? `${place}the ${object} branch` : object)) : objects;
}

/** `unknown` are the objects that no verb of the group understands. */
function actsOfGroup(group: Group, setting: Setting): Acts & { readonly unknown: readonly string[] } {
  const { verbs } = group;
  const objects = withBranchesNamed(objectsOf(group, setting));
  const rows = objects.map((object) => verbs.map((verb) => actOf(verb, object, setting.folder)));
  // In "push or open a pull request", the first verb needs no object.
  const [first = []] = rows;
  if (group.objects.length > 0 && first.at(-1)?.some(isGitDeed))
    rows[0] = first.map((acts, at) => (acts.length > 0 ? acts : actOf(verbs[at] ?? "", "", setting.folder)));
  const unknown = objects.filter((_, at) => rows[at]?.flat().length === 0);
  const end = objects.findIndex((object) => unknown.includes(object) && isOpenEnded(object));
  const limitsEarlier = end !== -1 && (!verbs.includes("commit") || /`|\bto\b/.test(objects[end] ?? ""));
  const read = limitsEarlier ? [] : rows.slice(0, end === -1 ? undefined : end);
  // In "speculative features or dependencies", the adjective may be for both. A secret is one whatever it is called.
  const described = objects.findIndex((object) => unknown.includes(object) && HAS_ADJECTIVE.test(object));
  const mayShareAdjective = (at: number): boolean =>
    described !== -1 && at > described && /^\w+$/.test(objects[at] ?? "");
  const acts = read.flatMap((row, at) => row.flat().filter((act) => !mayShareAdjective(at) || isAboutSecrets(act)));
  const isWhole = rows.length > 0 && rows.flat().every((some) => some.length > 0 && !some.some(({ isPart }) => isPart));
  return { acts, isWhole, unknown };
}

const MANNER = /^(?:silently|blindly|casually|quietly) /i;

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
  // A manner at the start, a place or a purpose at the end, or a condition anywhere, may limit every verb.
  const isQualified = each.map(({ unknown }) => unknown.some((one) => hasWord(one.replace(SUCH_AS, ""), QUALIFIERS)));
  const isLimited =
    (groups.length > 1 && (isQualified.at(-1) || MANNER.test(words))) ||
    (CONDITION.test(words) && !(isWhole && /no-verify/.test(showCode(words))));
  // In "fix it by renaming it or adding `x`", the later verbs belong to the first object.
  const last = isQualified.indexOf(true);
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
  const plain = reworded(deed);
  const { acts, isWhole } = actsWithPlace(plain, setting);
  if (acts.length === 0) return { acts, isWhole };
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
