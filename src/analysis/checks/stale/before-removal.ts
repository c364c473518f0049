import { objectsNamed, type Removal } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import { join, relative } from "../../../host/paths.ts";
import { TEAM_FILE_NAMES } from "../../../knowledge/agents/all.ts";
import type { Project } from "../project.ts";
import type { Located } from "./paths/locate.ts";
import { parentOf } from "./tree.ts";

/** A mention of a path, name, value or task, and the commit that took that away. */
interface Outdated {
  readonly mention: Pick<Located, "file" | "start" | "written">;
  readonly removal: Pick<Removal, "commit">;
}

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

function lineOf({ file: { markdown }, start }: Outdated["mention"]): string {
  const end = markdown.text.indexOf("\n", start);
  return markdown.text.slice(markdown.text.lastIndexOf("\n", start) + 1, end === -1 ? undefined : end);
}

/** What the pages said just before each removal. Starts git once, and not at all when nothing was removed. */
export function beforeRemoval({ root, repository }: Project, all: readonly Outdated[]) {
  function pagesOf({ mention: { file }, removal }: Outdated): string[] {
    const page = relative(root, file.path);
    // Projects move their notes from one of these to the other.
    const twins = file.kind === "instructions" ? TEAM_FILE_NAMES.toReversed() : [];
    return [page, ...twins.map((name) => join(parentOf(page), name))].map((path) => `${removal.commit}^:${path}`);
  }
  const objects = repository ? objectsNamed(repository, all.flatMap(pagesOf)) : new Map<string, string>();
  const textOf = memoize((name: string) => squeezed(objects.get(name) ?? ""));
  const said = (one: Outdated, text: string): boolean => pagesOf(one).some((name) => textOf(name).includes(text));
  // A long line may hold thousands of mentions, and is looked for once.
  const answers = new Map<string, boolean>();
  function hadLine(one: Outdated): boolean {
    const { file, start } = one.mention;
    const key = `${one.removal.commit} ${file.markdown.lineAt(start)} ${file.path}`;
    const answer = answers.get(key) ?? said(one, squeezed(lineOf(one.mention)));
    answers.set(key, answer);
    return answer;
  }
  return {
    /** The page already had this very line, which therefore spoke of a real file. False where git cannot say. */
    hadLine,
    /** The page already named the thing, perhaps in other words. */
    hadMention: (one: Outdated) => said(one, one.mention.written),
  };
}
