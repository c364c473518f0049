import { memoize } from "../../../host/lazy.ts";
import { LISTS_MISTAKES } from "../../../knowledge/policy/prohibitions/labels.ts";
import { introOf, type Sentence, sentencesOf, withoutMarkup } from "../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../instruction-files.ts";

/** An unconditional choice that one sentence makes on a question with one answer, such as the package manager. */
export interface Stance {
  readonly topic: string;
  readonly answer: string;
  /** Other answers that the sentence could equally mean. */
  readonly alsoFits: readonly string[];
  readonly file: InstructionFile;
  readonly sentence: Sentence;
}

type Reading = readonly [topic: string, answer: string, alsoFits?: readonly string[]];

export const PACKAGE_MANAGER = "the package manager";

const MANAGER = "`?(npm|pnpm|yarn|bun)`?";
const USE =
  "(?:always |siempre |we |(?:this|the) (?:project|(?:mono)?repo(?:sitory)?|codebase|workspace) )?(?:uses?|usar?|usá|usamos)(?: only| siempre| solo)?";
const TO_THE_END =
  "(?=$|[.,;]| [(—–]| --? | v?\\d| (?:workspaces(?=$|[.,;]| [(—–-]| (?:for (?:the )?monorepo|to manage|with|and))|exclusively|only|instead|not|never|as (?:the )?package manager|como gestor|for (?:all|everything|package management)))";
const NAMES_MANAGER = new RegExp(
  `^(?:${USE}|(?:package manager|gestor de paquetes)(?: is| es|:)) ${MANAGER}${TO_THE_END}`,
  "i",
);
const WIDTH = "(tabs|tabuladores|[248][- ](?:spaces?|espacios))";
const NAMES_INDENTATION = new RegExp(
  `^(?:(?:indent(?:ation)?|indentación|sangría)(?::| with| using| con| de)(?: use)? ${WIDTH}|(?:${USE} )?${WIDTH}(?: for| para| de)? (?:indent(?:ation|ar|ación)?|sangría))(?=$|\\.$|,? \\(?(?:not|never|no) )`,
  "i",
);
const ALWAYS_OR_NEVER =
  /^(?:(always|siempre|you must(?! n))|never|do not|don't|nunca|you must n(?:ot|ever)) (.{5,200}?)(?:[.!]?$| [—–-] |; )/i;
/** Under such a heading, a rule applies only to one part of the project or one occasion. */
const NARROWS =
  /\b(?:if|when|for|in|during|example|si|cuando|para|en|ejemplo|front-?end|back-?end|mobile|docs|python|ya?ml|go|rust|php|java|typescript|javascript)\b|[/`]/i;

function readingOf(text: string): Reading | undefined {
  const manager = NAMES_MANAGER.exec(text)?.[1];
  // Yarn and Bun read npm's `workspaces` field, and their users call it by that name. pnpm does not.
  const alsoFits = /\bnpm`? workspaces/i.test(text) && manager?.toLowerCase() === "npm" ? ["yarn", "bun"] : [];
  if (manager) return [PACKAGE_MANAGER, manager.toLowerCase(), alsoFits];
  const [, first, width = first] = NAMES_INDENTATION.exec(text) ?? [];
  if (width) return ["indentation", /^\d/.exec(width)?.[0] ?? "tabs"];
  const [, always, act] = ALWAYS_OR_NEVER.exec(text) ?? [];
  if (!act?.includes(" ") || act.endsWith(":")) return undefined;
  return [`whether to ${act.toLowerCase().replace(/`|\b(?:the|an?) /g, "")}`, always ? "always" : "never"];
}

function isNarrowed({ block }: Sentence): boolean {
  const labels = [introOf(block), block.heading, block.heading?.heading];
  const texts = labels.flatMap((label) => (label && label.depth !== 1 ? withoutMarkup(label.text) : []));
  return block.kind === "row" || texts.some((text) => NARROWS.test(text) || LISTS_MISTAKES.test(text));
}

export const agree = (a: Stance, b: Stance): boolean =>
  a.answer === b.answer || a.alsoFits.includes(b.answer) || b.alsoFits.includes(a.answer);

export const stancesOf = memoize((file: InstructionFile): readonly Stance[] =>
  sentencesOf(file.markdown).flatMap((sentence) => {
    // A later sentence in a paragraph may depend on conditions in the earlier ones.
    const opensLine = /(?:^|\n)[\s>]*$/.test(
      sentence.block.text.slice(0, sentence.start - sentence.block.start).slice(-40),
    );
    const reading = opensLine && sentence.block.kind !== "heading" ? readingOf(sentence.text) : undefined;
    return reading && !isNarrowed(sentence)
      ? { topic: reading[0], answer: reading[1], alsoFits: reading[2] ?? [], file, sentence }
      : [];
  }),
);
