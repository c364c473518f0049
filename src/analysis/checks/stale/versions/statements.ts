import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { isProse, sentencesIn } from "../../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";

/** A version that a page seems to give as the one in use. */
export interface Statement {
  readonly file: InstructionFile;
  readonly block: Block;
  readonly start: number;
  readonly version: string;
  /** The sentence, the table's row or the line of code. */
  readonly text: string;
  /** `text` before the version's first digit. */
  readonly lead: string;
  /** As in "Go 1.21+" and "the MSRV is 1.70". */
  readonly isFloor: boolean;
  /** As in a list of the stack. "Svelte 4 stores" may speak of what that release had. */
  readonly standsAlone: boolean;
}

/** It follows a space or a sign, or is joined to a name, as in C++17. In a code span, `php8.1` is a program or a tag. */
const VERSION =
  /(?<=[ (@|:`*"=≥][v^~]?|\b(?:net|jdk|JDK|[Cc]\+\+)|(?<!`)\b(?:go|python|php))(\d{1,3}(?:\.\d+){0,2})(?:\.x)?(\+| (?:or|and) (?:later|newer|higher|above|up)| o superior)?(?:-(?:alpine|slim|bookworm|alpha|beta|rc|preview)(?:\.?\w)*)?(?![\w%/-]|[.–]\d)/g;
/** The text before a version shows that it is another than the one in use. */
const OTHER_VERSIONS =
  /^For |\b(?:since|until|before|after|from|in|on|as of|upgrad\w+|migrat\w+|support\w*|compatib\w+|introduc\w+|test(?:ed|s)?|verified|against|matrix|ci|docker(?!file)\w*|lambda|min\w*|least|desde|hasta|en|soport\w+)\b/i;
const STATES_THE_STACK =
  /\b(?:built|based|depends|run(?:s|ning)|written|service|app(?:lication)?|backend|API|(?:we|project|repo) (?:are|is)(?: currently| now)?) (?:on|in)\b|^tests use\b|\bin `[^`]+` (?:is |\()/i;
const ENDS_THE_NAME =
  /^"?`?\**(?:\s*$|[,.;:)]| ?[+(/|·&→—–-]| (?:with|and|for|app|application|project|monorepo|monolith|LTS|con|y)\b)/i;
/** "pnpm 10 drops the filter" tells how a release behaves, and "9 or 10" and "1.2 → 1.3" name two. */
const IS_ABOUT_A_RELEASE =
  /^`?\** (?:or |to |[→<]|->|introduced|added|dropped|removed|has |had |(?:[a-z]+ )?[a-z]+[^s\W]s\b)/;
/** Spec Kit records what each feature was built with, in a line that starts or ends with the feature's branch. */
const FEATURE_RECORD = /^\d{3}-[a-z][\w-]*: |\(\d{3}-[a-z][\w-]*\)\s*$/;
/** These number a standard or a platform's generation, which any recent release of its package serves. */
const GENERATION = /\b(?:firebase[ -]functions|uuid|oauth|openapi|swagger|semver|json-?rpc|jwt|mqtt)\W+v?$/i;

const FLOOR = /\b(?:MSRV|min(?:imum)?|at least|oldest|lowest|mínim[oa])\b/gi;
/** A statement of the stack is short. Further into a sentence, a version is part of some account. */
const LONGEST_LEAD = 200;

/** As in "`os.Root` (Go 1.24)" and "Use weak pointers (Go 1.24)": the release that brought something. */
const isAside = (lead: string, rest: string): boolean =>
  lead.length > LONGEST_LEAD ||
  (rest.startsWith(")") && /(?:`[^`(]{0,20}|(?:\S+ ){3}|\b(?:Use|Prefer) [^(]*)\((?:[\w.#]+ v?|C\+\+)$/.test(lead));

function* statementsAt(file: InstructionFile, block: Block, start: number, end: number): Generator<Statement> {
  // A table has the name in one cell and the version in the next.
  const from = block.kind === "row" ? block.start : start;
  const text = file.markdown.text.slice(from, Math.min(end, from + 1000));
  for (const { 0: said, 1: version = "", 2: orLater, index } of text.matchAll(VERSION)) {
    const [lead, rest] = [text.slice(0, index), text.slice(index + said.length)];
    const standsAlone = ENDS_THE_NAME.test(rest);
    if (from + index < start || (!standsAlone && IS_ABOUT_A_RELEASE.test(rest))) continue;
    const isFloor = !!orLater || /(?:>=|≥)[ `*]*v?$/.test(lead) || (lead + rest.slice(0, 10)).search(FLOOR) >= 0;
    // What is supported may be a range of releases, unless the text gives its floor.
    const stating = isFloor ? lead.replace(FLOOR, "").replace(/\bsupport(?:s|ed)?\b/i, "") : lead;
    const wording = stating.replace(STATES_THE_STACK, "").replace(/^[^:]{0,30}:/, "");
    if (OTHER_VERSIONS.test(wording) || GENERATION.test(lead) || isAside(lead, rest)) continue;
    if (FEATURE_RECORD.test(block.text)) return;
    yield { file, block, start: from + index, version, text, lead, isFloor, standsAlone };
  }
}

/** A line of a manifest that a code block quotes. */
const QUOTED_DEPENDENCY = /^[ \t]*"?[\w@/.-]+"? ?(?::|==?) ?"?[\^~]?\d+\.\d.*/gm;

export function* statementsIn(file: InstructionFile): Generator<Statement> {
  for (const block of file.markdown.blocks.filter(({ text }) => text.search(VERSION) >= 0)) {
    if (isProse(block)) {
      for (const { start, end } of sentencesIn(file.markdown, block)) yield* statementsAt(file, block, start, end);
    } else if (block.kind === "code") {
      for (const { 0: line, index } of block.text.matchAll(QUOTED_DEPENDENCY))
        yield* statementsAt(file, block, block.start + index, block.start + index + line.length);
    }
  }
}
