import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { manualOf } from "../match.ts";
import type { EffectPattern } from "../policy.ts";
import { codeEffects, importEffects, packageEffects } from "./code.ts";
import { commandEffects } from "./command.ts";
import { deedOf } from "./deeds.ts";
import { ENV_PATTERN, pathFields } from "./path.ts";
import { limitedTo, withoutEndingPlace } from "./place.ts";

interface PhraseContext {
  /** Where paths start. */
  readonly folder: string;
  /** The prohibition opens its sentence. */
  readonly opens: boolean;
  /** The object of a verb that has none. */
  readonly subject?: string;
  /** The sentence calls its subject generated, which leaves no doubt of what "it" is. */
  readonly isGenerated: boolean;
}

type Verb = "write" | "delete" | "read" | "commit" | "run" | "use" | "create" | "add" | "call" | "import" | "install";

const VERBS: readonly (readonly [Verb, RegExp])[] = [
  [
    "write",
    /^(?:(?:hand-)?edit(?:ed|ar|es)?|modif(?:y|ied|icar|iques)|changed?|touch|overwrite|alter|write (?:to|in|into)|tocar|toques|cambi(?:ar|es)|sobre?escrib(?:ir|as))(?: |$)/i,
  ],
  ["delete", /^(?:deleted?|remove|borr(?:ar|es)|elimin(?:ar|es))(?: |$)/i],
  ["read", /^(?:read|open|cat|print|access|leer|leas|mostrar|muestres|abr(?:ir|as)|acced(?:er|as) a)(?: |$)/i],
  [
    "commit",
    /^(?:commit(?:ted|ear|ees)?|comitear|check in|stage|sub(?:ir|as)|versionar|(?:hacer|hagas) commits? de)(?: |$)/i,
  ],
  ["run", /^(?:run|execute|ejecut(?:ar|es)|corr(?:er|as)|lan(?:zar|ces))(?: |$)/i],
  [
    "use",
    /^(?:use|pass|do|set|(?:suppress|silence) [\w ]+ (?:with|using)|us(?:ar|es)|utili(?:zar|ces)|hacer|hagas)(?: |$)/i,
  ],
  ["create", /^(?:create|crear|crees|(?:add|put|write)(?= (?:new )?files ))(?: new)?(?: |$)/i],
  ["add", /^(?:add|write|leave|introduce|include|añad(?:ir|as)|agreg(?:ar|ues)|escrib(?:ir|as)|dej(?:ar|es))(?: |$)/i],
  ["call", /^(?:call|invoke|llam(?:ar|es)(?: a)?)(?: |$)/i],
  ["import", /^import(?:ar|es)?(?: |$)/i],
  ["install", /^(?:install|instal(?:ar|es))(?: |$)/i],
];

/** Words that change nothing of what is forbidden. */
const FILLER =
  /(`[^`]*`)|(?:^| )(?:directly|direct|straight|manually|by hand|ever|yourself(?! as)|at all|anywhere(?! in)|for (?:debugging|logging)|under any circumstances?|for any reason|(?:in)?to (?:git|version control|source control|(?:the|this) repo(?:sitory)?)|in (?:this|the) (?:repo(?:sitory)?|project)|directamente|directos?|manualmente|a mano|bajo ning[uú]na? [a-zà-ÿ]+|(?:al|en el) repo(?:sitorio)?|(?:a|en) git|en este (?:repo(?:sitorio)?|proyecto))(?= |,|$)/gi;
const CONJUNCTION = /(`[^`]*`)|,? (?:or|and|nor|ni|o|y|u|\/) |, |(?<=`)\/(?=`)/gi;
const QUALIFIER =
  /(?:^| )(?:in|on|for|to|with|using|via|against|from|that|which|as|at|inside|within|into|outside|across|where|en|para|con|contra|desde|que|sobre)(?: |$)/i;

const BRANCH = "`?(?:origin[/ ])?(main|master|develop|dev|trunk|staging|production|prod|release)`?";
const BRANCHES = new RegExp(`^(?:the |la rama |las ramas |rama )?${BRANCH}(?:/${BRANCH})?(?: branch(?:es)?)?$`, "i");
const ACT = "(?:(?:do|use|make|run|hacer|hagas|usar|uses|ejecutar|ejecutes) (?:an? |un )?)?";
const FORCE_PUSH = new RegExp(
  `^${ACT}(?:force[- ]?push(?:es|ing)?|push (?:with )?\`?(?:--force|-f)\`?|push forzado|(?:forzar|fuerces) (?:el |un )?push|\`?git push (?:--force|-f)\`?)(?: (?:to|on|a|en|sobre) (.+))?$`,
  "i",
);
const PUSH = new RegExp(
  `^${ACT}(?:\`?(?:git )?push\`?(?:es|ear|ees)?)(?: (?:changes|code|commits|cambios))?(?: (?:to|on|a|al|en) (.+))?$`,
  "i",
);
const COMMIT = new RegExp(
  `^${ACT}(?:commit(?:s|ear|ees)?|work(?= on ))(?: (?:changes|code|cambios))?(?: (?:to|on|a|en|sobre) (.+))?$`,
  "i",
);
const COMMIT_OR_PUSH = /\b(commits?|push)\/(push|pull)/i;
const DIRECTLY = /\b(?:direct(?:ly|amente|os?)?|straight)\b/i;
const INTO_REPOSITORY = /\b(?:(?:in)?to (?:git|(?:version|source) control|(?:the|this) repo)|al repo|a git)/i;
const SKIP_HOOKS =
  /^(?:(?:skip|bypass|disable|salt(?:ar|es|arse|arte)|omit(?:ir|as)|desactiv(?:ar|es)) (?:the |los |el )?(?:(?:git |pre-commit |pre-push |commit )hooks?|hooks(?: de (?:git|pre-commit))?|pre-commit(?: checks)?)(?: (?:with|using|via|con) `?--no-verify`?)?|(?:(?:use|pass|usar|uses|commit with|push with) )?(?:the )?`?--no-verify`?(?: flag)?(?: (?:to (?:skip|bypass)\b|para saltar).*)?)$/i;
const DISCARD =
  /^(?:(?:discard|throw away|wipe|destroy) (?:the user's |any )?(?:uncommitted|unstaged|local) (?:changes|work)|descart(?:ar|es) (?:los )?cambios (?:locales|no commiteados|pendientes)|(?:run|use) destructive git (?:commands|operations))$/i;
const SECRETS =
  /^(?:any |real |the |los |las )?(?:files (?:containing|with) )?(?:secrets?|credentials|(?:api|private|secret) keys|passwords|secretos|credenciales|contraseñas|claves(?: de api| privadas)?)(?: reales)?$/i;
/** These mean secrets after "commit". "Never print tokens" is about something else. */
const SECRETS_IN_A_COMMIT = /^(?:any |los |las )?(?:keys|(?:access |api |auth )?tokens)$/i;
/** Discarding work stands for these, but is only one of them. */
const WIDER_THAN_ITS_EFFECT = /destructive git/i;
const PACKAGE_MANAGER = /^`?(?:npm|yarn|pnpm|bun|pip|poetry)`?$/;
const PRONOUN = /^(?:it|them|(?:this|that|these|those)(?: files?| folder| directory)?)$/i;

function objectEffects(verb: Verb, object: string, { folder }: PhraseContext): EffectPattern[] {
  if (verb === "run") return commandEffects(object, true);
  if (verb === "import") return importEffects(object, folder);
  if (verb === "install" || (verb === "add" && object.endsWith(" as a dependency"))) return packageEffects(object);
  if (verb === "use" || verb === "add" || verb === "call") {
    const command = commandEffects(object, false);
    return command.length > 0 ? command : codeEffects(object, verb === "call");
  }
  if (SECRETS.test(object) || (verb === "commit" && SECRETS_IN_A_COMMIT.test(object))) {
    if (verb === "commit") return [{ effect: "commit", secrets: true }];
    return verb === "read" ? [{ effect: "read", ...ENV_PATTERN }] : [];
  }
  const existing = verb === "write" && /^(?:an? |the )?existing (?:\w+ )?(?:files? )?(?=in |under )/i.exec(object)?.[0];
  const fields = pathFields(existing ? object.slice(existing.length) : object, folder);
  if (fields) return [{ effect: existing ? "change" : verb, ...fields }];
  const texts = codeEffects(object).filter((pattern) => pattern.effect === "add" || pattern.effect === "remove");
  if (verb === "delete" && /^(?:an? |the )?`@/.test(object))
    return texts.map((pattern) => ({ ...pattern, effect: "remove" }));
  return verb === "commit" ? texts : [];
}

const branchesIn = (text: string): string[] | undefined =>
  BRANCHES.exec(text)
    ?.slice(1)
    .filter(Boolean)
    .map((name) => name.toLowerCase());

/** "commit or push to main or develop": acts, then the branches that all of them share. */
function branchEffects(parts: readonly string[]): EffectPattern[] | undefined {
  const effects: (EffectPattern & { effect: "push" | "commit" })[] = [];
  const branches: string[] = [];
  for (const part of parts) {
    const [forced, pushed] = [FORCE_PUSH.exec(part), PUSH.exec(part)];
    const act = forced ?? pushed ?? COMMIT.exec(part);
    if (act) effects.push(forced ? { effect: "push", force: true } : { effect: pushed ? "push" : "commit" });
    const target = act ? act[1] : part;
    if (target === undefined || /^(?:the )?(?:remote|remoto|origin|github)$/i.test(target)) continue;
    const named = branchesIn(target);
    if (!named) return undefined;
    branches.push(...named);
  }
  if (effects.length === 0) return undefined;
  return branches.length === 0 ? effects : effects.map((effect) => ({ ...effect, branches }));
}

function wholeEffects(part: string): EffectPattern[] | undefined {
  if (SKIP_HOOKS.test(part)) return [{ effect: "skip-hooks" }];
  if (DISCARD.test(part)) return [{ effect: "discard-work" }];
  // A lone "commit" or "push" in a list shares the object of the next verb.
  return /^(?:commit\w*|push\w*)$/i.test(part) ? undefined : branchEffects([part]);
}

interface Reading {
  readonly effects: readonly EffectPattern[];
  /** False when the clause forbids something more, for which there is no effect. */
  readonly isWhole: boolean;
  /** What the effects hold, in words that follow "Never". */
  readonly covered: readonly string[];
}

const NOT_UNDERSTOOD: Reading = { effects: [], isWhole: false, covered: [] };

export const distinct = (effects: readonly EffectPattern[]): EffectPattern[] => [
  ...new Map(effects.map((effect) => [JSON.stringify(effect), effect])).values(),
];

function described(pattern: EffectPattern): string {
  if (pattern.effect === "commit" && pattern.branches) return `commit on ${pattern.branches.join(" or ")}`;
  return manualOf(pattern)
    .describe(pattern)
    .replace(/^write /, "edit ");
}

const withoutFiller = (clause: string): string =>
  clause.replace(FILLER, "$1").replace(COMMIT_OR_PUSH, "$1 or $2").trim();

/** What a clause such as "edit or delete `dist/`" forbids. Only wording that is understood to its end counts. */
export function forbiddenEffects(clause: string, setting: PhraseContext): Reading {
  // A rule made of it would copy the secret into the policy and into tries, away from the option that marks it.
  if (maskSecrets(clause) !== clause) return NOT_UNDERSTOOD;
  const plain = withoutFiller(clause);
  const placed = deedOf(plain) ? undefined : withoutEndingPlace(plain, setting.folder);
  const there = placed && readClause(placed.rest, setting);
  const limited = there?.effects.flatMap((pattern) => limitedTo(pattern, placed?.where ?? {}) ?? []) ?? [];
  const isAboutCode = limited.some(({ effect }) => ["add", "import", "silence-checker"].includes(effect));
  if (!placed || !there || !isAboutCode) return readClause(clause, setting);
  return { ...there, effects: limited, covered: there.covered.map((deed) => deed + plain.slice(placed.rest.length)) };
}

function readClause(clause: string, setting: PhraseContext): Reading {
  const plain = withoutFiller(clause);
  const deed = deedOf(plain);
  if (deed) return { effects: deed.effects, isWhole: !deed.only, covered: [deed.only ?? plain] };
  const parts = plain.replace(CONJUNCTION, (_, code) => code ?? "\n").split("\n");
  const isBareVerb = setting.subject !== undefined && !plain.includes(" ");
  const onBranches = isBareVerb ? undefined : branchEffects(parts);
  // "Never push directly" leaves out where to, and "never commit to git" leaves out what.
  const isPartial = DIRECTLY.test(clause) || INTO_REPOSITORY.test(clause);
  if (isPartial && onBranches?.some((effect) => Object.keys(effect).length === 1)) return NOT_UNDERSTOOD;
  // "Keep it local, never commit" speaks of some file, not of every commit.
  if (onBranches && !setting.opens && !plain.includes(" ")) return NOT_UNDERSTOOD;
  if (onBranches) return { effects: onBranches, isWhole: !/^work\b/i.test(plain), covered: onBranches.map(described) };

  // In "rebase, force-push or touch `main`" the branch is the object of each verb.
  const shared = branchesIn(parts.at(-1)?.replace(/^\p{L}+ (?:to |on |into |a |en )?/u, "") ?? "");
  const onShared = (effect: EffectPattern): EffectPattern =>
    shared && effect.effect === "push" ? { branches: shared, ...effect } : effect;
  const effects: EffectPattern[] = [];
  const covered: string[] = [];
  const isListOfVerbs = parts.length > 1 && parts.every((part) => /^\p{L}+$/u.test(part)) && !setting.subject;
  let verbs: Verb[] =
    setting.opens || plain.startsWith("bare `except") || parts.every((part) => PACKAGE_MANAGER.test(part))
      ? ["use"]
      : [];
  let awaitingObject = false;
  let isWhole = !WIDER_THAN_ITS_EFFECT.test(plain);
  for (const [index, part] of parts.entries()) {
    const isLast = index === parts.length - 1;
    // In "push to `main`, `master` or a release branch", what follows the first is no command.
    const [last, more] = [effects.at(-1), branchesIn(part)];
    if (more && (last?.effect === "push" || last?.effect === "commit") && last.branches) {
      effects.splice(-1, 1, { ...last, branches: [...last.branches, ...more] });
      continue;
    }
    // "Rebase" in "rebase or force-push `main`" is about that branch, which a command cannot be limited to.
    const known = part.includes(" ") || isListOfVerbs ? deedOf(part) : undefined;
    const whole = known?.effects ?? (isListOfVerbs ? branchEffects([part]) : wholeEffects(part))?.map(onShared);
    const [verb, pattern] = VERBS.find(([, form]) => form.test(part)) ?? [];
    if (verb) verbs = awaitingObject ? [...verbs, verb] : [verb];
    const named = pattern ? part.replace(pattern, "") : part;
    const object =
      isLast && (named === "" || (setting.isGenerated && PRONOUN.test(named))) ? (setting.subject ?? named) : named;
    awaitingObject = object === "";
    const each = whole
      ? [whole]
      : object.split(/(?<=`), /).flatMap((one) => verbs.map((v) => objectEffects(v, one, setting)));
    const own = each.flat();
    const isUnderstood = each.length > 0 && each.every((found) => found.length > 0);
    // Secrets are not only in `.env` files.
    const readsAnySecret = verbs.includes("read") && SECRETS.test(object);
    if (readsAnySecret || known?.only || !(isUnderstood || (awaitingObject && !isLast))) isWhole = false;
    // "`a` or `b` in production" limits both.
    if (
      own.length === 0 &&
      isLast &&
      !verb &&
      (QUALIFIER.test(object) || /` \w+ \w|^(?:npm|yarn|pnpm) \w/.test(object))
    )
      return NOT_UNDERSTOOD;
    // An unknown verb must not inherit the one before it, and in "install it with brew or npm", npm follows "with".
    const hasOwnVerb = !verb && (/^\p{L}+ .*`/u.test(part) || (index === 0 && /^\p{L}+ /u.test(part)));
    if (own.length === 0 && (hasOwnVerb || QUALIFIER.test(object) || /\b(?:like|such as) `/.test(object))) verbs = [];
    // "Bare `cargo build`" is allowed with some option, which the sentence may not name.
    if (/\b(?:bare|plain|raw) `/i.test(plain) && own.some(({ effect }) => effect !== "add")) return NOT_UNDERSTOOD;
    effects.push(...own);
    if (known) covered.push(known.only ?? part);
    else
      covered.push(
        ...own.map((pattern) =>
          "regex" in pattern ? `${pattern.effect === "add" ? "use" : "remove"} ${object}` : described(pattern),
        ),
      );
  }
  return { effects: distinct(effects), isWhole, covered };
}
