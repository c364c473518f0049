import { memoize } from "../../../host/lazy.ts";
import { globsIn } from "../../../syntax/formats/glob.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { introOf, type Sentence, sentencesOf, withoutMarkup } from "../../../syntax/markdown/sentences.ts";
import { expandBraces } from "../../../syntax/shell/braces.ts";
import { AGENT_NAMES } from "../known-agents.ts";
import { allows } from "./exceptions.ts";
import { leadOf } from "./labels.ts";
import { kindOfFiles } from "./place.ts";
import { unknownWords } from "./titles.ts";
import * as words from "./wording.ts";

/** What stands around a sentence. No code is hidden here. */
export interface Surroundings {
  /** Where paths start. */
  readonly folder: string;
  /** What the whole file is about: its folder and, unless it has a subject of its own, its first heading. */
  home(): string;
  /** The sentences before it in its paragraph. */
  readonly earlier: readonly string[];
  /** The sentences after it in its paragraph, the items below it, and a remark on its whole list. */
  readonly later: readonly string[];
  /** The sentence beside it that says what to do in its place. */
  readonly advice?: string;
  /** Its paragraph, with the block that spells it out. */
  paragraph(): string;
  /** The label of its paragraph, the lines that introduce its list, its headings and the name of its file. */
  titles(): readonly string[];
  /** The next sentences under its heading, past its paragraph, that forbid nothing. */
  section(): readonly string[];
  /** The other sentences of its file that allow something. */
  allowances(): readonly string[];
}

const textOf = memoize((block: Block): string => withoutMarkup(block.text));

/** The files for which a rules file is loaded. Claude Code, Cursor and Copilot each have their own key for them. */
export function globsOf({ frontmatter }: Markdown): string[] {
  const { paths, globs, applyTo, alwaysApply } = frontmatter.fields;
  const written = String(alwaysApply) === "true" ? [] : globsIn([paths, globs, applyTo].flat());
  const each = written.flatMap((glob) => expandBraces(glob, "*") ?? glob);
  return each.some((glob) => /^\*\*(\/\*)?$|^\*$/.test(glob)) ? [] : each;
}

/** A file that is named after its reader says nothing of its subject. */
const MAIN_FILE = new RegExp(
  String.raw`(?:^|/)(?:agents?|${AGENT_NAMES.join("|")})(?:-instructions)?(?:\.\w+)?\.md$|rules$`,
  "i",
);
const NAME = /^(?:.*\/\.\w+\/(?:rules|instructions)\/(.+?)|.*?([^/]+?))(?:\/SKILL|\.instructions)?\.mdc?$/;

/** `rules/backend/api.md` is about the backend's API, unless its frontmatter says which files it is about. */
function nameOf(markdown: Markdown, file: string): string[] {
  const name = MAIN_FILE.test(file) ? undefined : NAME.exec(file)?.slice(1).join("");
  const globs = name ? globsOf(markdown) : [];
  const isPlaced = globs.length > 0 && !globs.some((glob) => /^(?:\*\*\/)?\*\.\w+$/.test(glob));
  return name && !isPlaced ? name.split("/").map((part) => `${part} rules`) : [];
}

/** A skill is about one task, and so are its bans, unless it is named as a style guide is: `typescript-conventions`. */
export function isAboutOneTask(file: string): boolean {
  const skill = /\/skills\/([^/]+)\/SKILL\.md$/.exec(file)?.[1];
  return skill !== undefined && !unknownWords(skill, "add ", "").every(kindOfFiles);
}

/** The paragraph just above a list is its title also without a colon, if it is no sentence or says where the list holds. */
function lineAbove({ item }: Block): Block | undefined {
  const above = item?.list.intro;
  const isTitle = /^[^\n.。]{1,60}$|^\W*(?:if|when|for|in)\b|\bappl(?:y|ies) (?:only|to|when)\b/i;
  return above?.kind === "paragraph" && isTitle.test(above.text) ? above : undefined;
}

function blocksOver(block: Block): Block[] {
  const above = introOf(block) ?? lineAbove(block) ?? block.heading;
  return above ? [above, ...blocksOver(above)] : [];
}

/** Bold words that open a paragraph, words before a colon or a dash, or the first cell of a row. */
const LABEL = /^(?:\*\*([^*.\n]{1,60})\*\*|\|([^|]{1,60})\||((?:`[^`\n]+`|[^.:：`\n]){1,60})(?:[:：]| [—–-]) )/;

const ALL_BUT_LAST_SENTENCE = /^.*\w[.!] /;

/** The first heading names the project, or says again what the file's name does. */
const topOf = memoize(({ blocks }: Markdown): Block | undefined => {
  const first = blocks.find(({ kind }) => kind === "heading");
  return first?.depth === 1 ? first : undefined;
});

function titlesOf(markdown: Markdown, { block, start }: Sentence, file: string): string[] {
  const label = start > block.start ? LABEL.exec(block.text)?.slice(1).join("") : undefined;
  const isSaidAgain = (title: Block): boolean =>
    title === topOf(markdown) || (title === introOf(block) && !!leadOf(title));
  const over = blocksOver(block)
    .filter((title) => !isSaidAgain(title))
    .map((title) => (title.kind === "paragraph" ? textOf(title).replace(ALL_BUT_LAST_SENTENCE, "") : textOf(title)));
  return [...(label ? [withoutMarkup(label)] : []), ...over, ...nameOf(markdown, file)];
}

const allowancesIn = memoize((markdown: Markdown) => sentencesOf(markdown).filter(({ text }) => allows(text)));

/** The first sentence of the paragraph below each list. */
const sentenceBelow = memoize((markdown: Markdown) => {
  const sentences = sentencesOf(markdown);
  const below = new Map<object, string>();
  for (const [at, { block, text }] of sentences.entries()) {
    const list = sentences[at - 1]?.block.item?.list;
    if (list && block.kind === "paragraph") below.set(list, text);
  }
  return below;
});

/** With no blank line before it, Markdown takes such a line for a part of the last item. */
const UNINDENTED_END = /\n((?:unless|without|except|until) .*)$/;

/** The words that end the sentence of each item, as in "Never use: (a list) unless asked." */
export function endOfItem(markdown: Markdown, { item }: Block): string | undefined {
  const last = item?.list.items.at(-1);
  if (!item || !last) return undefined;
  const below = sentenceBelow(markdown).get(item.list);
  if (below && /^[a-z]+ /.test(below)) return below;
  return last === item ? undefined : UNINDENTED_END.exec(last.blocks.at(-1)?.text ?? "")?.[1];
}

const OPENS_EXCEPTION = /^(?:exce|unless)/i;
const REFERS_TO_LIST = /\b(?:(?:of|do|need) (?:these|those)|these (?:rules|are|may|can)|the above)\b/i;

const SECTION_SENTENCES = 12;

export function surroundingsOf(markdown: Markdown, index: number, file: string, folder: string): Surroundings {
  const sentences = sentencesOf(markdown);
  const sentence = sentences[index] as Sentence;
  const { block } = sentence;
  const isBeside = (other: Sentence | undefined): other is Sentence => other?.block === block;
  const earlier = sentences.slice(Math.max(0, index - 3), index).filter(isBeside);
  const goesOn = (other: Sentence, at: number): boolean =>
    [other.block, introOf(other.block), other.block.heading].includes(block) ||
    (at === 0 && OPENS_EXCEPTION.test(other.text));
  const below = (block.item && sentenceBelow(markdown).get(block.item.list)) ?? "";
  const isInSection = ({ block: other, text }: Sentence): boolean =>
    other !== block && other.heading === block.heading && other.kind !== "heading" && !words.FORBIDS.test(text);
  const advice = [sentences[index + 1], earlier.at(-1)].find(
    (other) => isBeside(other) && words.ADVICE.test(other.text),
  );
  return {
    folder,
    home: () => `${folder} ${nameOf(markdown, file).length > 0 ? "" : (topOf(markdown)?.text ?? "")}`,
    earlier: earlier.map(({ text }) => text),
    later: [
      ...sentences.slice(index + 1, index + 5).flatMap((other, at) => (goesOn(other, at) ? other.text : [])),
      ...(OPENS_EXCEPTION.test(below) || REFERS_TO_LIST.test(below) ? [below] : []),
    ],
    advice: advice?.text,
    paragraph() {
      const next = markdown.blocks[markdown.blocks.indexOf(block) + 1];
      return next && (block.kind === "heading" || next.kind === "code" || /:\W*$/.test(block.text))
        ? `${block.text}\n${next.text}`
        : block.text;
    },
    titles: () => titlesOf(markdown, sentence, file),
    section: () =>
      sentences.slice(index + 1, index + SECTION_SENTENCES).flatMap((other) => (isInSection(other) ? other.text : [])),
    allowances: () => allowancesIn(markdown).flatMap((other) => (other === sentence ? [] : other.text)),
  };
}
