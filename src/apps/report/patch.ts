import { diffOf } from "../../analysis/install/edits.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import type { Host } from "../../host/host.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { colour, printable } from "./terminal.ts";

function painted(line: string): string {
  if (line.startsWith("diff ")) return colour.bold(line);
  if (line.startsWith("+")) return colour.green(line);
  return line.startsWith("-") ? colour.red(line) : line;
}

/** The edits as a unified diff for a terminal, with paths from `root` and secrets masked. */
export function patchText(host: Host, edits: readonly FileEdit[], root: string): string {
  const patch = edits.map((edit) => diffOf(host, edit, root)).join("");
  return printable(maskSecrets(patch)).replace(/\n$/, "").split("\n").map(painted).join("\n");
}
