import { memoize } from "../../../../host/lazy.ts";
import { isSource, languageOfSample, NOT_A_PROGRAM } from "../../../../knowledge/content/definitions.ts";
import { taskCalls } from "../../../../knowledge/content/tasks/calls.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { writtenCommands } from "../../../../syntax/markdown/commands.ts";
import { groupOf, introOf, isProse } from "../../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import { isPrompt } from "../files-in-use.ts";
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
  /** `sample` is in a piece of a program, and `plain` in prose, data or a diagram. */
  readonly form: "span" | "command" | "sample" | "plain";
  /** Of its code block, if that is a programming language that we know. */
  readonly language?: string;
  readonly isCall: boolean;
  /** It is the subject of a list's item or a table's row. */
  readonly opensEntry: boolean;
  /** The file or folder, from the root, in which the text puts it. */
  readonly home?: Home;
}

interface Home {
  readonly path: string;
  /**
   * `defined`: "`a` is defined in `b.ts`". `stated`: "`a` in `b.ts`". `used`: "`a` is called in `b.ts`".
   * `module` and `class`: `b::a` and `B.a`, where one file is called `b`. `listed`: any looser tie.
   */
  readonly tie: "defined" | "stated" | "used" | "module" | "class" | "listed";
}

/** An identifier, with the qualifiers before it. */
const QUALIFIED = /(?<![\w$<{[]|\B~|\w[-.*])[A-Za-z_]\w*(?:(?:::|\.|-)[A-Za-z_]\w*)*(?![\w*>}{-])/g;
/** Only history makes more of it than a word of the trade. */
const CAPITALISED = /^[A-Z](?:[a-z]+|[A-Z]+)$/;
export const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;
/** A script, a module or an event in plain words, such as `build:docs`. */
const WITH_COLONS = /^:?[a-z]+(?::[a-z]+)+$/;
/** What surrounds a name and would hide it. */
const AROUND_NAME = new RegExp(
  [
    // A test's file, and the owner of an image or a package.
    /(?<![\w./-])(?:[\w./-]{1,200}\.\w+::|(?:[\w-]+(?:\.[a-z]+)+(?:\/[\w-]+)*|@[\w-]+)\/(?![\w-]+[/.])|[\w-]+\/(?=[\w-]+:[a-z]))/,
    // An arity, a Go subtest, the `-D` of a build option, and an arrow.
    /\/\d$|\/(?<=-run[ =]["']?\^?\w+\$?\/)\S*|(?<!\S)-D(?=[A-Z]+_)|->/,
    // The brackets of a tag, and those of a type's arguments.
    /^<(?=[A-Z][a-z]+[A-Z])|[<[](?<=\w.)(?=[\w, ]*[a-z][A-Z]\w+[>\]])|>(?<=^<[A-Z]\w+>$|\w<[\w, ]{1,80}>)/,
    // The marks of an attribute or a variable.
    /^#?\[(?=\w+\]$)|^\$\{?(?=[A-Z]+_\w+\}?$)|\}(?<=^\$\{\w+\})/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
/** The `core:api` of `./gradlew :core:api:test`. */
const GRADLE_MODULE = /(?<=gradlew? (?:\S+ ){0,8}:)[\w:-]+(?=:\w+(?![\w:]))/g;
/** No word of a language looks like this: camelCase, snake_case, or PascalCase of several words. */
export const isDistinctive = (name: string): boolean => /[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[a-zA-Z\d]_[a-zA-Z]/.test(name);
export const wordsOfName = (name: string): string[] => name.split(/(?<=[a-z\d])(?=[A-Z])|[_-]/);
const STAND_IN =
  /^(?:[mM]y|[yY]our|[sS]ome|[fF]oo|[bB]ar|YOUR|MY)(?![a-z])|(?:Your|_your|Foo|_foo)(?![a-z])|[a-z_][XYN](?![a-z\d]|[A-Z](?!y[A-Z]))|[xX]xx|XXX|^[eE]xample|^(?:camel|Pascal|snake_|UPPER_|SCREAMING_SNAKE_|UPPER_SNAKE_)(?:[cC]ase|CASE)$/;
/** Outside a code span, PascalCase is a product's name unless the next word says otherwise. */
const NAME_IN_PROSE =
  /(?<=^|[\s(*[])(?:(?:[a-z]{2,}[A-Z]|[a-zA-Z\d]+_[a-zA-Z])\w{1,80}(?=(?:\(\))?[*.,:;)]*(?:\s|$|\]\())|[A-Z][a-z]+[A-Z]\w{1,80}(?= (?:class|component|struct|interface|trait|enum)\b))/g;
const SHELL = /^(?:bash|sh|shell|zsh|console|powershell|pwsh)$/;
const SAMPLE_OF_TEXT = /^(?:md|markdown|diff|gitignore)$/;
/** In a sample, these introduce a name of the sample's own. */
const DECLARES =
  /\b(?:const|let|var|val|fn|func?|def|function|class|struct|interface|type|enum|as|mut|import \{(?= \w+ \} from ['"]\.\/))\s+(?:\w+\.)?(\w+)/g;

const IN_FILE =
  /^(?:[`*()]|,? (?:and|or|y) |, |\/|`[^`]+`)*(?: (?!derived|generated)[\w-]+){0,3}? \(?(?:in|from|at|en|de) (?:the )?[`*[]*$|^[`*()]* \(`$/;
const USED_IN = /\w(?:ed|ns|ing|\brun|\bread|\bset) (?:in|from|at) /;
const DEFINED_IN = /^(?!.*[(;] ?\w).*\b(?:defined|declared|implemented|lives?|definid[oa]s?) (?:in|en) [`*[]*$/;

/** The parts of a qualified name that are worth searching for, with their offsets. */
function searchable(written: string, isCall: boolean, isWholeSpan: boolean): { name: string; at: number }[] {
  const parts = Array.from(written.matchAll(/[\w-]+/g), ({ 0: name, index: at }) => ({ name, at }));
  const distinctive = parts.filter(({ name }) => isDistinctive(name) || name.includes("-"));
  const last = parts.slice(-1);
  if (isCall ? isWholeSpan || written.includes("::") : isWholeSpan && CAPITALISED.test(last[0]?.name ?? ""))
    return [...new Set([...distinctive, ...last])];
  if (distinctive.length > 0) return distinctive;
  // `job.digest` is searched for whole, since each of its words is everywhere.
  return isWholeSpan && written === written.toLowerCase() ? [{ name: written, at: 0 }] : [];
}

type Found = Omit<NameMention, "file" | "home">;

const blank = (part: string): string => " ".repeat(part.length);

/** By what stands before a name in a code span. */
function formInSpan(lead: string): Found["form"] {
  if (/^[\w./-]+ .*\btest/.test(lead)) return "command";
  return /\{|= |^(?:const|let|var|defp?|fn|func|function) /.test(lead) ? "sample" : "span";
}

function namesInCode(code: string, offset: number, block: Block, form: Found["form"]): Found[] {
  const text = code.replace(AROUND_NAME, blank);
  const words = [...text.matchAll(WITH_COLONS.test(text) ? /\w.*/g : QUALIFIED)];
  const modules = text.includes("gradle")
    ? [...text.matchAll(GRADLE_MODULE)].filter(([name]) => name.includes(":"))
    : [];
  return [...words, ...modules].flatMap(({ 0: written, index }) => {
    const rest = text.slice(index + written.length, index + written.length + 2);
    const isInPath = text[index - 1] === "/" || rest.startsWith("/") || hasExtension(written);
    if (isInPath || written.length > 80) return [];
    const isWholeSpan = form === "span" && /^:?$/.test(text.slice(0, index)) && /^(?:$|[(:!=]| =|\.[{<])/.test(rest);
    const isCall = /^!?\(/.test(rest);
    const lead = isWholeSpan && groupOf(block) !== block ? block.text.slice(0, offset - block.start) : "";
    return searchable(written, isCall, isWholeSpan || text.endsWith(" -m ", index) || /\w:\w/.test(written))
      .filter(({ name }) => name.length >= (isCall ? 3 : 4) && !STAND_IN.test(name))
      .map(({ name, at }) => ({
        name,
        written,
        start: offset + index + at,
        block,
        form: form === "span" ? formInSpan(text.slice(0, index)) : form,
        language: languageOfSample(block.language),
        isCall,
        opensEntry: name === written && /^[*|\s]*`$/.test(lead),
      }));
  });
}

function namesInBlock(block: Block): Found[] {
  const { text, start, language = "" } = block;
  if (block.kind !== "code" || SAMPLE_OF_TEXT.test(language)) return [];
  // Comments and strings are made up, except a tree's comments, and a command's one-word string: it may be a test filter.
  const form = SHELL.test(language) ? "command" : NOT_A_PROGRAM.test(language) ? "plain" : "sample";
  const code =
    form === "command"
      ? text.replace(/(?:^|\s)#.*|(?<=\s)"[^"\s]*[ |][^"\n]*"|(?<=\s)'[^'\s]*[ |][^'\n]*'/gm, blank)
      : text.replace(/"[^"\n]*"|'[^'\n]*'|(?:\/\/|# )(?<![├└].{0,120}).*/g, blank);
  return namesInCode(code, start, block, form).filter(({ name }) => form === "command" || !name.includes("-"));
}

/** The file that a mention stands for, when there is exactly one and it is code. */
export function codeFileOf(project: Project, { readings, tails, cut }: Located): string | undefined {
  const path = readings.find(treeOf(project).isFile) ?? (tails.length === 1 ? tails[0] : undefined);
  return path !== undefined && !cut && !isPage(path) && treeOf(project).isFile(path) ? path : undefined;
}

/** The files and folders that are called by these words, in any spelling: `CartLine`, `cart_line` or `cart-line`. */
export function pathsCalled(project: Project, words: readonly string[]): string[] {
  const stems = new Set(["", "_", "-"].map((mark) => words.join(mark)));
  return [...stems].flatMap(treeOf(project).withStemOf);
}

/** For `output::notice` or `Cart.total`: the one file of a module `output`, or of a class `Cart`. */
function homeOfQualifier(project: Project, { name, written }: Found): Home | undefined {
  const { isFile } = treeOf(project);
  const [, owner, member] = /(\w+)(?:::|\.)(\w+)$/.exec(written) ?? [];
  if (!owner || member !== name) return undefined;
  const files = pathsCalled(project, wordsOfName(owner)).map((path) => (isFile(path) ? path : `${path}/mod.rs`));
  const [path, other] = files.filter((file) => isFile(file) && isSource(file));
  if (!path || other) return undefined;
  if (/^[A-Z]/.test(owner)) return { path, tie: "class" };
  // Only in these languages is a module one file.
  return path.endsWith(written.includes("::") ? ".rs" : ".py") ? { path, tie: "module" } : undefined;
}

function homeOf(project: Project, found: Found, pathsOf: (block: Block) => readonly Located[]): Home | undefined {
  const { name, start, block } = found;
  const paths = pathsOf(block);
  const between = (from: number, to: number): string => block.text.slice(from - block.start, to - block.start);
  const next = paths.find((path) => path.start > start);
  const gap =
    next && next.start - start < 200 ? between(start + name.length, next.start).replace(/\s+/g, " ") : undefined;
  const isDefined = gap !== undefined && DEFINED_IN.test(gap) && gap.split("`").length <= 3;
  const isStated = isDefined || (gap !== undefined && IN_FILE.test(gap.replace(/^[^`]*`/, "")));
  const previous = paths.findLast((path) => path.start < start);
  const isSuffix = previous && /^(?:::?|#|`'s `)$/.test(between(previous.start + previous.written.length, start));
  const stated = isSuffix ? previous : isStated ? next : undefined;
  if (stated) {
    const path =
      codeFileOf(project, stated) ?? (stated.cut ? undefined : stated.readings.find(treeOf(project).isFolder));
    return path
      ? { path, tie: isDefined ? "defined" : !isSuffix && USED_IN.test(gap ?? "") ? "used" : "stated" }
      : undefined;
  }
  // A list of names is often about the file in the line above it.
  const label = paths.length === 0 && found.opensEntry ? introOf(block) : block;
  const [only, other] = label && label.text.length <= 300 ? pathsOf(label) : [];
  // In `DEBUG=1 bin/serve`, the variable is set for the program, which need not name it.
  const isSet = block.text[start - block.start + name.length] === "=" && CONSTANT.test(name);
  const path = only && !other && !isSet ? codeFileOf(project, only) : undefined;
  return homeOfQualifier(project, found) ?? (path ? { path, tie: "listed" } : undefined);
}

/** The paths in each paragraph, list item or row of a page, in their order. */
export const pathsByBlock = memoize((paths: readonly Located[]) => {
  const pathsOf = memoize((_: Block): Located[] => []);
  const inProse = paths.filter(({ block, isVague }) => isProse(block) && !isVague);
  for (const path of inProse.sort((a, b) => a.start - b.start)) pathsOf(path.block).push(path);
  return pathsOf;
});

function namesIn(project: Project, file: InstructionFile): NameMention[] {
  const { codeSpans, blocks, text } = file.markdown;
  const pathsOf = pathsByBlock(locatedIn(project, file));
  const inSpans = codeSpans.flatMap((span) =>
    span.text.length > 300 ? [] : namesInCode(span.text, span.start, span.block, "span"),
  );
  const inProse = blocks.filter(isProse).flatMap((block) => {
    const names = block.text.replace(/`[^`]*`/g, blank).matchAll(NAME_IN_PROSE);
    return Array.from(names).flatMap(({ 0: name, index }) => namesInCode(name, block.start + index, block, "plain"));
  });
  const inSamples = blocks.flatMap(namesInBlock);
  const declared = new Set(Array.from(inSamples.length > 0 ? text.matchAll(DECLARES) : [], ({ 1: name }) => name));
  // A task has a check of its own.
  const calls = writtenCommands(file.markdown).flatMap(taskCalls);
  const tasks = new Set(calls.map(({ name }) => name.start));
  // A prompt's samples most often only illustrate, so there a name must be too particular to be a namesake.
  const isMeant = ({ name, written, form }: Found): boolean =>
    (!declared.has(name) || CONSTANT.test(name)) &&
    (form === "command" || name !== written || wordsOfName(name).length > 2 || !isPrompt(file));
  return [...inSpans, ...inProse, ...inSamples.filter(isMeant)]
    .filter(({ start }) => !tasks.has(start))
    .map((one) => ({ ...one, file, home: homeOf(project, one, pathsOf) }))
    .filter(({ name, isCall, home }) => isCall || !/^[a-z\d]+$/.test(name) || (home && home.tie !== "listed"));
}

export const mentionedNames = memoize((project: Project): readonly NameMention[] =>
  pagesAboutProject(project).flatMap((file) => namesIn(project, file)),
);
