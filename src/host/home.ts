import type { Host } from "./host.ts";
import { resolve } from "./paths.ts";

/** Stands in for HOME when only a repository is in view, so that `~/` rules still meet `~/` paths. */
export const homeOf = (host: Host): string => host.home ?? "/~";

/** A path as a person, a tool or a setting gives it, made absolute. It may start with `~`. */
export const absolutePath = (host: Host, cwd: string, path: string): string =>
  path === "~" || path.startsWith("~/") || (host.system === "windows" && path.startsWith("~\\"))
    ? resolve(homeOf(host), `.${path.slice(1)}`)
    : resolve(cwd, path);
