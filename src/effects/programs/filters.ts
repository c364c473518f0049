// What is left of a text that passes through a filter, such as `grep` or `cut`.

import { readText } from "../../host/host.ts";
import { isDotenv } from "../disk.ts";
import { type Flow, flow, fromLines, linesOf, narrowed } from "../flow.ts";
import type { Call } from "../program.ts";
import { withListedLines } from "../secrets.ts";
import { hole, isWhollyUnknown } from "../unknown.ts";

/** `input` with `change` made to its lines. Undefined from `change` means that the result is not known. */
export function filtered(input: Flow, change: (lines: string[]) => readonly string[] | undefined): Flow {
  return flow(() => {
    const text = input.text();
    const lines = isWhollyUnknown(text.trim()) ? undefined : change(linesOf(text));
    return lines ? fromLines(lines) : hole("output");
  }, input.origins);
}

/** For a filter that keeps what stands before `separator`: of a file that holds only settings, it shows the names. */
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
