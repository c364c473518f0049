import { memoize } from "../../host/lazy.ts";
import { basename } from "../../host/paths.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { Block } from "../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import { introOf, plainText, type Sentence, sentencesOf } from "../../syntax/markdown/sentences.ts";
import { AGENT_RULE_FILES } from "./known-agents.ts";
import { hideCode } from "./prohibitions/clauses.ts";
import * as languages from "./prohibitions/languages.ts";
import { isEveryCommitOrPush } from "./prohibitions/phrase.ts";
import { NOTHING, type Reading, readingOf } from "./prohibitions/reading.ts";
import type { Surroundings } from "./prohibitions/scope.ts";
import * as words from "./prohibitions/wording.ts";

/** A sentence of an instruction file that the agent is meant to obey. */
export interface Directive extends Reading {
  readonly at: Place;
  /** On one line, without emphasis. An item under "Never:" has that word put before it. */
  readonly sentence: string;
  /** A convention rules something out without a "never": "Use `uv`, not `pip`", "Ask before adding a package". */
  readonly kind: "prohibition" | "obligation" | "convention";
  /** It says never, always or must, or shouts; a plain "do not" is not emphatic. */
  readonly emphatic: boolean;
  readonly block: Block;
}

export const mapsToEffect = ({ deny, ask }: Reading): boolean => deny.length + ask.length > 0;

const textOf = memoize((block: Block): string => plainText(block.text));

/** The words that a label such as "Never:" or "Never commit:" puts before each item of its list. */
const leadOf = memoize((intro: Block): { readonly text: string; readonly hasVerb?: true } | undefined => {
  const above = intro.text.length < 100 ? textOf(intro) : "";
  if (words.FILES_LABEL.test(above)) return { text: "Never edit", hasVerb: true };
  if (!words.MAY_BE_RULE.test(above)) return undefined;
  const label = words.FORBIDDING_LABEL.exec(above)?.groups;
  if (label) return { text: `${label.spanish ? "Nunca" : "Never"}${label.unasked ?? ""}:` };
  if (words.ASKING_LABEL.test(above)) return { text: "Ask first:" };
  if (languages.FORBIDDING_LABEL.test(above))
    return { text: `${above.replace(/ ?[:：]$/, "").replace(/事[项項]|行为|操作| ?사항/, "")}:` };
  const lead = words.VERB_LABEL.exec(above)?.groups?.lead;
  return lead ? { text: lead, hasVerb: true } : undefined;
});

function leadFor({ text, block, start }: Sentence): ReturnType<typeof leadOf> {
  const intro = start === block.start ? introOf(block) : undefined;
  const lead = intro && leadOf(intro);
  return lead && !words.OWN_MOOD.test(text) && !languages.forbidsInOtherLanguage(hideCode(text)) ? lead : undefined;
}

/** Whether the block is a heading or a row, or introduces a list, a table or code. What it is about then follows it. */
function isLabel(block: Block, next: Block | undefined): boolean {
  if (block.kind === "heading" || block.kind === "row" || (next && introOf(next) === block)) return true;
  const leadsOn = next !== undefined && next.kind !== "paragraph" && next.kind !== "heading";
  return leadsOn && block.kind === "paragraph" && !/[.!][*_]*$/.test(block.text);
}

/** "Never commit" over a list of secrets does not forbid every commit. */
const asLabel = (reading: Reading): Reading => (reading.deny.some(isEveryCommitOrPush) ? NOTHING : reading);

/** The lines that introduce a block's list, then its headings. */
function titlesOver(block: Block): Block[] {
  const above = introOf(block) ?? block.heading;
  return above ? [above, ...titlesOver(above)] : [];
}

/** The title of a rules file tells its subject, unless its frontmatter does. That of an AGENTS.md names the project. */
const titleTellsSubject = (markdown: Markdown, file: string): boolean =>
  !/AGENTS[\w.]*\.md$|rules$/.test(file) &&
  !AGENT_RULE_FILES.test(`/${basename(file)}`) &&
  !["paths", "globs", "applyTo"].some((key) => markdown.frontmatter.fields[key]);

function surroundingsOf(markdown: Markdown, index: number, file: string, folder: string): Surroundings {
  const sentences = sentencesOf(markdown);
  const { block } = sentences[index] as Sentence;
  const isBeside = (other: Sentence | undefined): other is Sentence => other?.block === block;
  const earlier = sentences.slice(Math.max(0, index - 3), index).filter(isBeside);
  const later = sentences
    .slice(index + 1, index + 5)
    .filter(
      (other, at) => other.block === block || introOf(other.block) === block || (at === 0 && /^exce/i.test(other.text)),
    );
  return {
    folder,
    paragraph: block.text,
    earlier: hideCode(earlier.map(({ text }) => text).join(" ")),
    later: later.map(({ text }) => text),
    advice: [sentences[index + 1], earlier.at(-1)].find((other) => isBeside(other) && words.ADVICE.test(other.text))
      ?.text,
    titles: () =>
      titlesOver(block).flatMap((title) =>
        title.depth !== 1 || titleTellsSubject(markdown, file) ? textOf(title) : [],
      ),
  };
}

/**
 * The prohibitions and obligations of a text. `folder` is where its paths start, from the policy's folder: the
 * folder of a nested CLAUDE.md.
 */
export function directivesIn(markdown: Markdown, file: string, folder = ""): Directive[] {
  return sentencesOf(markdown).flatMap((found, index): Directive | [] => {
    const { block, line, text } = found;
    const lead = leadFor(found);
    if ((!lead && !words.MAY_BE_RULE.test(text)) || /[?？]$/.test(text)) return [];
    const whole = (lead ? `${lead.text} ${text}` : text).normalize();
    if (whole.length < 100 && (words.FORBIDDING_LABEL.test(whole) || languages.FORBIDDING_LABEL.test(whole))) return [];
    const read = readingOf(whole, () => surroundingsOf(markdown, index, file, folder));
    const next = mapsToEffect(read) ? markdown.blocks[markdown.blocks.indexOf(block) + 1] : undefined;
    const reading = isLabel(block, next) ? asLabel(read) : read;
    // Under "Never commit:", an item is listed as a rule of its own only if it has an effect.
    const sentence = lead?.hasVerb && !mapsToEffect(reading) ? text : whole;
    const prose = hideCode(sentence);
    const forbids = words.FORBIDS.test(prose) || languages.forbidsInOtherLanguage(prose);
    if (!forbids && !mapsToEffect(reading) && !words.OBLIGATION.test(prose)) return [];
    const kind = forbids ? "prohibition" : mapsToEffect(reading) ? "convention" : "obligation";
    const emphatic = words.EMPHASIS.test(prose) || words.SHOUTING.test(prose);
    return { at: { file, line }, sentence, kind, emphatic, block, ...reading };
  });
}
