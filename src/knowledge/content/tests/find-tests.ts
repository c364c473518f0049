import { lazy, memoize } from "../../../host/lazy.ts";
import { pastBracket } from "../../../syntax/source/brackets.ts";
import { lex } from "../../../syntax/source/lex.ts";
import type { Source } from "../source.ts";
import { ALWAYS_TRUE, type BlockForm, type Framework } from "./frameworks.ts";

export interface Test {
  readonly name: string;
  readonly source: Source;
  readonly offset: number;
  /** What follows the name, without comments. */
  readonly body: string;
  /** The same, without strings too. */
  readonly code: string;
  /** The places of the marks that skip it: its own, its suites' and its file's. */
  readonly skips: readonly number[];
  readonly focus?: number;
  readonly asserts: boolean;
  /** For a test that runs once for each row of a table: its head, with the rows that stand there. */
  readonly table?: string;
  /** Those of its name and its body, to tell a renamed test from a new one. */
  words(): ReadonlySet<string>;
}

interface Block {
  readonly name: string;
  readonly isSuite: boolean;
  /** Where its annotations start. */
  readonly top: number;
  readonly start: number;
  /** The table of a test that runs once for each row. */
  readonly rows: string;
  /** Where the name ends. */
  readonly inside: number;
  readonly end: number;
  /** The annotations, the opening, and the options of a call. */
  readonly head: string;
}

const MAX_HEAD = 4000;
const MAX_BLOCKS = 5000;
/** Blocks lie deeper than this only where brackets are left open, and each would then hold the rest of the file. */
const MAX_DEPTH = 40;

function from(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Where the annotations above the line of `offset` start. One may go on over lines, inside its brackets. */
function annotationsAbove(whole: string, offset: number): number {
  const skipped = Math.max(0, offset - MAX_HEAD);
  const code = whole.slice(skipped, offset + 1);
  let start = code.lastIndexOf("\n") + 1;
  let depth = 0;
  for (let end = start - 1; end > 0; ) {
    const lineStart = code.lastIndexOf("\n", end - 1) + 1;
    const line = code.slice(lineStart, end).trim();
    depth += line.split(/[)\]]/).length - line.split(/[([]/).length;
    if (depth <= 0 && line !== "" && (!/^(@|#?\[)/.test(line) || /[{};:]$|\bfunc? /.test(line))) break;
    if (depth <= 0) start = lineStart;
    end = lineStart - 1;
  }
  return skipped + start;
}

function endOfIndented(source: Source, offset: number): number {
  const { code } = lex(source);
  const indent = from(/[ \t]*/y, code, code.lastIndexOf("\n", offset) + 1)?.[0].length ?? 0;
  // What is left of a long string is its closing quote, wherever that stands.
  return (
    from(new RegExp(String.raw`\n[ \t]{0,${indent}}(?![\s)\]}"']|[A-Z]$|rescue\b|ensure$)`, "gm"), code, offset)
      ?.index ?? code.length
  );
}

function endOfBraces(source: Source, offset: number): number {
  const { code } = lex(source);
  const parameters = from(/\s*(?:<[^(\n]*>)?\(/y, code, offset);
  const opener = from(/[{;=]/g, code, parameters ? pastBracket(source, offset) : offset);
  if (opener?.[0] === "=") return endOfIndented(source, offset);
  return opener?.[0] === "{" ? pastBracket(source, opener.index) : offset;
}

/** The bracket of the last call in `it.each(table)("name", …)`. */
function lastCall(source: Source, offset: number): number {
  const { code } = lex(source);
  const open = from(/\(/g, code, offset)?.index ?? offset;
  const next = pastBracket(source, open);
  return from(/(?:\.\w+)*\(/y, code, next) && !/^\s*["'`]/.test(code.slice(open + 1, open + 80))
    ? lastCall(source, next)
    : open;
}

function blockAt(source: Source, form: BlockForm, match: RegExpExecArray): Block | [] {
  const { code, uncommented } = lex(source);
  const [start, after] = [match.index + match[0].search(/\S/), match.index + match[0].length];
  const open = form.end === "call" ? lastCall(source, after) : after;
  const quoted = match.groups?.name ? null : from(/[\s(]*(["'`])[^"'`]*\1/y, code, open);
  const inside = open + (quoted?.[0].length ?? 0);
  const top = form.end === "call" ? start : annotationsAbove(code, start);
  if (form.marked && !form.marked.test(code.slice(top, after))) {
    // PHP marks a test in the comment above it.
    const comment = source.text.slice(top, start).match(/\/\*\*.*/s)?.[0] ?? "";
    if (!source.path.endsWith(".php") || !form.marked.test(comment)) return [];
  }
  const end =
    form.end === "call"
      ? pastBracket(source, open)
      : (form.end === "braces" ? endOfBraces : endOfIndented)(source, after);
  const body = code.slice(inside, end);
  // `test.skip(isSlow, "why")` and `test.skip()` have no body of their own: they skip the block that holds them.
  if (form.end === "call" && !quoted && !/=>|\bfunc(tion)?\b|\) *(async *)?\{/.test(body)) return [];
  const options =
    form.end === "call"
      ? `${body.match(/^\s*,\s*\{[^{}]*\}/)?.[0] ?? ""} ${body.slice(-200).match(/\}\s*,[^{}]*$/)?.[0] ?? ""} ${from(/(?:\s*->\w+\([^;]*)?/y, code, end)?.[0]}`
      : (body.split("\n", 1)[0] ?? "");
  const name = match.groups?.name ?? uncommented.slice(open, inside).replace(/^[\s(]*.|.$/gs, "");
  return {
    name,
    isSuite: form.isSuite === true,
    top,
    start,
    rows: uncommented.slice(after, open),
    inside,
    end,
    head: code.slice(top, inside) + options,
  };
}

/** A `return` before anything else. In JavaScript a value after it may be the assertion itself. */
const RETURNS_AT_ONCE = /^[^{\n]*(?:\{[^{}\n]*\}[^{\n]*)?[{:\n]\s*(?:if \(?[tT]rue\)?:?\s*)?return[ \t]*;?[ \t]*\n/;

/** In a test's head, and in its body. */
const HAS_ROWS =
  /\.(each|for)\b|[$#]\{|[pP]aramet(e?ri[zs]ed?|ers)|Theory|Test_?Case|DataRow|[dD]ata_?Provider|#\[case|arguments:/;
const HAS_LOOP = /^[ \t]*for(each)?\b|\.(forEach|each)\b/m;

/** Every test has these, so they say nothing of which test it is. */
const COMMON_WORDS =
  /^(expect|asserts?|should|to|be|is|eq|equals?|not|test|testing|t|self|this|async|await|const|let|var|val|fn|func|function|void|do|end|if|err|errorf|fatalf|got|want|nil|none|require|no|error|the|a|an|when|with)$/;

export function wordsIn(text: string): Set<string> {
  const words = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.map((word) => word.toLowerCase());
  return new Set(words?.filter((word) => !COMMON_WORDS.test(word)));
}

export const testsIn = memoize((framework: Framework) =>
  memoize((source: Source): Test[] => {
    const { code, uncommented } = lex(source);
    const blocks = framework.blocks
      .flatMap((form) =>
        [...code.matchAll(form.start)].slice(0, MAX_BLOCKS).flatMap((one) => blockAt(source, form, one)),
      )
      .sort((a, b) => a.start - b.start);
    const holds = (block: Block, offset: number): boolean => block.start <= offset && offset < block.end;
    const calls = (framework.skipCall ? [...code.matchAll(framework.skipCall)] : []).flatMap(({ 0: text, index }) => {
      const offset = index + text.search(/\S/);
      const owner = blocks.findLast((block) => holds(block, offset));
      // Outside every block, an indented call is in a helper, which only some tests use.
      const isInHelper = !owner && /[ \t]/.test(code.charAt(code.lastIndexOf("\n", offset) + 1));
      return owner?.start === offset || isInHelper ? [] : { offset, owner };
    });
    const ofFile = framework.skipsFile?.exec(source.text)?.index ?? [];
    let open: Block[] = [];
    return blocks.flatMap((block) => {
      open = open.filter((outer) => holds(outer, block.start));
      if (open.length === MAX_DEPTH) return [];
      open.push(block);
      if (block.isSuite) return [];
      const [body, bare] = [uncommented.slice(block.inside, block.end), code.slice(block.inside, block.end)];
      const skips = [
        ...open.filter(({ head }) => framework.skip.test(head)).map(({ start }) => start),
        ...calls.filter(({ owner }) => !owner || open.includes(owner)).map(({ offset }) => offset),
        ...(RETURNS_AT_ONCE.test(bare.slice(0, MAX_HEAD)) ? [block.start] : []),
      ].concat(ofFile);
      const annotations = block.head.slice(0, Math.max(0, block.head.indexOf(code.slice(block.start, block.inside))));
      const head = source.text.slice(block.top, block.inside);
      return {
        ...{ name: block.name, source, offset: block.start, body, code: bare, skips },
        focus: open.find(({ head }) => framework.focus?.test(head))?.start,
        asserts: (annotations + bare).replace(ALWAYS_TRUE, "").search(framework.assertion) !== -1,
        table: HAS_ROWS.test(head) || HAS_LOOP.test(bare) ? head : undefined,
        words: lazy(() => wordsIn(`${block.name} ${block.rows} ${body}`)),
      };
    });
  }),
);
