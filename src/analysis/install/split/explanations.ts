import { directivesIn } from "../../../knowledge/policy/prohibitions.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { sentencesIn, withoutMarkup } from "../../../syntax/markdown/sentences.ts";

/** A long account of why a rule exists. */
export interface Explanation {
  /** The rule that it follows, or the heading above it. */
  readonly title: string;
  /** Its first line, which may start with the rule. */
  readonly from: number;
  readonly through: number;
  /** The offsets of what a link replaces. */
  readonly start: number;
  readonly end: number;
}

const MIN_TOKENS = 50;
const MAX_TITLE = 80;
const GIVES_REASONS =
  /\b(?:because|why|reason|since|otherwise|caused?|incident|outage|broke|we (?:had|once|used to|learned|tried|chose|decided)|porque|ya que|motivo|raz[oó]n|incidente)\b/i;
const REASONS_HEADING = /^\W*(?:why|rationale|background|history|por qu[eé]|motivos?|antecedentes)/i;

/** `isFree` says whether a line may leave the file. */
export function explanationsIn(markdown: Markdown, file: string, isFree: (line: number) => boolean): Explanation[] {
  const { blocks, text, lineAt } = markdown;
  const lastRuleIn = new Map(directivesIn(markdown, file).map(({ block, sentence }) => [block, sentence]));
  const isProse = (block: Block | undefined): block is Block =>
    (block?.kind === "paragraph" || block?.kind === "item") &&
    !block.quoted &&
    !block.text.endsWith(":") &&
    isFree(block.line) &&
    isFree(lineAt(block.end));

  return blocks.flatMap((block, index): Explanation | [] => {
    const rule = lastRuleIn.get(block);
    const opensReasons = blocks[index - 1] === block.heading && REASONS_HEADING.test(block.heading?.text ?? "");
    if (!isProse(block) || !(rule || opensReasons)) return [];
    let last = block;
    for (let at = index + 1; ; at++) {
      const next = blocks[at];
      if (!isProse(next) || next.item !== block.item || lastRuleIn.has(next)) break;
      last = next;
    }
    const sentence = sentencesIn(markdown, block).findLast((one) => rule?.endsWith(one.text));
    const start = rule ? (sentence?.end ?? block.end) : block.start;
    const account = text.slice(start, last.end);
    if (tokensIn(account) < MIN_TOKENS || !(opensReasons || GIVES_REASONS.test(account))) return [];
    const title = (rule ?? withoutMarkup(block.heading?.text ?? "")).replace(/[.!]$/, "").slice(0, MAX_TITLE);
    return { title, from: block.line, through: lineAt(last.end), start, end: last.end };
  });
}
