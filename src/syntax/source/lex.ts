import { lazy, memoize } from "../../host/lazy.ts";
import { basename, extname } from "../../host/paths.ts";
import { LANGUAGES, type Language } from "./languages.ts";

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

/** A file's text with parts blanked out, so that each offset still means the same place. */
export interface Lexed {
  /** Without comments. */
  readonly uncommented: string;
  /** Without comments, and with nothing between the quotes of a string. */
  readonly code: string;
  /** Docstrings are left out. */
  readonly comments: readonly { readonly text: string; readonly offset: number }[];
}

const byFileName = lazy(
  () => new Map(LANGUAGES.flatMap((language) => language.files.split(" ").map((name) => [name, language] as const))),
);

export const languageOf = (path: string): Language | undefined =>
  byFileName().get(basename(path)) ?? byFileName().get(extname(path).slice(1).toLowerCase());

const scannerOf = memoize(({ comments, strings, hasTemplates }: Language) => {
  const choices = [`(?<comment>${comments.join("|")})`, ...strings, ...(hasTemplates ? ["[`{}]"] : [])];
  return new RegExp(choices.join("|"), "gm");
});

/** From a backtick, or from the `}` that ends a template's code, to the next code or the closing backtick. */
const TEMPLATE_PART = /.[^`\\$]*(?:(?:\\.|\$(?!\{))[^`\\$]*)*(?:`|\$\{)?/sy;

const blank = (text: string): string => text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));
const hollow = (text: string): string => (text.length > 2 ? text[0] + blank(text.slice(1, -1)) + text.slice(-1) : text);

function pastNestedComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

export const lex = memoize(({ path, text }: SourceFile): Lexed => {
  const language = languageOf(path);
  if (!language) return { uncommented: text, code: text, comments: [] };
  const scanner = scannerOf(language);
  const comments: Lexed["comments"][number][] = [];
  /** For each open brace, whether it belongs to a template. */
  const braces: boolean[] = [];
  let [uncommented, code, done, startsBlock] = ["", "", 0, true];
  scanner.lastIndex = 0;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    let [found] = match;
    if (found === "{") braces.push(false);
    if (found === "{" || (found === "}" && !braces.pop())) continue;
    const isTemplate = found === "`" || found === "}";
    if (isTemplate) {
      TEMPLATE_PART.lastIndex = match.index;
      found = TEMPLATE_PART.exec(text)?.[0] ?? found;
      scanner.lastIndex = match.index + found.length;
      if (found.endsWith("${")) braces.push(true);
    }
    if (language.nestsComments && found.startsWith("/*")) {
      scanner.lastIndex = pastNestedComment(text, match.index);
      found = text.slice(match.index, scanner.lastIndex);
    }
    const between = text.slice(done, match.index);
    const isComment = match.groups?.comment !== undefined;
    if (language.hasDocstrings && between.trim() !== "") startsBlock = between.trimEnd().endsWith(":");
    const isDocstring =
      language.hasDocstrings && startsBlock && /^("""|''')/.test(found) && /(^|\n)[ \t]*$/.test(between.slice(-200));
    if (isComment) comments.push({ text: found, offset: match.index });
    else startsBlock = false;
    uncommented += between + (isComment || isDocstring ? blank(found) : found);
    code += between + (isComment || isDocstring ? blank(found) : hollow(found));
    done = match.index + found.length;
  }
  return { uncommented: uncommented + text.slice(done), code: code + text.slice(done), comments };
});
