import type { Hunk } from "./hunks.ts";

export interface PatchedFile {
  /** As the patch spells them, with `a/` and `b/`. Undefined for a file that is made or removed. */
  from?: string;
  to?: string;
  readonly added: string[];
  readonly hunks: (Hunk & { readonly newAt: number })[];
  readonly isRenamed?: boolean;
}

function nameIn(header: string): string | undefined {
  const name = header.slice(4).split("\t", 1)[0]?.trimEnd() ?? "";
  return name === "/dev/null"
    ? undefined
    : name.replace(/^"(.*)"$/, (_, inner: string) => inner.replace(/\\(["\\])/g, "$1"));
}

/** The files of a unified diff. */
export function patchedFiles(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  const lines = patch.split("\n");
  let isInHunk = false;
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = [lines[at], lines[at + 1], lines[at + 2]];
    const file = files.at(-1);
    const hunk = isInHunk ? file?.hunks.at(-1) : undefined;
    if (line.startsWith("--- ") && next.startsWith("+++ ") && third.startsWith("@@")) {
      const [from, to] = [nameIn(line), nameIn(next)];
      if (!file?.isRenamed || file.to !== to) files.push({ from, to, added: [], hunks: [] });
      at++;
    } else if (line.startsWith("rename from ") && next.startsWith("rename to "))
      files.push({ from: `a/${line.slice(12)}`, to: `b/${next.slice(10)}`, added: [], hunks: [], isRenamed: true });
    else if (line.startsWith("@@")) {
      const [oldAt = 0, newAt = 0] = [/-(\d+)(,0\b)?/, /\+(\d+)(,0\b)?/].map((range) => {
        const [, first = "1", isEmpty] = line.match(range) ?? [];
        return Number(first) - (isEmpty ? 0 : 1);
      });
      file?.hunks.push({ old: [], new: [], at: oldAt, newAt });
      isInHunk = true;
    } else if (line.startsWith("+")) {
      file?.added.push(line.slice(1));
      hunk?.new.push(line.slice(1));
    } else if (line.startsWith("-") && line !== "-- ") hunk?.old.push(line.slice(1));
    else if (line.startsWith(" ") || (line.trim() === "" && /^[-+ ]/.test(next))) {
      hunk?.old.push(line.slice(1));
      hunk?.new.push(line.slice(1));
    } else isInHunk &&= line.startsWith("\\") || line.trim() === "";
  }
  return files;
}

/** The options with which git prints a patch that `patchedFiles` reads. */
export const PATCH = ["-p", "-U0", "--no-renames", "--src-prefix=a/", "--dst-prefix=b/"];
