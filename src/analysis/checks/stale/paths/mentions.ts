import { memoize } from "../../../../host/lazy.ts";
import { agents } from "../../../../knowledge/agents/list.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { type WrittenCommand, writtenCommands } from "../../../../syntax/markdown/commands.ts";
import type { Markdown } from "../../../../syntax/markdown/markdown.ts";
import { groupOf, introOf, isProse } from "../../../../syntax/markdown/sentences.ts";
import { stemOf } from "../tree.ts";
import { drawnPaths } from "./drawn-tree.ts";

/**
 * `link`: the target of a Markdown link. `run`: a script that a command starts. `span`: a whole code span.
 * `operand` of a command, bare in `prose`, `drawn` in a folder diagram. `made`: a command creates it.
 */
export type MentionKind = "link" | "run" | "span" | "operand" | "prose" | "drawn" | "made";

/** Text that may name a file or folder of the project. */
export interface Mention {
  readonly kind: MentionKind;
  /** As the text has it, without a line number or anchor, and cut before a wildcard or stand-in. */
  readonly written: string;
  /** Of `api/{a,b}.go`: the one choice that this mention stands for. */
  readonly choice?: string;
  /** It was cut there, so it is the folder of a pattern. */
  readonly cut?: "wildcard" | "stand-in";
  /** Of a cut path: the whole of it. */
  readonly pattern?: string;
  /** It may well be no path at all (`app.pkl`, `/billing`), so it counts only if git knew it when the line was written. */
  readonly isVague?: boolean;
  /** What follows `@/`, or the `../` of a sample's import. It starts from a folder that we do not know. */
  readonly isImported?: boolean;
  readonly start: number;
  readonly block: Block;
  /** The operands of earlier `cd` commands, or the folder that labels its list. */
  readonly after: readonly string[];
  /** Of a plain name in a list of one folder's contents: that folder. */
  readonly within?: string;
}

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|pyi|rb|erb|rake|go|rs|java|kts?|scala|swift|dart|php|cs|fs|exs?|c|cc|cpp|h|hpp|lua|zig|R|do|jl|sh|bash|ps1|bat)$/;
const EXTENSION =
  /\.(?:ipynb|csproj|sln|sql|prisma|graphql|proto|mdx?|mdc|rst|txt|tex|qmd|html|s?css|jsonc?|ya?ml|toml|xml|ini|cfg|conf|gradle|tf|nix|lock|svg|png|csv)$/;
/** After a slash, any short ending will do, unless the path starts with a host's name. */
const ANY_EXTENSION = /^(?![\w-]+\.[a-z.]+\/).*\/[^/]*[^/.]\.[a-z][a-z\d]{0,7}$/;
export const isCode = (path: string): boolean => CODE.test(path);
export const hasExtension = (path: string): boolean => isCode(path) || EXTENSION.test(path) || ANY_EXTENSION.test(path);
export const isPage = (path: string): boolean => path.endsWith(".md");

const PATH = /^[\p{L}\d_.()[\]+@/-]+$/u;
const STAND_IN =
  /[<{$…]|%(?![\dA-F]{2})|\.\.\.|\[(?:name|[^\]]*[A-Z -][^\]]*)\]|(?<=[a-z])(?:XX+|NN+|X(?=\.))(?![a-z])|(?<![a-zA-Z])(?:[xX]{2,}|YYYY|N{2,}|[XN](?![a-zA-Z])|XYZ|foo|bar|baz|Foo|Bar|foobar|acme|xyz|my[-_A-Z]|My[A-Z]|[yY]our|(?<!\w\.)[eE]xample(?!s)|some[-_A-Z]|path\/to|ruta\/|mi[-_]|tu[-_]|nombre|[a-zA-Z]{3,12}[-_]?[nN]ame)(?:(?<=[-_A-Z/])|(?![a-z]))/;
const PLAIN_STAND_IN = /[<{$…%[*?]|\.\.\./;
const FOLDER_VARIABLES = agents.flatMap(({ extensions, protocol }) =>
  extensions ? [extensions.skillVariable, protocol?.projectVariable ?? []].flat() : [],
);
const ROOT_VARIABLE = new RegExp(String.raw`^\$\{?(?:${FOLDER_VARIABLES.join("|")})\}?/`);
const INTERPRETER = /^(?:bash|sh|zsh|source|\.|node|tsx|ts-node|bun|deno|python3?|ruby|php|perl|Rscript|pwsh)$/;
/** Any other path at the start of a line is an entry in a list of files. */
const STARTS_ITSELF = /^\.\.?\/|\/.*\.(?:sh|bash|ps1|bat)$|(?:^|\/)(?:scripts|bin|tools|hooks)\/.*\.(?:py|rb|[cm]?js)$/;
const LAUNCHER = /^(?:npx|bunx|pnpm|uv|poetry|exec|run|sudo|time)$/;
const MAKES_OPERANDS = /^(?:mkdir|touch|tee|cp|mv|rm|ln|test|\[)$/;
const RUNS_ELSEWHERE = /^(?:docker|docker-compose|ssh|scp|kubectl|curl|gh|echo|printf)$/;
const FOLDER_LABEL = /^[*`]{0,3}(\w[\w./-]{0,200}\/)[*`:]{0,4}$/;
const NAMED_FOLDER = /`(?:\.?\/)?(\w[\w./-]{0,200})\/`/g;
const OPENING_FOLDER = /^\**`(\w[\w./-]{0,200}\/)`/;
/** It may as well be a command and its operand. */
const WITH_SPACES = /^[\w.-]+\/[\w./-]*\w(?: \w[\w./-]*){1,6}(?:\.\w+|\/)$/;
const OPENING_NAMES = /^(?:\*{0,2}`\w[\w-]{0,60}`\*{0,2}(?:, )?){1,20}(?=:| [—–(-]|$)/;

const MAY_BE_FILE = /^\.?[\w-]+\.[a-z][\w.]*$|\.(?:props|targets)$|^\.[a-z][\w-]+$|^\w+file$|^(?:CODEOWNERS|LICENSE)$/;
/** A slash and one word is a route or a slash command more often than a folder. */
const ROUTE = /^\/[^.]*[^./]$|^\/[^/.]*\/$/;
const BARE_PATH =
  /(?<=^@?|[\s(*]@?)(?:\/?[\w.][\w.-]{0,80}\/[\w./<>{}-]{0,200}[\w/]|\w[\w.-]{1,80}\.[a-z]{1,6}|(?<=^\**)\/\w+)(?=[.,:;)*]*(?:\s|$))/g;
const OWN_MODULE = /\bfrom ["'](?:[@~]\/|(?:\.\.?\/)+)(\w[\w.-]*\/[\w./-]+)(?=["'])/g;

type Found = Pick<Mention, "kind" | "start" | "block" | "isVague" | "isImported"> & {
  readonly text: string;
  readonly after?: readonly string[];
};

function mention({ text, start, after = [], ...rest }: Found, standIns = STAND_IN): Mention[] {
  if (text.length > 300) return [];
  const [, head, choices, tail] = /^([\w./-]+\/[\w.-]*)\{([\w.-]+(?:,[\w.-]+)+)\}([\w./-]*)$/.exec(text) ?? [];
  if (choices)
    return choices
      .split(",")
      .map((one) => ({ ...rest, written: text, choice: head + one + tail, isVague: true, start, after }));
  if (text.startsWith("@/") && isCode(text))
    return mention({ ...rest, text: text.slice(2), start: start + 2, after, isImported: true });
  const prefix = ROOT_VARIABLE.exec(text)?.[0].length ?? 0;
  const slashed = /^\w[\w.-]*(?:\\[\w.-]+)+\.\w+$/.test(text) ? text.replaceAll("\\", "/") : text;
  const whole = slashed.slice(prefix).replace(/(?:::?[\w:,()~+–-]+|#.*)$/, "");
  const [wildcard, standIn] = [whole.search(/[*?]/), whole.search(standIns)];
  const at = Math.min(...[wildcard, standIn].filter((index) => index !== -1));
  const cut = at === Infinity ? undefined : at === standIn ? "stand-in" : "wildcard";
  const written = cut ? whole.slice(0, whole.lastIndexOf("/", at) + 1) : whole;
  const isPath =
    rest.kind === "link"
      ? written !== ""
      : PATH.test(rest.isVague ? written.replaceAll(" ", "") : written) && /^[^@(+[-]/.test(written);
  if (!isPath || !/\p{L}/u.test(written) || written.includes("//")) return [];
  const isWord = !written.includes("/") && !hasExtension(written) && rest.kind !== "made" && rest.kind !== "link";
  if (isWord && !rest.isVague && !MAY_BE_FILE.test(written)) return [];
  const isVague = rest.isVague || rest.isImported || isWord || ROUTE.test(written);
  // A command that makes `src/models/<name>.ts` relies on the folder.
  const kind = cut && rest.kind === "made" && hasExtension(whole) ? "operand" : rest.kind;
  return [{ ...rest, kind, written, cut, pattern: cut && whole, isVague, start: start + prefix, after }];
}

/** Unlike `example.js`, `top-bar.tsx` may only look like a stand-in, which history can show. */
function mayBeReal(text: string): boolean {
  const word = STAND_IN.exec(text)?.[0].toLowerCase();
  return word !== undefined && word !== stemOf(text) && !PLAIN_STAND_IN.test(text) && hasExtension(text);
}

const runsElsewhere = ({ words }: WrittenCommand): boolean => RUNS_ELSEWHERE.test(words[0]?.value ?? "");

function inCommand(command: WrittenCommand): Found[] {
  const { words, block, after } = command;
  const program = words[0]?.value ?? "";
  const started = words.findIndex(({ value }) => !LAUNCHER.test(value));
  const isInterpreted = INTERPRETER.test(words[started]?.value ?? "");
  const script = isInterpreted ? started + (words[started + 1]?.value === "run" ? 2 : 1) : started;
  return words.flatMap(({ value, start }, index): Found | [] => {
    const option = words[index - 1]?.value ?? "";
    if (runsElsewhere(command) && !(/^(?:docker|kubectl)/.test(program) && /^(?:-f|--file)$/.test(option))) return [];
    // What follows a slash command is a sample of its input.
    if (index > 0 && /^\/[\w:-]+$/.test(program)) return [];
    const place = { start, block, after };
    if (index === script && (index > 0 ? hasExtension(value) || value.startsWith("./") : STARTS_ITSELF.test(value)))
      return { ...place, kind: "run", text: value };
    const lead = /^--[\w-]+=/.exec(value)?.[0] ?? "";
    const isMade =
      (MAKES_OPERANDS.test(program) && (program !== "cp" || index === words.length - 1)) ||
      /^(?:new|init|create|mv)$/.test(words[1]?.value ?? "") ||
      /^(?:-o|--out\S*)$/.test(lead || option);
    const kind = isMade && index > 0 ? "made" : "operand";
    const isVague = option === "cd" && !value.includes("/");
    return { ...place, kind, text: value.slice(lead.length), start: start + lead.length, isVague };
  });
}

/** Paths outside code spans and links. In a code block, they are mostly comments that name the file of a sample. */
function inPlainText(block: Block): Found[] {
  const bare = block.text.replace(/\\`|`[^`]*`|\[[^\]\n]{0,300}\]\([^)\n]{0,300}\)/g, (code) =>
    " ".repeat(code.length),
  );
  return Array.from(bare.matchAll(BARE_PATH))
    .filter(({ 0: text }) => (hasExtension(text) || /\/.+\/$|^\/\w+$/.test(text)) && !/^[A-Z][a-z]+\.js$/.test(text))
    .map(({ 0: text, index }) => {
      const isVague = block.kind === "code" || !/^[^/].*\//.test(text);
      return { kind: "prose", text, start: block.start + index, block, isVague };
    });
}

/** The project's own modules that a sample imports. */
function importedIn(block: Block): Found[] {
  const imports = block.kind === "code" && block.text.includes("import ") ? block.text.matchAll(OWN_MODULE) : [];
  return Array.from(imports, ({ 0: whole, 1: text = "", index }) => {
    const start = block.start + index + whole.length - text.length;
    return { kind: "prose", text, start, block, isImported: true };
  });
}

/** For the entries of a list or table under a label or item such as `**web/**`: that folder, as if a `cd` had entered it. */
function labelledFolders({ blocks }: Markdown): (block: Block) => readonly string[] | undefined {
  const folders = new Map<object, readonly string[]>();
  blocks.forEach((label, index) => {
    const folder = label.item ? undefined : FOLDER_LABEL.exec(label.text)?.[1];
    const next = blocks[index + 1];
    if (folder && next && (next.item || next.kind === "row")) folders.set(groupOf(next), [folder]);
  });
  const ofItemAbove = ({ item }: Block) => OPENING_FOLDER.exec(item?.list.parent?.blocks[0]?.text ?? "")?.slice(1);
  return (block) => (block.kind === "code" ? undefined : (folders.get(groupOf(block)) ?? ofItemAbove(block)));
}

/** The plain names that open the items of a list, when what introduces the list names one folder. */
function listedNames(block: Block): Mention[] {
  const names = block.item?.blocks[0] === block ? OPENING_NAMES.exec(block.text)?.[0] : undefined;
  const folders = names ? [...(introOf(block)?.text.matchAll(NAMED_FOLDER) ?? [])] : [];
  const within = folders.length === 1 ? folders[0]?.[1] : undefined;
  if (!names || !within) return [];
  return Array.from(names.matchAll(/\w[\w-]*(?=`)/g))
    .filter(({ 0: written }) => !STAND_IN.test(written))
    .map(({ 0: written, index }) => ({ kind: "span", written, start: block.start + index, block, after: [], within }));
}

export const mentionsIn = memoize((markdown: Markdown): readonly Mention[] => {
  const links = markdown.links.filter(({ target }) => !/^(?:[a-z][a-z\d+.-]*:|#|~)/i.test(target));
  // The text of a link names its target, whatever folder it is written from.
  const isLinkText = (end: number): boolean => markdown.text.startsWith("`](", end);
  const drawn = markdown.blocks.flatMap((block) =>
    drawnPaths(block).map((path): Found => ({ kind: "drawn", block, ...path })),
  );
  // A diagram's line can pass for a command.
  const drawnAt = new Set(drawn.map(({ start }) => start));
  const inCommands = writtenCommands(markdown)
    .flatMap(inCommand)
    .filter(({ kind, start }) => kind !== "operand" || !drawnAt.has(start));
  const taken = new Set([...drawnAt, ...[...inCommands, ...links].map(({ start }) => start)]);
  const elsewhere = new Set(
    writtenCommands(markdown)
      .filter(runsElsewhere)
      .map(({ block }) => block),
  );
  const inText = markdown.blocks
    .filter((block) => (isProse(block) && block.depth !== 1) || (block.kind === "code" && !elsewhere.has(block)))
    .flatMap(inPlainText)
    .filter(({ start }) => !taken.has(start));
  const found: Found[] = [
    ...links.map(({ target, start, block }): Found => ({ kind: "link", text: target, start, block })),
    // Cursor's links start at the root, as a code span does.
    ...markdown.links
      .filter(({ target }) => target.startsWith("mdc:"))
      .map(({ target, start, block }): Found => ({ kind: "span", text: target.slice(4), start: start + 4, block })),
    ...markdown.codeSpans
      .filter(({ text, end }) => (!text.includes(" ") || WITH_SPACES.test(text)) && !isLinkText(end))
      .map(({ text, start, block }): Found => ({ kind: "span", text, start, block, isVague: text.includes(" ") })),
    ...inCommands,
    ...drawn,
    ...inText,
    ...markdown.blocks.flatMap(importedIn),
  ];
  const folderOver = labelledFolders(markdown);
  const paths = found.flatMap((one) => {
    const placed = { ...one, after: folderOver(one.block) ?? one.after };
    return [...mention(placed), ...(mayBeReal(one.text) ? mention({ ...placed, isVague: true }, PLAIN_STAND_IN) : [])];
  });
  return [...paths, ...markdown.blocks.flatMap(listedNames)];
});
