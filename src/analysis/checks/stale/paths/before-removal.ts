import { objectsNamed, type Removal } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join, relative } from "../../../../host/paths.ts";
import { TEAM_FILE_NAMES } from "../../../../knowledge/agents/all.ts";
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

/** Also a name that left the file `path`. */
interface Asked {
  readonly mention: Pick<Located, "file" | "start" | "written">;
  readonly path: string;
  readonly removal: Pick<Removal, "commit">;
}

/** `data` is what a program leaves behind, `pages` is Markdown, and `source` is any other file of a project. */
export type Content = "data" | "pages" | "source";

const SUBFOLDER_MODE = "40000 ";

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function lineOf({ file: { markdown }, start }: Asked["mention"]): string {
  const end = markdown.text.indexOf("\n", start);
  return markdown.text.slice(markdown.text.lastIndexOf("\n", start) + 1, end === -1 ? undefined : end);
}

/** The repository just before each removal. Starts git once, and not at all when nothing was removed. */
export function beforeRemoval({ root, repository }: Project, all: readonly Asked[]) {
  function pagesOf({ mention: { file }, removal }: Asked): string[] {
    const page = relative(root, file.path);
    // Projects move their notes from one of these to the other.
    const twins = file.kind === "instructions" ? TEAM_FILE_NAMES.toReversed() : [];
    return [page, ...twins.map((name) => join(parentOf(page), name))].map((path) => `${removal.commit}^:${path}`);
  }
  const folderOf = ({ path, removal }: Asked): string[] => (hasExtension(path) ? [] : [`${removal.commit}^:${path}`]);
  const names = all.flatMap((one) => [...pagesOf(one), ...folderOf(one)]);
  const objects = repository ? objectsNamed(repository, names) : new Map<string, string>();
  const textOf = memoize((name: string) => squeezed(objects.get(name) ?? ""));
  const said = (one: Asked, text: string): boolean => pagesOf(one).some((name) => textOf(name).includes(text));
  return {
    /** The page already had this very line, which therefore spoke of a real file. False where git cannot say. */
    hadLine: (one: Asked) => said(one, squeezed(lineOf(one.mention))),
    /** The page already named the path, perhaps in other words. */
    hadPath: (one: Asked) => said(one, one.mention.written),
    /** What the file was, or the folder held. `source` where git cannot say. */
    contentOf(one: Asked): Content {
      if (hasExtension(one.path)) return isPage(one.path) ? "pages" : "source";
      const listing = objects.get(folderOf(one)[0] ?? "") ?? "";
      const entries = listing.split("\0");
      const isSource = (entry: string): boolean =>
        (hasExtension(entry) && !isPage(entry)) || entry.includes(SUBFOLDER_MODE);
      if (!listing.startsWith("tree\n") || entries.some(isSource)) return "source";
      return entries.some(isPage) ? "pages" : "data";
    },
  };
}
