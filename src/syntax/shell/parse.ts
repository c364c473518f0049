import { forEachChild, type ParseError, parse, type Script, type SyntaxNode } from "unbash";
import { memoizeRecent } from "../../host/recent.ts";

const MAX_SHELL_CHARACTERS = 1024 * 1024;
/** In nodes of the syntax tree: some forty blocks or substitutions, one inside the other. */
const MAX_TREE_DEPTH = 200;

export interface ParsedShell {
  /** As much as could be understood. Empty past a limit, so it is always safe to recurse over. */
  readonly script: Script;
  /** Those inside substitutions too. */
  readonly errors: readonly ParseError[];
  /** The text is too long or too deeply nested to be read at all. */
  readonly pastLimit: boolean;
}

function refused(message: string): ParsedShell {
  return { script: parse(""), errors: [{ message, pos: 0 }], pastLimit: true };
}

function parseAnew(text: string): ParsedShell {
  if (text.length > MAX_SHELL_CHARACTERS) return refused("longer than 1 MB");
  const errors: ParseError[] = [];
  const visit = (node: SyntaxNode, depth: number): void => {
    if (depth > MAX_TREE_DEPTH) throw new RangeError();
    if (node.type === "Script" && "errors" in node) for (const error of node.errors ?? []) errors.push(error);
    forEachChild(node, (child) => visit(child, depth + 1));
  };
  try {
    const script = parse(text);
    visit(script, 0);
    return { script, errors, pastLimit: false };
  } catch (error) {
    if (error instanceof RangeError) return refused("nested too deeply");
    throw error;
  }
}

const LONG_TEXT = 1000;
const parseRecent = memoizeRecent(parseAnew, MAX_SHELL_CHARACTERS);

/** Permission rules and the guard each read a call and its scripts, for each agent, so long texts are kept. */
export const parseShell = (text: string): ParsedShell => (text.length < LONG_TEXT ? parseAnew : parseRecent)(text);
