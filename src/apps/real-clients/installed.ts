import { type Host, isFile } from "../../host/host.ts";
import { join } from "../../host/paths.ts";

export interface Installed {
  /** With links resolved. */
  readonly program: string;
  /** What the sandbox must let it read: the packages beside it, or else the one file. */
  readonly files: string;
}

export function installedProgram(host: Host, name: string): Installed | undefined {
  const folders = (host.env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/"));
  const found = folders
    .map((folder) => join(folder, name))
    .find((path) => isFile(host, path) && host.stat(path)?.executable);
  const program = found && host.realPath(found);
  return program ? { program, files: /^.*?\/node_modules(?=\/)/.exec(program)?.[0] ?? program } : undefined;
}
