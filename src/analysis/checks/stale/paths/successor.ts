import type { Removal } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import type { Markdown } from "../../../../syntax/markdown/markdown.ts";
import { isShelved } from "../files-in-use.ts";
import { isBelow, nameOf, parentOf, type Tree } from "../tree.ts";
import type { Located } from "./locate.ts";
import { hasExtension, isCode } from "./mentions.ts";

/** Every other folder has one of these, so a namesake elsewhere says nothing. */
const COMMON_NAME =
  /^(?:index|main|mod|lib|page|layout|route|types?|utils?|config|constants|readme|skill|claude|agents|package|tsconfig|__init__|setup|schema|client|server|app|api|helpers?|models?|tests?|settings|errors?|auth|spec|plan)\./i;

/** A command or a skill's page is often named after its subject, as other pages are. */
const PROMPT = /(?:^|\/)(?:commands|skills)\/.*\.md$/;

const only = (paths: readonly string[]): string | undefined => (paths.length === 1 ? paths[0] : undefined);

function namesakeOf(tree: Tree, path: string, within = ""): string | undefined {
  const name = nameOf(path);
  if (!hasExtension(name) || COMMON_NAME.test(name)) return undefined;
  const namesakes = tree.withStemOf(path).filter((real) => nameOf(real) === name && isBelow(within, real));
  return only(namesakes.filter((real) => PROMPT.test(path) || !PROMPT.test(real)));
}

const wordsOf = (name: string): string[] => name.toLowerCase().match(/[a-z]{3,}/g) ?? [];

/** Among several namesakes, the one that differs only in the missing folder, whose name shares a word with that one's. */
function inKindredFolder(tree: Tree, path: string, near: string): string | undefined {
  if (near === "" || !hasExtension(path) || COMMON_NAME.test(nameOf(path))) return undefined;
  const split = (whole: string): string[] => /^([^/]+)\/(.+)/.exec(whole.slice(near.length + 1))?.slice(1) ?? [];
  const [missing = "", rest] = split(path);
  const alike = tree.withStemOf(path).filter((real) => isBelow(near, real) && split(real)[1] === rest);
  return only(alike.filter((real) => wordsOf(split(real)[0] ?? "").some((word) => wordsOf(missing).includes(word))));
}

/** Where a removed path is today. */
export function successorOf(tree: Tree, path: string, { movedTo }: Removal): string | undefined {
  // A copy that was put on the shelf may be all that git's search for renames saw.
  if (movedTo !== undefined && tree.has(movedTo)) return (isShelved(movedTo) && twinOf(tree, path)) || movedTo;
  return twinOf(tree, path) ?? namesakeOf(tree, movedTo ?? path);
}

/** The same folder holds it with another extension, or in another letter case. */
function twinOf(tree: Tree, path: string): string | undefined {
  const bare = (other: string): string => other.replace(/(?<=[^/])\.\w+$/, "").toLowerCase();
  // A module may grow into a folder of its name, or shrink back. A page or a setting beside that folder is something else.
  const isAlike = (real: string): boolean =>
    bare(real) === bare(path) && (hasExtension(real) === hasExtension(path) || isCode(real) || isCode(path));
  return only(tree.withStemOf(path).filter(isAlike));
}

/** `spec/a.md` for `specs/a.md`, and `docs/adr` for `Doc/adr`: only the first folder is wrong, by its case or its plural. */
export function inLikeFolder(tree: Tree, { written, cut, tails }: Located): string | undefined {
  const [, folder, rest] = /^(?:\.?\/)?(\w{3,}?)s?\/(\w.*?)\/?$/.exec(written) ?? [];
  if (!folder || cut || tails.length > 0) return undefined;
  const atTop = [folder, `${folder}s`].flatMap(tree.withStemOf).filter((real) => /^\w+$/.test(real));
  return only(atTop.map((real) => `${real}/${rest}`).filter(tree.has));
}

const linkLabelsOf = memoize(({ links }: Markdown) => new Map(links.map(({ start, label }) => [start, label])));

/** What a path that history does not know was probably meant to be. */
export function lookalikeOf(tree: Tree, mention: Located): string | undefined {
  const { anchored, readings, kind, tails, fromAbove, file, start } = mention;
  // The text of a link often has the path right.
  const label = linkLabelsOf(file.markdown).get(start)?.replaceAll("`", "") ?? "";
  if (label.includes("/") && tree.isFile(label)) return label;
  if (fromAbove !== undefined) return fromAbove;
  const misspelt = inLikeFolder(tree, mention);
  if (misspelt !== undefined) return misspelt;
  const path = anchored ?? (kind === "link" ? readings[0] : undefined);
  if (path === undefined) return undefined;
  let near = parentOf(path);
  while (!tree.isFolder(near)) near = parentOf(near);
  // The whole repository is not "nearby" for a path whose own folder is unknown.
  const around = near.includes("/") || near === parentOf(path) ? parentOf(near) : near;
  const nearby = twinOf(tree, path) ?? only(tails) ?? namesakeOf(tree, path, near) ?? namesakeOf(tree, path, around);
  const anywhere = kind === "run" || kind === "link" ? namesakeOf(tree, path) : undefined;
  return nearby ?? anywhere ?? inKindredFolder(tree, path, near);
}
