import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { ifPossible } from "../../host/if-possible.ts";
import { lazy } from "../../host/lazy.ts";
import type { KeyPath } from "./place.ts";
import { lineFinder } from "./place.ts";
import { CODE_FENCE, NOT_UTF8 } from "./wording.ts";

export { isRecord } from "./record.ts";

export interface JsonDocument {
  readonly text: string;
  /** What could be read, even past an error. Of two equal keys the last wins. */
  readonly value: unknown;
  /** The first thing that a strict parser rejects, a byte order mark aside. */
  readonly error?: { readonly line: number; readonly cause: string; readonly isTrailingComma?: boolean };
  /** The value's node, with its offsets in `text`. */
  nodeAt(path: KeyPath): Node | undefined;
  /** The line of the key or item, or of the nearest one above it that exists. */
  lineOf(path: KeyPath): number;
}

const MAX_DEPTH = 200;
const CAUSES: Readonly<Record<string, string>> = {
  InvalidCommentToken: "a comment",
  CommaExpected: "a missing comma",
  ColonExpected: "a missing colon",
  CloseBraceExpected: "a missing }",
  CloseBracketExpected: "a missing ]",
  EndOfFileExpected: "text after the end of the value",
  UnexpectedEndOfString: "a string that is never closed",
  InvalidEscapeCharacter: "a backslash that is not doubled",
  InvalidCharacter: "a control character inside a string",
  PropertyNameExpected: "a key without double quotes",
  ValueExpected: "a missing value",
};

/** The strings of a value that should be a list of them. */
export const stringsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];

/** What a parsed value holds at `path`. Inherited properties, such as `constructor`, are not found. */
export const valueAt = (value: unknown, path: KeyPath): unknown =>
  path.reduce(
    (inner, key) =>
      typeof inner === "object" && inner !== null && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined,
    value,
  );

/** The parser recurses, so depth is measured first. */
function tooDeepAt(text: string): number | undefined {
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text[scanner.getTokenOffset()];
    if (first === "{" || first === "[") depth++;
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if (depth > MAX_DEPTH) return scanner.getTokenOffset();
  }
  return undefined;
}

interface Problem {
  readonly offset: number;
  readonly cause: string;
  readonly isTrailingComma?: boolean;
}

function describe(text: string, { error, offset }: ParseError): Problem {
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(",") && /[\]}]/.test(text[offset] ?? ""))
    return { offset: before.length - 1, cause: "a trailing comma", isTrailingComma: true };
  if (text.includes("\0")) return { offset, cause: NOT_UTF8 };
  if (text.startsWith("```", offset)) return { offset, cause: CODE_FENCE };
  return { offset, cause: CAUSES[printParseErrorCode(error)] ?? "text that is not JSON" };
}

function toValue(node: Node | undefined): unknown {
  if (node?.type === "array") return (node.children ?? []).map(toValue);
  if (node?.type !== "object") return node?.value;
  return Object.fromEntries(
    (node.children ?? []).map(({ children }) => [children?.[0]?.value, toValue(children?.[1])]),
  );
}

function child(node: Node | undefined, step: string | number): Node | undefined {
  if (node?.type === "array") return node.children?.[Number(step)];
  if (node?.type !== "object") return undefined;
  return node.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
}

function withPositions(text: string, { comments = false, trailingCommas = false }): JsonDocument {
  // Replacing the byte order mark with a space keeps every offset.
  const source = text.replace(/^\uFEFF/, " ");
  const lines = lazy(() => lineFinder(source));
  const errors: ParseError[] = [];
  const deep = tooDeepAt(source);
  const tree =
    deep === undefined
      ? parseTree(source, errors, { disallowComments: !comments, allowTrailingComma: trailingCommas })
      : undefined;
  // In UTF-16 the keys would come out with a NUL after each letter.
  const root = source.includes("\0") ? undefined : tree;
  const problem: Problem | undefined =
    deep === undefined
      ? errors[0] && describe(source, errors[0])
      : { offset: deep, cause: `nesting past ${MAX_DEPTH} levels` };
  const nodeAt = (path: KeyPath): Node | undefined => path.reduce(child, root);
  const lineOf = (path: KeyPath): number => {
    const node = nodeAt(path);
    if (!node) return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
    return lines()((node.parent?.type === "property" ? node.parent : node).offset);
  };
  const error = problem && {
    line: lines()(problem.offset),
    cause: problem.cause,
    isTrailingComma: problem.isTrailingComma,
  };
  return { text, value: toValue(root), error, nodeAt, lineOf };
}

/** `comments` and `trailingCommas` are for clients that accept them. */
export function parseJson(text: string, options: { comments?: boolean; trailingCommas?: boolean } = {}): JsonDocument {
  // Most files are valid, and nobody asks for a position in them. The built-in parser is many times faster.
  const mayBeTooDeep = text.split(/[[{]/, MAX_DEPTH + 1).length > MAX_DEPTH;
  const value = mayBeTooDeep ? undefined : ifPossible((): unknown => JSON.parse(text));
  const full = lazy(() => withPositions(text, options));
  if (value === undefined) return full();
  return { text, value, nodeAt: (path) => full().nodeAt(path), lineOf: (path) => full().lineOf(path) };
}
