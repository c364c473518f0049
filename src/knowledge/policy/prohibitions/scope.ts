import type { EffectPattern } from "../policy.ts";
import type { Ban } from "./bans.ts";
import { hideCode, showCode, spansIn } from "./clauses.ts";
import { isWellKnown } from "./code.ts";
import { pathFields } from "./path.ts";
import { isEveryCommitOrPush } from "./phrase.ts";
import { COMPONENTS, exceptedIn, limitedTo, TESTS, type Where, whereOf } from "./place.ts";
import { ADVICE, ASKING, CONDITION, OWN_MOOD } from "./wording.ts";

/** What stands around a sentence. */
export interface Surroundings {
  /** Where paths start. */
  readonly folder: string;
  readonly paragraph: string;
  /** The sentences before it in its paragraph, with their code hidden. */
  readonly earlier: string;
  /** The sentences after it in its paragraph, and the items below it. */
  readonly later: readonly string[];
  /** The sentence beside it that says what to do in its place. */
  readonly advice?: string;
  /** The lines that introduce its list, then its headings: the nearest first. */
  titles(): readonly string[];
}

interface Scene extends Surroundings, Ban {
  /** The clauses before the ban. */
  readonly topics: readonly string[];
  /** The text says what to use instead. */
  readonly hasOtherWay: boolean;
}

/** One of several agents, whose rules do not bind the others. */
const ROLE = /\b(?:role|sub-?agents?|reviewers?|teammates?|agent prompts?)\b/i;
/** Limits what stands under it to some occasions, or makes it a sample. */
const OCCASION =
  /^(?:if|when(?! in doubt)|while|during|after|in|on|si|cuando|mientras|durante|en)\b|^(?:before|antes)\b(?!.*(?:commit|push|merg|PR))|\b(?:examples?|ejemplos?|(?:plan|review|read-only|autonomous) mode|modo [a-zà-ÿ]+|(?:phase|step|stage) \d+|recent changes|statistics|troubleshooting|highlights|active technologies)\b/i;
/** Names one part of the code. A name that is banned there may be needed elsewhere. */
const PART =
  /\b(?:handlers?|controllers?|components?|services?|hooks?|scripts?|workers?|middlewares?|migrations?|routes?|endpoints?|resolvers?|reducers?|stores|repositor(?:y (?:layer|pattern|classes)|ies)|models|entities|views|viewmodels?|pages|templates|(?:server|edge|direct|lambda|pure) (?:actions|functions)|plugins|adapters|layers?|domain|jobs|stories|widgets|jsdoc|benchmarks|renderer|main process|\w+Main)\b|\/`|组件|控制器|层|層|コンポーネント|컴포넌트|레이어|계층/i;
/** One side of a project. Its language's own words, such as `any`, mean nothing on the other side. */
const SIDE = /\b(?:front-?end|back-?end|server|client|cli|mobile)\b|[前后]端|프론트|백엔드/i;
/** One package of several. A command that is banned there may be right in the others. */
const ONE_PACKAGE = /\b(?:front-?end|back-?end|mobile|sdk)\b/i;
/** Names below it are samples of a style. */
const NAMING = /\b(?:naming|nomenclatura|nommage|benennung)\b|命名|네이밍|명명/i;
/** Rules below it are about all of the code. */
const GENERAL =
  /rule|regla|regra|regel|règle|convention|convenci|style|estilo|standard|guideline|instruction|principle|practice|pattern|quality|constraint|boundar|important|critical|general|never|don'?t|do not|avoid|forbidden|prohibi|gotcha|pitfall|notes?\b|warning|cod(?:e|ing)\b|security|logging|test|type|javascript|python|rust|\bgo\b|java|kotlin|ruby|php|\.md$|[\u3040-\ud7af]/i;
const ABOUT_GIT = /\b(?:git|commit(?!ted)|branch|staging|PRs?\b|pull req|workflow|development|commands|safety)/i;
const RULE_WORDS = / ?\b(?:rules?|conventions?|guidelines?|standards?|style|specific|(?:best )?practices|patterns)\b/gi;
/** Programs that run commands by themselves. A ban among their rules is not about what the agent types. */
const AUTOMATION = /\b(?:(?:hook|shell|ci) scripts?|dockerfiles?|github actions|ci jobs?|in ci)\b/i;
const EXCEPTION_NEARBY =
  /^(?:the )?(?:(?:sole|only|one) )?exceptions?\b|^(?:\w+, )?(?:unless|except)\b|^(?:only use (?:it|them)|use (?:it|them) only|(?:if|when|where) (?:it is |it's )?(?:needed|necessary|required|unavoidable))\b|\b(?:(?:sole|only|one) exception|(?:it|this|that|they|`)(?: is| are|'s) (?:only )?(?:fine|ok|okay|acceptable|allowed|permitted) (?:in|for|when|if|only)|tests? (?:code |files )?(?:may|(?:is|are) exempt)|if (?:you (?:really |absolutely )?must|(?:truly |absolutely )?(?:unavoidable|necessary)))|^(?:例外|예외|ただし|단,|excep[cç]|ausnahme)/i;

const isAboutNames = ({ effect }: EffectPattern): boolean => effect === "add" || effect === "import";

const namesFiles = (text: string): boolean => spansIn(text).some((span) => pathFields(span, ""));

/** More than a label: it may say which uses the ban after it is about. */
const isStatement = (clause: string): boolean =>
  clause.split(" ").length > 4 ||
  /\b(?:is|are|must|should)\b|[\u3040-\ud7af].{8}/.test(hideCode(clause).replace(/`[^`]*`/g, "x"));

/** Whether the sentences before a ban describe some code, to which it may be limited. */
const setsTopic = (earlier: string): boolean =>
  PART.test(earlier) ||
  earlier
    .split(/[.!。] ?/)
    .some((one) => isStatement(one) && !ADVICE.test(one) && !OWN_MOOD.test(one) && !one.startsWith("`")) ||
  namesFiles(showCode(/^(?:the )?`[^`]+`/i.exec(earlier)?.[0] ?? ""));

/** The headings over a ban that name a subject of their own. It may hold for that subject alone. */
function subjectsOver(titles: readonly string[]): readonly string[] {
  const nearest = titles.slice(0, titles[0]?.endsWith(":") ? 2 : 1);
  return nearest.some((title) => GENERAL.test(title)) ? [] : nearest;
}

/** Whether a ban on a command, a commit or a push belongs to one procedure, or to a program that runs by itself. */
function isAboutOneJob(pattern: EffectPattern, { deed, earlier, topics, titles }: Scene): boolean {
  const isRun = pattern.effect === "run";
  const around = [earlier, ...topics, ...titles().slice(0, 2)];
  if (isRun && !/^run/i.test(deed) && around.some((text) => AUTOMATION.test(text))) return true;
  // "Install the widgets with `npx`, and do not use `pnpm dlx`" is about the widgets.
  if (isRun && !isWellKnown(pattern))
    return ONE_PACKAGE.test(titles()[0] ?? "") || topics.some((topic) => isStatement(topic) && topic.includes("`"));
  const isGitStep = isRun || isEveryCommitOrPush(pattern) || (pattern.effect === "push" && !pattern.branches);
  const subjects = subjectsOver(titles());
  // "If the branch is `x`, they use another tool. Do not create branches" holds only then.
  if (isGitStep && /^(?:if|when)\b/i.test(earlier)) return true;
  const isOffTopic = subjects.length > 0 && !ABOUT_GIT.test(subjects.join());
  return isGitStep && !ASKING.test(deed) && (isOffTopic || setsTopic(earlier));
}

/** The files that a title such as "Testing rules" or "Python" is about. */
function filesOf(title: string, folder: string): Where | undefined {
  if (/\b(?:tests?|testing|pruebas|testes)\b|测试|テスト|테스트/i.test(title) && !/&|,|\/| and | y |与|和/.test(title))
    return { paths: TESTS };
  const where = whereOf(
    hideCode(
      title
        .replace(RULE_WORDS, "")
        .replace(/^[\d. ]+|:$/g, "")
        .trim(),
    ),
    folder,
  );
  return where?.paths && where;
}

/** A rule on code, for the files that the text around it is about. Undefined if those cannot be told. */
function forItsFiles(pattern: EffectPattern, scene: Scene): EffectPattern | undefined {
  const { topics, earlier, folder, deed } = scene;
  const titles = scene.titles();
  if (/ (?:in|under|inside|outside|anywhere) /i.test(`${deed} `)) return pattern;
  const isCommon = isWellKnown(pattern);
  const isOfOneLanguage = isCommon && "paths" in pattern;
  if ((!isCommon || scene.isContrast) && (topics.some(isStatement) || setsTopic(earlier))) return undefined;
  if (!isCommon && titles.some((title) => NAMING.test(title))) return undefined;
  let limited: EffectPattern | undefined = pattern;
  for (const title of [...topics, ...titles]) {
    const where = filesOf(title, folder);
    // A chapter on testing also covers linters and coverage, which concern all of the code.
    if (where?.paths === TESTS && isCommon && title !== titles[0] && !topics.includes(title)) continue;
    if (where?.paths === COMPONENTS && !isCommon) return undefined;
    if (where) limited = limited && limitedTo(limited, where);
    else if (PART.test(title) || (!isOfOneLanguage && (SIDE.test(title) || namesFiles(title)))) return undefined;
  }
  const isDistinct = scene.hasOtherWay && !/`[a-z]+\(/.test(showCode(deed));
  return subjectsOver(titles).length > 0 && !isCommon && pattern.effect === "add" && !isDistinct ? undefined : limited;
}

/** The pattern as the text around its ban limits it. Undefined if no pattern can say that limit. */
export function inScope(pattern: EffectPattern, scene: Scene): EffectPattern | undefined {
  const { topics, later, folder, deed } = scene;
  const titles = scene.titles();
  if (titles.some((title) => OCCASION.test(title) || ROLE.test(title)) || topics.some((topic) => ROLE.test(topic)))
    return undefined;
  // Under a heading that names a folder, paths may start there and commands may be for that folder.
  const isForFolder =
    !isAboutNames(pattern) && pattern.effect !== "commit" && titles.some((title) => title.includes("/`"));
  if (isForFolder || isAboutOneJob(pattern, scene)) return undefined;
  const above = [...topics, ...titles.slice(0, 2)];
  if ("message-not" in pattern && above.some((text) => /^(?:PR|pull request)s?\b(?!.*commit)|titles?\b/i.test(text)))
    return undefined;
  const namesItAgain = (text: string): boolean => spansIn(showCode(deed)).some((span) => text.includes(span));
  const exception = later.find((text) => EXCEPTION_NEARBY.test(text) || (CONDITION.test(text) && namesItAgain(text)));
  const excepted = exception === undefined ? {} : exceptedIn(hideCode(exception), folder);
  const spared = excepted && limitedTo(pattern, excepted);
  return spared && isAboutNames(spared) ? forItsFiles(spared, scene) : spared;
}
