import { memoize } from "../../../../host/lazy.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { isProse } from "../../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import { type Located, locatedIn } from "../paths/locate.ts";
import { hasExtension, isPage } from "../paths/mentions.ts";
import { pagesAboutProject } from "../paths/tallies.ts";
import { treeOf } from "../tree.ts";

/** A word of an instruction that may name something in the code: a function, a constant, a key, a test, an image. */
export interface NameMention {
  /** What is searched for. */
  readonly name: string;
  /** With its qualifier, as in `console::announce`. */
  readonly written: string;
  /** Offset of `name`. */
  readonly start: number;
  readonly file: InstructionFile;
  readonly block: Block;
  /** The file, from the root, in which the text puts it. */
  readonly home?: Home;
}

interface Home {
  readonly path: string;
  /** `stated`: "`a` in `b.ts`". `listed`: the file opens the entry of a list that names it. */
  readonly tie: "stated" | "listed";
}

/** An identifier, with the qualifiers before it. */
const QUALIFIED = /(?<![\w$<{[~]|\w[-.])[A-Za-z_]\w*(?:(?:::|\.|-)[A-Za-z_]\w*)*(?![\w*>}{-])/g;
/** No word of a language looks like this: camelCase, snake_case, or PascalCase of several words. */
export const isDistinctive = (name: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[a-zA-Z\d]_[a-zA-Z]/.test(name);
const STAND_IN =
  /^(?:[mM]y|[yY]our|[sS]ome|[fF]oo|[bB]ar|YOUR|MY)(?![a-z])|[a-z_][XYN](?![a-z\d])|[xX]xx|XXX|[eE]xample/;
/** A task has a check of its own. */
const RUNS_TASK = /\b(?:just|make|(?:p?npm|yarn|bun)(?: run)?) $/;
/** Not PascalCase, which in bold is a product's name. */
const BOLD_NAME = /(?<=\*\*)(?:[a-z]\w{2,80}|[A-Z]+_[A-Z\d_]{1,80})(?=(?:\(\))?:?\*\*)/g;
const SHELL = /^(?:bash|sh|shell|zsh|console|powershell|pwsh)$/;
const SAMPLE_OF_TEXT = /^(?:md|markdown|diff|text|txt|mermaid|gitignore)$/;
/** In a sample, these introduce a name of the sample's own. */
const DECLARES = /\b(?:const|let|var|val|fn|func|def|function|class|struct|interface|type|enum|as|mut)\s+(\w+)/g;

const IN_FILE =
  /^(?:[`*()]|,? (?:and|or|y) |, |\/|`[^`]+`)*(?: [\w-]+){0,3}? \(?(?:in|from|at|en|de) (?:the )?[`*[]*$|^[`*()]* \(`$/;
const DEFINED_IN = /\b(?:defined|declared|implemented|lives?|definid[oa]s?) (?:in|en) [`*[]*$/;

/** The parts of a qualified name that are worth searching for, with their offsets. */
function searchable(written: string, isCall: boolean, isWholeSpan: boolean): { name: string; at: number }[] {
  const parts = Array.from(written.matchAll(/[\w-]+/g), ({ 0: name, index: at }) => ({ name, at }));
  const distinctive = parts.filter(({ name }) => isDistinctive(name) || name.includes("-"));
  const last = parts.slice(-1);
  if (isCall && (isWholeSpan || written.includes("::"))) return [...new Set([...distinctive, ...last])];
  if (distinctive.length > 0) return distinctive;
  // `job.digest` is searched for whole, since each of its words is everywhere.
  return isWholeSpan && parts.length > 1 && written === written.toLowerCase() ? [{ name: written, at: 0 }] : [];
}

type Found = Omit<NameMention, "file" | "home">;

function namesInCode(text: string, offset: number, block: Block, isSpan: boolean): Found[] {
  return Array.from(text.matchAll(QUALIFIED)).flatMap(({ 0: written, index }) => {
    const rest = text.slice(index + written.length, index + written.length + 2);
    const isInPath = text[index - 1] === "/" || rest.startsWith("/");
    // Of a path, only the end of an image's name counts: `ghcr.io/acme/shop-api`.
    const isImage =
      isInPath &&
      !rest.startsWith("/") &&
      /(?:^|\s)[\w-]+(?:\.[a-z]+)+\/[\w/-]*$/.test(text.slice(Math.max(0, index - 100), index));
    if (
      (isInPath && !isImage) ||
      RUNS_TASK.test(text.slice(Math.max(0, index - 12), index)) ||
      hasExtension(written) ||
      written.length > 80
    )
      return [];
    const isWholeSpan = isSpan && index === 0 && /^(?:$|[(:!=]| =|\.[{<])/.test(rest);
    return searchable(written, /^!?\(/.test(rest), isWholeSpan)
      .filter(({ name }) => name.length >= 4 && !STAND_IN.test(name))
      .map(({ name, at }) => ({ name, written, start: offset + index + at, block }));
  });
}

function namesInBlock(block: Block): Found[] {
  const { text, start, language = "" } = block;
  if (block.kind !== "code" || SAMPLE_OF_TEXT.test(language)) return [];
  // Comments and strings are made up, except a command's one-word string, which may be a test filter.
  const blank = (part: string): string => " ".repeat(part.length);
  const code = SHELL.test(language)
    ? text.replace(/(?:^|\s)#.*|(?<=\s)"[^"\s]* [^"\n]*"|(?<=\s)'[^'\s]* [^'\n]*'/gm, blank)
    : text.replace(/"[^"\n]*"|'[^'\n]*'|(?:\/\/|# ).*/g, blank);
  return namesInCode(code, start, block, false).filter(({ name }) => SHELL.test(language) || !name.includes("-"));
}

/** The file that a mention stands for, when there is exactly one and it is code. */
function codeFileOf(project: Project, { readings, tails, cut }: Located): string | undefined {
  const path = readings.find(treeOf(project).isFile) ?? (tails.length === 1 ? tails[0] : undefined);
  return path !== undefined && !cut && !isPage(path) && treeOf(project).isFile(path) ? path : undefined;
}

/** `paths` are those of the name's own paragraph, list item or row. */
function homeOf(project: Project, { name, start, block }: Found, paths: readonly Located[]): Home | undefined {
  const between = (from: number, to: number): string => block.text.slice(from - block.start, to - block.start);
  const next = paths.find((path) => path.start > start);
  const gap =
    next && next.start - start < 200 ? between(start + name.length, next.start).replace(/\s+/g, " ") : undefined;
  const isStated =
    gap !== undefined &&
    (IN_FILE.test(gap.replace(/^[^`]*`/, "")) || (DEFINED_IN.test(gap) && gap.split("`").length <= 3));
  const previous = paths.findLast((path) => path.start < start);
  const isSuffix = previous && /^(?:::?|#|`'s `)$/.test(between(previous.start + previous.written.length, start));
  const opensEntry =
    paths.length === 1 && previous && previous.start - block.start <= 6 && (block.item || block.kind === "row");
  const located = isStated ? next : isSuffix || opensEntry ? previous : undefined;
  const path = located && codeFileOf(project, located);
  return path === undefined ? undefined : { path, tie: isStated || isSuffix ? "stated" : "listed" };
}

function namesIn(project: Project, file: InstructionFile): NameMention[] {
  const { codeSpans, blocks, text } = file.markdown;
  const pathsOf = memoize((_: Block): Located[] => []);
  for (const path of locatedIn(project, file).toSorted((a, b) => a.start - b.start)) {
    if (isProse(path.block) && !path.isVague) pathsOf(path.block).push(path);
  }
  const inSpans = codeSpans.flatMap((span) =>
    span.text.length > 300 ? [] : namesInCode(span.text, span.start, span.block, true),
  );
  const inBold = blocks
    .filter(isProse)
    .flatMap((block) =>
      Array.from(block.text.matchAll(BOLD_NAME)).flatMap(({ 0: name, index }) =>
        namesInCode(name, block.start + index, block, false),
      ),
    );
  const inSamples = blocks.flatMap(namesInBlock);
  const declared = new Set(Array.from(inSamples.length > 0 ? text.matchAll(DECLARES) : [], ({ 1: name }) => name));
  return [
    ...[...inSpans, ...inBold].map((found) => ({ ...found, file, home: homeOf(project, found, pathsOf(found.block)) })),
    ...inSamples.filter(({ name }) => !declared.has(name)).map((found) => ({ ...found, file })),
  ];
}

export const mentionedNames = memoize((project: Project): readonly NameMention[] =>
  pagesAboutProject(project).flatMap((file) => namesIn(project, file)),
);
