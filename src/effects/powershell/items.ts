// Files and folders as PowerShell names, lists, reads and writes them.

import { basename, dirname, extname } from "../../host/paths.ts";
import { childOf } from "../below.ts";
import { entriesBelow, kindOf, read, write } from "../files.ts";
import { type Flow, flow, type Origin } from "../flow.ts";
import { isKnown } from "../unknown.ts";
import { homeOf, isOutOfSight, pathOf } from "../windows-shells.ts";
import type { Scope } from "./scope.ts";
import { type Item, traced, UNKNOWN, type Value } from "./values.ts";

/** A path as a cmdlet takes it. */
export const located = (scope: Scope, typed: string): string =>
  pathOf(
    scope,
    typed
      .replace(/^[\w.\\]*FileSystem::/i, "")
      .replace(/^~(?=[\\/]|$)/, () => homeOf(scope))
      .replace(/^temp:/i, "/tmp/"),
  );

export const itemAt = (scope: Scope, path: string): Item => ({
  kind: "item",
  path,
  isFolder: kindOf(scope, path) === "folder",
});

/** What is in a folder, down to `depth` more levels. `hides` names what is neither given nor entered. */
export function childrenOf(scope: Scope, folder: string, depth: number, hides?: (name: string) => boolean): Item[] {
  if (isOutOfSight(scope, folder)) return [{ kind: "item", path: childOf(folder, "*"), isFolder: false }];
  const isShown = (path: string): boolean => !hides?.(basename(path));
  const enter = (path: string): boolean => isShown(path) && path.slice(folder.length + 1).split("/").length <= depth;
  const found = entriesBelow(scope, folder, enter).filter(({ path }) => isShown(path));
  return found.map(({ path, kind }) => ({ kind: "item", path, isFolder: kind === "folder" }));
}

export const stemOf = (path: string): string => basename(path).replace(/\.[^.]*$/, "");
export const extensionOf = (path: string): string =>
  isKnown(basename(path)) ? extname(`x${basename(path)}`) : UNKNOWN;

export function propertyOfItem(scope: Scope, { path, isFolder }: Item, name: string): Value {
  if (/^(fullname|path|providerpath|pspath)$/.test(name)) return path;
  if (/^(name|pschildname)$/.test(name)) return basename(path);
  if (/^(directory|parent)$/.test(name)) return { kind: "item", path: dirname(path), isFolder: true };
  if (/^(directoryname|psparentpath)$/.test(name)) return dirname(path);
  if (name === "basename") return isFolder ? basename(path) : stemOf(path);
  if (name === "extension") return extensionOf(path);
  if (name === "psiscontainer") return isFolder;
  if (name === "exists") return exists(scope, path) ?? UNKNOWN;
  const isAsOnHost = name === "length" && !isFolder && isKnown(path) && scope.world.disk.isUntouched(path);
  return (isAsOnHost ? scope.world.host.stat(path)?.size : undefined) ?? UNKNOWN;
}

/** Undefined where it is not known. */
export function exists(scope: Scope, path: string, kind?: "file" | "folder"): boolean | undefined {
  const found = kindOf(scope, path);
  if (found) return kind === undefined || found === kind;
  return isOutOfSight(scope, path) || scope.world.disk.unsure ? undefined : false;
}

export function wholeText(scope: Scope, path: string): Value {
  const { text, origins } = read(scope, path);
  return traced(text(), origins);
}

/**
 * Writes a file. Text that was made from the same file is an edit of it: nothing is shown, and nothing replaced.
 * `isVerbatim`: the script chose the line endings, so a difference in them is a change.
 */
export function save(scope: Scope, path: string, content: Flow, append = false, isVerbatim = false): void {
  const real = isKnown(path) ? scope.world.disk.real(path) : path;
  const isOwn = (origin: Origin): boolean => origin.kind === "file" && origin.effect.path === real;
  const others = content.origins.filter((origin) => !isOwn(origin));
  const isEdit = others.length < content.origins.length;
  if (!isEdit) write(scope, path, content, { append });
  else {
    const before = scope.world.disk.content(real);
    // A loop that rewrites every file of a folder changes only those in which it finds something.
    const compared = ({ text }: Flow): string => (isVerbatim ? text() : plain(text()));
    const counts = (): boolean => append || !isKnown(content.text()) || compared(content) !== compared(before);
    write(scope, path, flow(content.text, others), { append, edits: true, counts });
  }
}

const plain = (text: string): string => text.replaceAll("\r\n", "\n").replace(/\n$/, "");
