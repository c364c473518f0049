import { memoize } from "../../host/lazy.ts";
import { relative } from "../../host/paths.ts";
import { type RuleDraft, slug } from "../../knowledge/policy/draft.ts";
import type { EffectPattern } from "../../knowledge/policy/policy.ts";
import { isWellKnown } from "../../knowledge/policy/prohibitions/code.ts";
import { combined, limitedTo, type Where } from "../../knowledge/policy/prohibitions/place.ts";
import { globsOf } from "../../knowledge/policy/prohibitions/surroundings.ts";
import { type Directive, directivesIn } from "../../knowledge/policy/prohibitions.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { type InstructionFile, instructionFiles } from "../checks/instruction-files.ts";
import type { Project } from "../checks/project.ts";
import { directivesOf, startingSets } from "../checks/standing-files.ts";
import { writtenBySync } from "../install/files/marked.ts";
import { anchored, isAboutCode, isBorneOut } from "./borne-out.ts";
import type { Objection } from "./trial/objection.ts";

/** A sentence that tells an agent what to do, or not to do. */
export interface WrittenRule {
  readonly directive: Directive;
  readonly file: InstructionFile;
  /** The rule that would lock it. Its id may not be unique. */
  readonly draft?: RuleDraft;
  /** In place of `draft`: no lock fits, but `review` can tell whether the agent had the sentence when it broke it. */
  readonly whileLoaded?: RuleDraft;
  /** The agent has the sentence only at times, and the lock would hold always. */
  readonly isOccasional: boolean;
  /** Why `draft` is not proposed. Only `tried` finds one. */
  readonly objection?: Objection;
}

/** Where the sentences of a file hold, as gitignore patterns from the root. No `paths` means everywhere. */
function reachOf(file: InstructionFile, folder: string): Where {
  const globs = file.kind === "rule" ? globsOf(file.markdown) : [];
  const placed = (glob: string): string =>
    folder === "" ? glob : `${folder}/${glob.includes("/") ? "" : "**/"}${glob}`;
  const paths = globs.filter((glob) => !glob.startsWith("!")).map(placed);
  const except = globs.flatMap((glob) => (glob.startsWith("!") ? placed(glob.slice(1)) : []));
  return combined(folder === "" ? {} : { paths: [`${folder}/**`] }, paths.length > 0 ? { paths, except } : { except });
}

const MAX_ID_WORDS = 5;
/** A long id leaves these out first. The "s" is what remains of a possessive. */
const FILLER = /^(an?|the|your?|s)$/;

function draftOf(directive: Directive, from: string, patterns: Pick<RuleDraft, "deny" | "ask">): RuleDraft {
  const say = directive.promise ?? directive.sentence;
  const all = slug(say).split("-").filter(Boolean);
  const words = all.length > MAX_ID_WORDS ? all.filter((word) => !FILLER.test(word)) : all;
  const id = (words.length > 1 ? words : ["no", ...words]).slice(0, MAX_ID_WORDS).join("-");
  const quote = say === directive.sentence ? undefined : directive.sentence;
  return { id: id === "no" ? "rule" : id, say, instead: directive.instead, from, quote, ...patterns };
}

const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|target|coverage|node_modules|\.next)(?:\/\**)?$/;

/** Whoever forbids editing `dist/` still runs `rm -rf dist` before a clean build. */
const sparingCleanup = (patterns: readonly EffectPattern[]): EffectPattern[] =>
  patterns.flatMap((pattern) =>
    pattern.effect === "write" && pattern.paths?.every((path) => BUILD_OUTPUT.test(path))
      ? (["create", "change"] as const).map((effect) => ({ ...pattern, effect }))
      : pattern,
  );

/** Whether a lock can stand for a sentence about some files. One on a command would hold everywhere. */
const suitsSomeFiles = (pattern: EffectPattern): boolean =>
  "secrets" in pattern || ("paths" in pattern && pattern.effect !== "read");

function ruleOf(project: Project, file: InstructionFile, directive: Directive, reach: Where): WrittenRule {
  const patterns = [...directive.deny, ...directive.ask];
  const isSkill = file.kind === "skill";
  const open = { directive, file, isOccasional: false };
  // "Do not commit" in a skill is about that task. So may a ban on some name be, unlike one on `any`.
  if (isSkill && !patterns.every((one) => isAboutCode(one) && isWellKnown(one))) return open;
  const inReach = (pattern: EffectPattern): EffectPattern | [] =>
    isAboutCode(pattern) ? (limitedTo(pattern, reach) ?? []) : anchored(project, pattern, reach);
  // A package that one folder may not use can still be another folder's dependency.
  const fits = (pattern: EffectPattern): boolean =>
    !reach.paths || !("names" in pattern && patterns.some(({ effect }) => effect === "import"));
  const [deny, ask] = [directive.deny.filter(fits).flatMap(inReach), directive.ask.filter(fits).flatMap(inReach)];
  const [held, folder] = [[...deny, ...ask], relative(project.root, file.base)];
  if (held.length === 0 || !held.every((pattern) => isBorneOut(project, pattern, folder))) return open;
  const draft = draftOf(directive, relative(project.root, file.path), {
    deny: sparingCleanup(deny),
    ask: sparingCleanup(ask),
  });
  if (reach.paths && !held.every(suitsSomeFiles)) return { ...open, whileLoaded: draft };
  // Cursor loads such a rule when the agent asks for it. Other clients ignore the key.
  const isOnRequest =
    !reach.paths &&
    file.markdown.frontmatter.fields.alwaysApply === false &&
    !startingSets(project).some((files) => files.includes(file));
  return { directive, file, isOccasional: isSkill || isOnRequest, draft };
}

/** Every rule of the instructions, rules files and skills. A sentence that several files repeat is listed once. */
export const writtenRules = memoize((project: Project): readonly WrittenRule[] => {
  const seen = new Set<string>();
  const rank = ({ kind, base }: InstructionFile): number => (kind === "skill" ? 2 : Number(base !== project.root));
  return instructionFiles(project)
    .filter(({ kind }) => kind !== "subagent" && kind !== "command")
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((file) => {
      const folder = relative(project.root, file.base);
      const [reach, isEcho] = [reachOf(file, folder), writtenBySync(file.markdown.text)];
      const directives = folder === "" ? directivesOf(file) : directivesIn(file.markdown, file.path, folder);
      return directives.flatMap((directive) => {
        // Punctuation counts inside code: `==` is not `!=`.
        const key = JSON.stringify([reach, lettersOf(directive.sentence), directive.deny, directive.ask]);
        if (isEcho(directive.at.line) || seen.has(key)) return [];
        seen.add(key);
        return ruleOf(project, file, directive, reach);
      });
    });
});
