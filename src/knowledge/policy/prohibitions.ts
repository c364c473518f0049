import type { Place } from "../../syntax/formats/place.ts";
import type { Block } from "../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import { introOf, type Sentence, sentencesOf } from "../../syntax/markdown/sentences.ts";
import { hideCode } from "./prohibitions/clauses.ts";
import { leadOf, neverOf } from "./prohibitions/labels.ts";
import * as languages from "./prohibitions/languages.ts";
import { isEveryCommitOrPush } from "./prohibitions/phrase.ts";
import { NOTHING, type Reading, readingOf } from "./prohibitions/reading.ts";
import { endOfItem, isAboutOneTask, surroundingsOf } from "./prohibitions/surroundings.ts";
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

/**
 * The prohibitions and obligations of a text. `folder` is where its paths start, from the policy's folder: the
 * folder of a nested CLAUDE.md.
 */
export function directivesIn(markdown: Markdown, file: string, folder = ""): Directive[] {
  const isOneTask = isAboutOneTask(file);
  return sentencesOf(markdown).flatMap((found, index): Directive | [] => {
    const { block, line, text } = found;
    const lead = leadFor(found);
    if ((!lead && !words.MAY_BE_RULE.test(text)) || /[?？]$/.test(text)) return [];
    if (/^(?:always|must)(?: do)?:?$/i.test(text)) return [];
    const whole = (lead ? [lead.text, text, endOfItem(markdown, block) ?? []].flat().join(" ") : text).normalize();
    if (neverOf(whole)) return [];
    const read = isOneTask ? NOTHING : readingOf(whole, () => surroundingsOf(markdown, index, file, folder));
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
