import { compileExpression } from "../../../syntax/formats/expression.ts";
import type { EffectPattern } from "../policy.ts";
import { spansIn } from "./clauses.ts";
import { isWellKnown } from "./code.ts";
import { pathFields } from "./path.ts";
import { limitedTo } from "./place.ts";
import { FORBIDS } from "./wording.ts";
import { mentions } from "./words.ts";

/** A ban with the text around it. No code is hidden here. */
interface Advised {
  readonly deed: string;
  /** The clauses and the sentence that say what to do instead. */
  readonly advice: string;
  readonly paragraph: string;
  readonly later: readonly string[];
  section(): readonly string[];
  readonly folder: string;
}

const otherSpans = ({ deed, paragraph }: Advised): string[] =>
  spansIn(paragraph).flatMap((span) => (deed.includes(span) ? [] : span.slice(1, -1)));

const LEASE = "--force-with-lease";
/** The lease is named as one more thing that is forbidden. */
const LEASE_TOO =
  /(?:even|includ(?:es|ing)|nor|\bor|\bni|siquiera|tampoco|incluido|\(|\/) ?(?:with |con )?`?(?:git push )?--force-with-lease/i;

const offersLease = ({ deed, paragraph, section }: Advised): boolean =>
  !deed.includes(LEASE) && [paragraph, ...section()].some((text) => text.includes(LEASE) && !LEASE_TOO.test(text));

/** "Don't run `npm test`; run a single file" still starts the same command. */
const offersFewerTests = ({ deed, advice }: Advised): boolean =>
  /test|jest|rspec/.test(deed) && mentions(advice, "single specific individual target");

const RUNNER = /^(?:(?:uv|poetry|pipenv|pdm|pixi|hatch) run|bundle exec|docker[ -]compose (?:exec|run))\b/;
const NEEDS_NO_RUNNER = /^(?:pip3?|npm|yarn|pnpm|conda|poetry|git|gh)\b/;

/** "Never run `pytest`; use `uv run pytest`" forbids one way to start it, and a rule on `pytest` would forbid both. */
const isStartedBy = (span: string, command: string): boolean =>
  (` ${span} `.includes(` ${command} `) && !span.startsWith("uv pip")) ||
  (RUNNER.test(span) && !NEEDS_NO_RUNNER.test(command));

/** Only JavaScript's `==` is known, and there the other way is `===`. */
const isOtherLanguage = (text: Advised): boolean =>
  text.deed.includes("`==`") && otherSpans(text).length > 0 && !text.paragraph.includes("===");

const SUPPRESSION = /-disable|-ignore|noqa|nolint|#\[allow/;
/** "No `any`; use `eslint-disable` for gaps in the types" lets it through with a comment. */
const offersSuppression = ({ deed, advice }: Advised): boolean => SUPPRESSION.test(advice) && !SUPPRESSION.test(deed);

/** A team's own variant of Conventional Commits, with something before the type. */
const OTHER_FORM =
  /gitmoji|emoji prefix|(?:`|\n)(?:\[[^\]]+\]|<emoji>|<ticket>|[A-Z]+-\d+|\p{Emoji_Presentation}):? (?:<|\w+[:(])/u;

/** Where pull requests are squashed, only their titles need the form. */
const isForTitlesOnly = ({ paragraph }: Advised): boolean =>
  /\b(?:PR|pull request) titles?\b/i.test(paragraph) && !/(?<!conventional[ -])commit/i.test(paragraph);

/** The paragraph shows that the trailer is an agent's, so people may still be credited. */
const AGENTS_TRAILER = /assisted-by|co-authored-by: *(?:claude|codex|copilot|cursor|gemini)/i;

function commitsMeant(pattern: EffectPattern & { effect: "commit" }, text: Advised): EffectPattern | undefined {
  const { message, "message-not": form, branches, paths, secrets } = pattern;
  if (form) return OTHER_FORM.test(text.paragraph) || isForTitlesOnly(text) ? undefined : pattern;
  // To sign a commit off is to add a trailer, which needs no person.
  if (!message) return !branches && !paths && !secrets && /sign(?:ed)?-off/i.test(text.paragraph) ? undefined : pattern;
  if (message.endsWith("co-authored-by:")) return AGENTS_TRAILER.test(text.paragraph) ? undefined : pattern;
  // A team that bans some prefixes may have a component called `docs:`.
  const listed = text.paragraph.match(/(?<=`)[a-z]+(?=:`)/g);
  return listed ? { ...pattern, message: message.replace(/(?<=^\^\()feat[a-z|]+/, listed.join("|")) } : pattern;
}

/** "Its last section is maintained by hand", unlike "Manual edits are overwritten", takes a part of the ban back. */
const tellsOfHandwork = (text: string): boolean =>
  /(?<!\b(?:the|a|user) )manual|by hand|hand-?(?:written|maintained|edit)/i.test(text) &&
  !FORBIDS.test(text) &&
  !mentions(text, "overwrit lost clobber revert wipe discard reject fail conflict drift break");

const ONLY_THE_BAN = 25;
/** "Don't skip tests" is more often about writing or running them, so words beside it must speak of the other sense. */
const mayMeanToRunTests = ({ deed, paragraph }: Advised): boolean =>
  /^skip(?:ping)? tests(?:$|,| or )/i.test(deed) &&
  paragraph.length > ONLY_THE_BAN &&
  (mentions(paragraph, "run") || !mentions(paragraph, "fix fail .skip disabl delet weaken"));

/** "Never call `fetch`; use `src/api.ts`": that file has to call it. */
function sparingWrapper(pattern: EffectPattern, { deed, advice, folder }: Advised): EffectPattern {
  // `async/await` and `next/image` are no files.
  const files = spansIn(advice).filter((span) => /\.\w+`$|\/`$|^`(?:src|lib|apps?|packages|internal)\//.test(span));
  const isWordOfLanguage = isWellKnown(pattern) && "paths" in pattern && !deed.includes("console");
  // We do not know where an alias such as `@/logger` starts, nor its file's ending.
  const aliased = (advice.match(/(?<=`[@~]\/)[\w/-]+(?=`)/g) ?? []).flatMap((path) => [`**/${path}.*`, `**/${path}/`]);
  const except = isWordOfLanguage
    ? []
    : [...files.flatMap((span) => pathFields(span, folder)?.paths ?? []), ...aliased];
  return (except.length > 0 && limitedTo(pattern, { except })) || pattern;
}

/** The pattern without what the text recommends. Undefined if the two cannot be told apart. */
export function sparingAdvice(pattern: EffectPattern, text: Advised): EffectPattern | undefined {
  switch (pattern.effect) {
    case "push":
      return pattern.force && offersLease(text) ? { ...pattern, lease: false } : pattern;
    case "run": {
      const isAdvised = otherSpans(text).some((span) => pattern.commands?.some((one) => isStartedBy(span, one)));
      return (isAdvised || offersFewerTests(text)) && !pattern.with ? undefined : pattern;
    }
    case "add": {
      // "Use undici's `fetch`" names a call without its brackets.
      const advised = [
        ...spansIn(text.advice).map((span) => `// ${span.slice(1)}`),
        ...text.advice.split(/[\s`]+/).map((word) => `${word}(`),
      ];
      const isAdvised = pattern.regex?.some((one) => advised.some((code) => compileExpression(one).test(code)));
      return isAdvised || isOtherLanguage(text) || offersSuppression(text) ? undefined : sparingWrapper(pattern, text);
    }
    case "commit":
      return commitsMeant(pattern, text);
    case "reveal-secret":
      // Beside "log", it is the program that must not print them.
      return /\blog(?:s|ged|ging|ger)?\b/i.test(text.paragraph) ? undefined : pattern;
    case "weaken-tests":
      return mayMeanToRunTests(text) ? undefined : pattern;
    case "write":
      // "Regenerate it with `tool > a.yaml`" writes the file as an agent's own edit would.
      return text.later.some(tellsOfHandwork) ||
        otherSpans(text).some((span) => pattern.paths?.some((path) => span.includes(`> ${path}`)))
        ? undefined
        : pattern;
    case "import":
      // The module that is recommended has to import it, and we cannot tell which file that is.
      if (/`(?:\.{1,2}|[@~]|#\w*)\//.test(text.advice)) return undefined;
      // A ban on `zod` would also forbid the `zod/v4` that is recommended.
      return pattern.modules.some((name) => text.paragraph.includes(`\`${name}/`) && !text.deed.includes(`${name}/`))
        ? undefined
        : sparingWrapper(pattern, text);
    default:
      return pattern;
  }
}
