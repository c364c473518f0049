export interface PatchedFile {
  /** As the patch spells them, with `a/` and `b/`. Undefined for a file that is made or removed. */
  from?: string;
  to?: string;
  readonly added: string[];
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
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = "", third = ""] = [lines[at], lines[at + 1], lines[at + 2]];
    if (line.startsWith("--- ") && next.startsWith("+++ ") && third.startsWith("@@")) {
      files.push({ from: nameIn(line), to: nameIn(next), added: [] });
      at++;
    } else if (line.startsWith("rename from ") && next.startsWith("rename to "))
      files.push({ from: `a/${line.slice(12)}`, added: [] }, { to: `b/${next.slice(10)}`, added: [] });
    else if (line.startsWith("+")) files.at(-1)?.added.push(line.slice(1));
  }
  return files;
}

/** The options with which git prints a patch that `patchedFiles` reads. */
export const PATCH = ["-p", "-U0", "--no-renames", "--src-prefix=a/", "--dst-prefix=b/"];
