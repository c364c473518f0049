// Helpers for programs that filter text, such as `grep` and `cut`.

import { readText } from "../../host/host.ts";
import { basename } from "../../host/paths.ts";
import { anyWildcard } from "../../syntax/shell/patterns.ts";
import { isDotenv } from "../disk.ts";
import { type Flow, flow, fromLines, linesOf, narrowed } from "../flow.ts";
import type { Call } from "../program.ts";
import { withListedLines } from "../secrets.ts";
import { hole, isWhollyUnknown } from "../unknown.ts";

/** A pattern could take very long on a longer line, so such a line counts as a match. */
export const MAX_SEARCHED_LINE = 500;

/** Tests the last part of a path against shell patterns. */
export function nameAmong(patterns: readonly string[]): (path: string) => boolean {
  const matches = anyWildcard(patterns);
  return (path) => matches(basename(path));
}

/** Base64 as the bytes that it stands for, one to a character. */
export function fromBase64(text: string): string | undefined {
  try {
    return atob(text);
  } catch {
    return undefined;
  }
}

/** `input` with `change` made to its lines. Undefined from `change` means that the result is not known. */
export function filtered(input: Flow, change: (lines: string[]) => readonly string[] | undefined): Flow {
  return flow(() => {
    const text = input.text();
    const lines = isWhollyUnknown(text.trim()) ? undefined : change(linesOf(text));
    return lines ? fromLines(lines) : hole("output");
  }, input.origins);
}

/** For a filter such as `cut -d= -f1`. Of a file that holds only settings it shows the names, which is no read. */
export function namesOnly({ world }: Call, input: Flow, separator = "="): Flow {
  const isSetting = (line: string): boolean =>
    /^(#|$|\[.*\]$|[{}],?$|---$)/.test(line) ||
    (line.includes(separator) && /^(export )?"?[\w.-]+"? *$/.test(line.split(separator, 1)[0] ?? ""));
  const showsMore = (path: string): boolean =>
    !(
      readText(world.host, path)
        ?.split("\n")
        .every((line) => isSetting(line.trim())) ?? isDotenv(path)
    );
  return { ...input, origins: withListedLines(narrowed(input.origins, showsMore), () => separator !== "=") };
}
