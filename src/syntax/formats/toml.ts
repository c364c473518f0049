import { parse, TomlError } from "smol-toml";
import { lazy } from "../../host/lazy.ts";
import type { KeyPath } from "./place.ts";
import { lineFinder } from "./place.ts";
import { CODE_FENCE, NOT_UTF8 } from "./wording.ts";

export interface TomlDocument {
  /** Empty when there is an error. */
  readonly value: Readonly<Record<string, unknown>>;
  readonly error?: { readonly line: number; readonly cause: string };
  /** The line of the key or item, or of the nearest one above it that exists. */
  lineOf(path: KeyPath): number;
}

const STRING = String.raw`"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'`;
const TOKEN = String.raw`#.*|${STRING}|[[\]{},=\n]|[^\s[\]{},=#"']+`;

export const tomlTokens = (text: string): RegExpExecArray[] => [...text.matchAll(new RegExp(TOKEN, "g"))];

export const keyParts = (token: string): string[] =>
  /^["']/.test(token) ? [token.slice(1, -1)] : token.split(".").filter(Boolean);

/** A key with more parts than this has the place of its start. */
const MAX_KEY_PARTS = 100;

/** Where each key and item starts. The parser keeps no positions, so this goes over text that it has accepted. */
function offsetsOfKeys(text: string): Map<string, number> {
  const offsets = new Map<string, number>();
  const tableCounts = new Map<string, number>();
  const tokens = tomlTokens(text).filter(([token]) => !token.startsWith("#"));
  let next = 0;
  const peek = (): string | undefined => tokens[next]?.[0];
  const mark = (path: KeyPath): KeyPath => {
    if (!offsets.has(path.join("\0"))) offsets.set(path.join("\0"), tokens[next]?.index ?? 0);
    return path;
  };
  const key = (base: KeyPath, end: string): KeyPath => {
    let path = base;
    for (; next < tokens.length && peek() !== end; next++) {
      for (const part of keyParts(peek() ?? "")) {
        if (path.length >= MAX_KEY_PARTS) break;
        const count = path === base ? undefined : tableCounts.get(path.join("\0"));
        path = mark(count ? [...path, count - 1, part] : [...path, part]);
      }
    }
    next++;
    return path;
  };
  const value = (path: KeyPath): void => {
    const close = peek() === "[" ? "]" : peek() === "{" ? "}" : undefined;
    if (!close) {
      while (next < tokens.length && !/^[,\]}\n]/.test(peek() ?? "")) next++;
      return;
    }
    next++;
    for (let index = 0; next < tokens.length && peek() !== close; ) {
      if (peek() === "," || peek() === "\n") next++;
      else value(close === "]" ? mark([...path, index++]) : key(path, "="));
    }
    next++;
  };
  const header = (): KeyPath => {
    next++;
    if (peek() !== "[") return key([], "]");
    next++;
    const list = key([], "]");
    const count = tableCounts.get(list.join("\0")) ?? 0;
    tableCounts.set(list.join("\0"), count + 1);
    const table = mark([...list, count]);
    next++;
    return table;
  };
  for (let table: KeyPath = []; next < tokens.length; ) {
    if (peek() === "\n") next++;
    else if (peek() === "[") table = header();
    else value(key(table, "="));
  }
  return offsets;
}

function causeOf(text: string, error: TomlError): string {
  if (text.includes("\0")) return NOT_UTF8;
  const line = text.split("\n")[error.line - 1] ?? "";
  if (line.trimStart().startsWith("```")) return CODE_FENCE;
  if (/^(<{7}|={7}|>{7})/.test(line)) return "the marks of a merge conflict";
  if (/[=[,]\s*[\u2018\u2019\u201c\u201d]/.test(line)) return 'curly quotes in place of straight ones (")';
  if (/[^\S\t\r\n ]/.test(line.slice(Math.max(0, error.column - 2), error.column + 1)))
    return "a no-break space, as in text copied from a web page, in place of a plain one";
  if (/\r(?!$)/.test(line)) return "lines that end in CR alone";
  return (error.message.split("\n")[0] ?? "").replace("Invalid TOML document: ", "");
}

export function parseToml(text: string): TomlDocument {
  // Replacing the byte order mark with a space keeps every offset.
  const source = text.replace(/^\uFEFF/, " ");
  try {
    const value = parse(source);
    const index = lazy(() => ({ offsets: offsetsOfKeys(source), lineAt: lineFinder(source) }));
    const lineOf = (path: KeyPath): number => {
      if (path.length === 0) return 1;
      const offset = index().offsets.get(path.join("\0"));
      return offset === undefined ? lineOf(path.slice(0, -1)) : index().lineAt(offset);
    };
    return { value, lineOf };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { value: {}, error: { line: error.line, cause: causeOf(source, error) }, lineOf: () => 1 };
  }
}
