import { type ChangedFile, changesSince, lineChanges } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import { join, relative } from "../../../host/paths.ts";
import { TEAM_FILE_NAMES } from "../../../knowledge/agents/all.ts";
import type { Project } from "../project.ts";
import { pagesAboutProject } from "./paths/tallies.ts";
import { isTooLargeToSearch, parentOf } from "./tree.ts";

/** How many earlier commits one question compares with HEAD. */
const MOST_COMMITS = 40;

/** The text that each commit added to each page of the instructions, newest first. Empty in a very large repository. */
export const additions = memoize((project: Project) => {
  const pages = pagesAboutProject(project).flatMap(({ path, kind }) => {
    const page = relative(project.root, path);
    // Projects move their instructions from one of these files to the other.
    return kind === "instructions" ? [page, ...TEAM_FILE_NAMES.map((name) => join(parentOf(page), name))] : page;
  });
  const inside = [...new Set(pages)].filter((page) => !page.startsWith("../"));
  const changes = project.repository && !isTooLargeToSearch(project) ? lineChanges(project.repository, inside) : [];
  return changes.map(({ commit, file, added }) => ({ commit, file, text: added.join("\n") }));
});

/** The first and the last commit that added a text to the instructions. */
export const commitsThatWrote = memoize((project: Project) =>
  memoize((text: string): string[] => {
    const has = (addition: { text: string }): boolean => addition.text.includes(text);
    const first = additions(project).findLast(has);
    return first ? [...new Set([first.commit, (additions(project).find(has) ?? first).commit])] : [];
  }),
);

/**
 * How the files have changed since the instructions came to say each of `texts`: one list for the commit that first
 * wrote it, and one for the commit that last did. Empty where git cannot say, and in a very large repository.
 */
export function changesSinceWritten(project: Project, texts: Iterable<string>): (text: string) => ChangedFile[][] {
  const asked = new Set(texts);
  if (asked.size === 0 || !project.repository) return () => [];
  const commitsOf = commitsThatWrote(project);
  const uses = new Map<string, number>();
  for (const commit of [...asked].flatMap(commitsOf)) uses.set(commit, (uses.get(commit) ?? 0) + 1);
  const mostUsed = [...uses].sort((a, b) => b[1] - a[1]).slice(0, MOST_COMMITS);
  const changes = changesSince(
    project.repository,
    mostUsed.map(([commit]) => commit),
  );
  return (text) =>
    commitsOf(text)
      .map((commit) => changes.get(commit))
      .filter((files) => files !== undefined);
}
