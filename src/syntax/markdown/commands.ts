import { memoize } from "../../host/lazy.ts";
import { simpleCommands } from "../shell/commands.ts";
import { parseShell } from "../shell/parse.ts";
import type { Block } from "./blocks.ts";
import type { Markdown } from "./markdown.ts";

export interface WrittenWord {
  readonly value: string;
  /** Offset in the file. */
  readonly start: number;
}

/** A simple command in a code span or a shell block. */
export interface WrittenCommand {
  readonly words: readonly WrittenWord[];
  /** The operands of each `cd` before it in the same block. */
  readonly after: readonly string[];
  readonly block: Block;
}

const SHELLS = /^(?:|bash|sh|shell|zsh|console|terminal|shell-session|powershell|pwsh|cmd)$/;
/** Only a line with a path or a task in it can go stale, and most code spans are identifiers. */
const WORTH_PARSING =
  /\/|\.\w|\b(?:cd|npm|pnpm|yarn|bun|cargo|make|just|task|rake|mise|[tn]ox|poe|turbo|composer?|mkdir|touch|clone)\b/;
const STARTS_LIKE_COMMAND = /^[ \t]*(?:\$ )?\(?(?:[a-z][\w.+-]*[ \t]|[A-Z_]+=|"?\$|\.{0,2}\/|[\w.-]+\/\S+[ \t])/;
/** As in `cd <repo-root>/web`. */
const ROOT_STAND_IN = /^(?:\$?\{\w*(?:root|repo|project)\w*\}|\$\w*(?:root|repo|project)\w*|\$\(git .*\))\//i;
const MAX_LINE = 2000;

function commandsIn(line: string, offset: number, block: Block, folders: string[]): WrittenCommand[] {
  if (line.length > MAX_LINE || !STARTS_LIKE_COMMAND.test(line) || !WORTH_PARSING.test(line)) return [];
  // Lengths are kept, so offsets hold. `<name>` is a stand-in, not two redirects.
  const source = line
    .replace(/^([ \t]*)\$ /, "$1  ")
    .replace(/<([^<>\s][^<>]{0,60})>/g, (_, name: string) => `{${name.replace(/\W/g, "_")}}`)
    .replace(/\\\r\n/g, "   ");
  return simpleCommands(parseShell(source).script).map(({ words, node }) => {
    let cursor = node.pos;
    const placed = words.map(({ value, text }) => {
      const at = Math.max(cursor, source.indexOf(text, cursor));
      cursor = at + text.length;
      return { value, start: offset + at + Math.max(0, text.indexOf(value)) };
    });
    const command = { words: placed, after: folders.slice(-4), block };
    if (placed[0]?.value === "cd" && placed[1]) folders.push(placed[1].value.replace(ROOT_STAND_IN, ""));
    return command;
  });
}

export const isShellBlock = ({ kind, language }: Block): boolean =>
  kind === "code" && language !== undefined && SHELLS.test(language);

export const writtenCommands: (markdown: Markdown) => readonly WrittenCommand[] = memoize((markdown: Markdown) => {
  const foldersOf = memoize((_: Block): string[] => []);
  const inSpans = markdown.codeSpans.flatMap(({ text, start, block }) =>
    text.includes(" ") ? commandsIn(text, start, block, foldersOf(block)) : [],
  );
  const inBlocks = markdown.blocks
    .filter(isShellBlock)
    .flatMap((block) =>
      Array.from(block.text.matchAll(/^(?:.*\\\r?\n){0,30}.+/gm)).flatMap(({ 0: line, index }) =>
        commandsIn(line, block.start + index, block, foldersOf(block)),
      ),
    );
  return [...inSpans, ...inBlocks].filter(({ words }) => words.length > 0);
});
