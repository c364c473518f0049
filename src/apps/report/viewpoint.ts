import { shortPath } from "../../host/paths.ts";
import { printableLine } from "./terminal.ts";

/** Gives a path as the reader would write it. */
export type Show = (path: string) => string;

/** The reader's folder and HOME, from which paths are shortened. */
export interface Viewpoint {
  readonly cwd: string;
  readonly host: { readonly home: string | undefined };
}

export const shownPath = (path: string, { cwd, host }: Viewpoint): string =>
  printableLine(shortPath(path, cwd, host.home));
