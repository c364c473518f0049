import { isFolder } from "../../host/host.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { resolve } from "../../host/paths.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { maskOutputWith } from "../report/terminal.ts";

/** From here on, all that is printed is masked. Any of a command's `words` may name the folder that it works on. */
export function maskOutput(words: readonly string[]): void {
  const host = diskHost();
  const folders = words.map((word) => resolve(word.replace(/^--cwd=/, ""))).filter((path) => isFolder(host, path));
  maskOutputWith(maskerFor(host, currentFolder(), ...folders));
}
