import { ancestors, isInside, join } from "../../../host/paths.ts";
import type { Session } from "../session.ts";
import { usesSource } from "./settings/files.ts";
import { managedFolder, userFolder } from "./settings/folders.ts";

export type ExtensionScope = "managed" | "project" | "user";

/** A file among subagents, skills or commands that the client does not use. */
export interface DroppedExtension {
  readonly path: string;
  readonly reason:
    | "unreadable"
    | "no-frontmatter"
    | "frontmatter-ignored"
    | "no-name"
    | "bad-name"
    | "no-description"
    | "bad-hooks"
    | "loose-file"
    | "wrong-case"
    | "too-deep"
    | "overridden";
  /** A clause that follows "because". */
  readonly why: string;
  readonly line: number;
  /** With `overridden`: the file that wins. */
  readonly winner?: string;
}

export interface Extensions<T> {
  readonly active: readonly T[];
  readonly dropped: readonly DroppedExtension[];
}

/** The `.claude` folders of the scopes in `order`. A project's run from the start folder up to the git root. */
export function extensionFolders(session: Session, order: readonly ExtensionScope[]): [ExtensionScope, string][] {
  const { host, cwd } = session;
  const [user, top] = [userFolder(session), host.repository(cwd)?.root ?? "/"];
  const folders = {
    managed: [join(managedFolder(session), ".claude")],
    user: user ? [user] : [],
    project: ancestors(cwd)
      .filter((folder) => isInside(top, folder) && !(host.home && isInside(folder, host.home)))
      .map((folder) => join(folder, ".claude")),
  };
  return order
    .filter((scope) => usesSource(session, scope))
    .flatMap((scope) => folders[scope].map((folder): [ExtensionScope, string] => [scope, folder]));
}

/** Separates the active files from the dropped ones. Of two with the same name, the earlier wins. */
export function firstOfEachName<T extends { readonly name: string; readonly path: string }>(
  found: readonly (T | DroppedExtension)[],
): Extensions<T> {
  const active = new Map<string, T>();
  const dropped: DroppedExtension[] = [];
  for (const one of found) {
    if ("reason" in one) {
      dropped.push(one);
      continue;
    }
    const winner = active.get(one.name)?.path;
    if (!winner) active.set(one.name, one);
    else dropped.push({ path: one.path, reason: "overridden", why: `another is named ${one.name}`, line: 1, winner });
  }
  return { active: [...active.values()], dropped };
}

/** A frontmatter list: a YAML list, or text split at commas and spaces outside parentheses. Undefined when absent. */
export function nameList(value: unknown): string[] | undefined {
  if (value === undefined) return undefined;
  return [value].flat().flatMap((item) => (typeof item === "string" && item.match(/(?:[^\s,(]|\([^)]*\)?)+/g)) || []);
}

export const isTrue = (value: unknown): boolean => value === true || value === "true";
