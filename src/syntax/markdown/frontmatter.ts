import type { KeyPath } from "../formats/place.ts";
import { lineFinder } from "../formats/place.ts";
import { parseHeader, parseYaml, type Yaml, yamlString } from "../formats/yaml.ts";

export interface FrontmatterKey {
  readonly name: string;
  readonly line: number;
  /** Offset of the name in the file. */
  readonly start: number;
}

/** Why a block that was meant as frontmatter sets nothing. */
interface FrontmatterProblem {
  readonly kind: "not-first" | "cr-only" | "unclosed" | "invalid-yaml" | "not-a-mapping" | "dashes-in-value";
  readonly line: number;
  /** A clause that follows "because". */
  readonly why: string;
}

export interface Frontmatter {
  /** Empty when there is no frontmatter, or when it is ignored. */
  readonly fields: Readonly<Record<string, unknown>>;
  readonly keys: readonly FrontmatterKey[];
  /** The line of a key or list item, at any depth. */
  lineOf(path: KeyPath): number;
  /** With `dashes-in-value`, the fields before the dashes still count. */
  readonly problem?: FrontmatterProblem;
  /** With a problem: the keys that the author wrote. */
  readonly meant: readonly FrontmatterKey[];
  /** With `not-first`: where the block stands, both lines of dashes included. */
  readonly misplaced?: { readonly start: number; readonly end: number };
}

const MAX_YAML_CHARACTERS = 256 * 1024;
/** A misplaced block is looked for only near the top: further down it is an example or a section. */
const MAX_LINES_BEFORE = 12;
const NONE: Frontmatter = { fields: {}, keys: [], meant: [], lineOf: () => 1 };

interface Fence {
  readonly yamlStart: number;
  /** -1 when it is never closed. */
  readonly yamlEnd: number;
}

/** Claude Code closes the block at the next three dashes, wherever in a line they stand. */
function fenceOf(text: string): Fence | undefined {
  const yamlStart = /^\uFEFF?---[^\S\n]*\n/.exec(text)?.[0].length;
  return yamlStart === undefined ? undefined : { yamlStart, yamlEnd: text.indexOf("---", yamlStart) };
}

/** Where the text after the frontmatter starts. Even a block of invalid YAML is left out. */
export function bodyStartOf(text: string): number {
  const fence = fenceOf(text);
  if (!fence || fence.yamlEnd === -1) return text.startsWith("\uFEFF") ? 1 : 0;
  const after = fence.yamlEnd + 3;
  return after + (/^\s*/.exec(text.slice(after))?.[0].length ?? 0);
}

/** Repairs YAML as Claude Code does after a parse error. Line numbers stay. */
function repaired(yaml: string): string {
  const mend = (line: string): string => {
    const [, key, value = ""] = /^([a-zA-Z_-]+):\s+(\S.*)\r?$/.exec(line) ?? [];
    const isLeftAlone = /^(".*"|'.*')$/.test(value) || (/^\[.*\]$/.test(value) && !("error" in parseYaml(value)));
    if (key && !isLeftAlone && /[{}[\]*&#!|>%@`]|: /.test(value)) return `${key}: ${yamlString(value)}`;
    return line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
  };
  return yaml.split("\n").map(mend).join("\n");
}

function keysMeant(text: string, start: number, end: number): FrontmatterKey[] {
  const lineAt = lineFinder(text.slice(0, end));
  return Array.from(text.slice(start, end).matchAll(/^([A-Za-z][\w-]*):/gm), ({ 1: name = "", index }) => ({
    name,
    line: lineAt(start + index),
    start: start + index,
  }));
}

export const CR_ONLY = { kind: "cr-only", line: 1, why: "its lines end in a carriage return alone" } as const;

/** Frontmatter whose lines end in CR alone. A client sees one long line there, and so no frontmatter. */
export const crOnlyHeaderOf = (text: string): string | undefined =>
  /^\uFEFF?---\r[^\n]*?\r---/.exec(text.slice(0, 8192))?.[0];

function unopenedIn(text: string): Frontmatter {
  const top = text.slice(0, 8192);
  const endedByCr = crOnlyHeaderOf(text);
  if (endedByCr) return { ...NONE, problem: CR_ONLY, meant: keysMeant(text, 0, endedByCr.length) };
  const block = /^\uFEFF?[ \t]*---[ \t]*\r?\n(?:[A-Za-z][\w-]*:.*\r?\n)(?:.*\r?\n){0,60}?---[ \t]*(?:\r?\n|$)/m.exec(
    top,
  );
  if (!block || /```|~~~/.test(top.slice(0, block.index))) return NONE;
  const [start, end, line] = [block.index, block.index + block[0].length, lineFinder(top)(block.index)];
  if (line > MAX_LINES_BEFORE) return NONE;
  const problem = { kind: "not-first", line, why: "the opening `---` is not the first thing in the file" } as const;
  return { ...NONE, problem, meant: keysMeant(text, start, end), misplaced: { start, end } };
}

function parseAsClient(written: string): [parsed: Yaml, source: string] {
  if (written.length > MAX_YAML_CHARACTERS)
    return [{ error: "it is over 256 kB", offset: 0, isPastLimit: true }, written];
  const strict = parseHeader(written);
  if (!("error" in strict)) return [strict, written];
  const source = repaired(written);
  const second = source === written ? strict : parseYaml(source);
  // The repair also quotes the `|` of a valid block, so in that case the first error is the useful one.
  return "error" in second && /^[\w-]+: +[|>][+-]?$/m.test(written) ? [strict, written] : [second, source];
}

/** The parser's own words seldom help, and a syntax error in frontmatter nearly always has the same remedy. */
function yamlProblem(line: number, { error, isPastLimit }: Extract<Yaml, { error: string }>): FrontmatterProblem {
  const cause = isPastLimit ? error : `line ${line} needs quotes around its value, or other indentation`;
  return { kind: "invalid-yaml", line, why: `it is not valid YAML (${cause})` };
}

/** The frontmatter of a file, as Claude Code reads it. */
export function readFrontmatter(text: string): Frontmatter {
  const fence = fenceOf(text);
  if (!fence) return unopenedIn(text);
  const { yamlStart, yamlEnd } = fence;
  const ignored = (problem: FrontmatterProblem, end: number): Frontmatter => {
    const meant = keysMeant(text, yamlStart, end === -1 ? text.length : end);
    return meant.length > 0 ? { ...NONE, problem, meant } : NONE;
  };
  if (yamlEnd === -1) {
    return ignored({ kind: "unclosed", line: 1, why: "no closing `---` follows it" }, text.search(/\n\r?\n/));
  }

  const written = text.slice(yamlStart, yamlEnd);
  const [parsed, source] = parseAsClient(written);
  const lineInSource = lineFinder(source);
  const lineAt = (offset: number): number => lineInSource(Math.min(offset, source.length - 1)) + 1;
  const lines = written.split("\n");
  const dashesProblem = {
    kind: "dashes-in-value",
    line: lines.length + 1,
    why: "`---` inside a line ends it",
  } as const;
  const endsEarly = lines.at(-1)?.trim() !== "" && text.includes("\n---", yamlEnd);
  const cutShort = endsEarly ? ignored(dashesProblem, text.indexOf("\n---", yamlEnd)) : undefined;
  if ("error" in parsed) {
    return cutShort ?? ignored(yamlProblem(lineAt(parsed.offset), parsed), yamlEnd);
  }
  if (typeof parsed.value !== "object" || parsed.value === null || Array.isArray(parsed.value)) {
    return ignored({ kind: "not-a-mapping", line: 2, why: "it has no `key: value` line with that space" }, yamlEnd);
  }
  let offset = yamlStart;
  const lineStarts = lines.map((line) => {
    offset += line.length + 1;
    return offset - line.length - 1;
  });
  const keys = parsed.keys.map(({ name, start }) => {
    const line = lineAt(start);
    const column = Math.max(0, lines[line - 2]?.indexOf(name) ?? 0);
    return { name, line, start: (lineStarts[line - 2] ?? yamlStart) + column };
  });
  return {
    meant: [],
    ...cutShort,
    fields: parsed.value as Record<string, unknown>,
    keys,
    lineOf: (path) => lineAt(parsed.offsetOf(path)),
  };
}

const keyNamed = (frontmatter: Frontmatter, name: string): FrontmatterKey | undefined =>
  frontmatter.keys.findLast((key) => key.name === name);

/** The line of a key, or 1 when it is absent. */
export const lineOfKey = (frontmatter: Frontmatter, name: string): number => keyNamed(frontmatter, name)?.line ?? 1;
