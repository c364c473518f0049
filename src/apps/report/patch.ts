import { diffOf } from "../../analysis/install/edits.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { colour, printable } from "./terminal.ts";

function painted(line: string): string {
  if (line.startsWith("diff ")) return colour.bold(line);
  if (line.startsWith("+")) return colour.green(line);
  return line.startsWith("-") ? colour.red(line) : line;
}

/** The edits as a unified diff for a terminal, with paths from `root` and secrets masked. */
export function patchText(host: Host, edits: readonly FileEdit[], root: string): string {
  // Each side is masked whole, since a hunk may lack the key that marks a value as secret.
  const { file } = maskerFor(host, root);
  const read: Host["read"] = (path) => {
    const text = readText(host, path);
    return text === undefined ? host.read(path) : { text: file(text, path) };
  };
  const patch = edits
    .map((edit) => (edit.kind === "write" ? { ...edit, text: file(edit.text, edit.path) } : edit))
    .map((edit) => diffOf({ ...host, read }, edit, root));
  return printable(patch.join("")).replace(/\n$/, "").split("\n").map(painted).join("\n");
}
