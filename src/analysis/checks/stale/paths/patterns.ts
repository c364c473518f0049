import { globMatcher } from "../../../../syntax/formats/glob.ts";
import type { Claim } from "../../check.ts";
import type { Project } from "../../project.ts";
import { filesInUse, isGeneric, isMainPage } from "../files-in-use.ts";
import { pointsOfHedges } from "../score.ts";
import { isBelow, isTooLargeToSearch, treeOf } from "../tree.ts";
import { changesSinceWritten } from "../when-written.ts";
import { placeOf } from "./claim.ts";
import { locatedIn } from "./locate.ts";
import { isPage } from "./mentions.ts";
import { hedgesOf } from "./suspects.ts";

/** Matches the paths that fit `pattern`, and those below them. Undefined for a pattern with other marks. */
function matcherOf(pattern: string): ((path: string) => boolean) | undefined {
  const glob = pattern.replace(/\{[^{}/]*\}|<[^<>/]*>/g, "*").replace(/\/$/, "");
  return /^[\w./-]*\*[\w./*-]*$/.test(glob) ? globMatcher([glob, `${glob}/**`]) : undefined;
}

/** Two stand-ins in a file's name, or three in its path, tell how to name a new file. */
const namesNewFile = (pattern: string): boolean => /[{<][^/]*[{<][^/]*$|(?:[{<][^{<]*){3}/.test(pattern);

/** Patterns such as `themes/{brand}/fonts/` whose folder is there, and which matched code when written but match nothing now. */
export function* emptiedPatterns(project: Project): Generator<Claim> {
  if (isTooLargeToSearch(project)) return;
  const empty = filesInUse(project)
    .filter((file) => !isGeneric(file))
    .flatMap((file) => locatedIn(project, file))
    .flatMap((mention) => {
      const { pattern = "", written, readings } = mention;
      const folders =
        pattern === "" || isPage(pattern) || namesNewFile(pattern) ? [] : readings.filter(treeOf(project).isFolder);
      const matches = folders.length > 0 && matcherOf(pattern.slice(written.length));
      if (!matches) return [];
      const fits = (path: string): boolean =>
        folders.some((folder) => isBelow(folder, path) && matches(path.slice(folder.length + 1)));
      return project.files().some(fits) ? [] : { mention, pattern, fits };
    });
  const patterns = empty.map(({ pattern }) => pattern);
  const changesSince = changesSinceWritten(project, patterns);
  for (const { mention, pattern, fits } of empty) {
    const former = changesSince(pattern)
      .at(-1)
      ?.find(({ path, change }) => change === "deleted" && !isPage(path) && fits(path));
    if (!former || pointsOfHedges(hedgesOf(mention), true) < 0) continue;
    yield {
      at: placeOf(mention),
      message: `${pattern} matches nothing now. When this was written, it matched ${former.path}.`,
      severity: isMainPage(project, mention.file) ? undefined : "info",
      cause: former.path,
      change: "review",
      fix: "write the pattern as the files are laid out now, or remove it.",
    };
  }
}
