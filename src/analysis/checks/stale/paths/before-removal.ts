import type { Removal } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join, relative } from "../../../../host/paths.ts";
import type { Project } from "../../project.ts";
import { parentOf } from "../tree.ts";
import type { Located } from "./locate.ts";
import { hasExtension, isPage } from "./mentions.ts";

/** A mention of a path that git shows deleted or moved. */
export interface Removed {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal: Removal;
}

/** `data` is what a program leaves behind, `pages` is Markdown, and `source` is any other file of a project. */
export type Content = "data" | "pages" | "source";

/** The repository just before each removal. */
export interface BeforeRemoval {
  /** The line was already there, so it was written of something real and cannot be telling of its end. False where git cannot say. */
  hadLine(removed: Removed): boolean;
  /** What the file was, or the folder held. `source` where git cannot say. */
  contentOf(removed: Removed): Content;
}

/** No object has this name, so git's answer to it marks where the one before ends. */
const SEPARATOR = "\x01";
const SUBFOLDER_MODE = "40000 ";

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function lineOf({ file: { markdown }, start }: Located): string {
  const end = markdown.text.indexOf("\n", start);
  return markdown.text.slice(markdown.text.lastIndexOf("\n", start) + 1, end === -1 ? undefined : end);
}

/** Starts git once, and not at all when nothing was removed. */
export function beforeRemoval({ root, repository }: Project, all: readonly Removed[]): BeforeRemoval {
  function pagesOf({ mention: { file }, removal }: Removed): string[] {
    const page = relative(root, file.path);
    // Projects move their notes from one of these to the other.
    const twins = file.kind === "instructions" ? ["CLAUDE.md", "AGENTS.md"] : [];
    return [page, ...twins.map((name) => join(parentOf(page), name))].map((path) => `${removal.commit}^:${path}`);
  }
  const folderOf = ({ path, removal }: Removed): string[] => (hasExtension(path) ? [] : [`${removal.commit}^:${path}`]);
  const names = [...new Set(all.flatMap((one) => [...pagesOf(one), ...folderOf(one)]))].filter(
    (name) => !name.includes("\n"),
  );
  const asked = names.map((name) => `${name}\n${SEPARATOR}\n`).join("");
  const answers = asked && repository?.git(["cat-file", "--batch=%(objecttype)"], asked);
  const objects = new Map(answers?.split(`${SEPARATOR} missing\n`).map((object, index) => [names[index], object]));
  const textOf = memoize((name: string) => squeezed(objects.get(name) ?? ""));
  return {
    hadLine: (one) => pagesOf(one).some((name) => textOf(name).includes(squeezed(lineOf(one.mention)))),
    contentOf(one) {
      if (hasExtension(one.path)) return isPage(one.path) ? "pages" : "source";
      const listing = objects.get(folderOf(one)[0]) ?? "";
      const entries = listing.split("\0");
      const isSource = (entry: string): boolean =>
        (hasExtension(entry) && !isPage(entry)) || entry.includes(SUBFOLDER_MODE);
      if (!listing.startsWith("tree\n") || entries.some(isSource)) return "source";
      return entries.some(isPage) ? "pages" : "data";
    },
  };
}
