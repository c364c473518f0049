import { shortPath } from "../../host/paths.ts";
import { printableLine } from "./terminal.ts";

/** Where the reader stands, so that paths are short. */
export interface Viewpoint {
  readonly cwd: string;
  readonly host: { readonly home: string | undefined };
}

export const shownPath = (path: string, { cwd, host }: Viewpoint): string =>
  printableLine(shortPath(path, cwd, host.home));
