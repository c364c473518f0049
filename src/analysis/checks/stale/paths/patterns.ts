import type { Claim } from "../../check.ts";
import type { Project } from "../../project.ts";
import { filesInUse, isGeneric } from "../files-in-use.ts";
import { pointsOfHedges } from "../score.ts";
import { isBelow, isTooLargeToSearch, treeOf } from "../tree.ts";
import { changesSinceWritten } from "../when-written.ts";
import { locatedIn } from "./locate.ts";
import { isPage } from "./mentions.ts";
import { hedgesOf } from "./suspects.ts";

const VARIABLE_PART = /\*\*\/?|\*|\{[^{}/]*\}|<[^<>/]*>/g;
const MOST_VARIABLE_PARTS = 4;

/** Matches the paths that fit `pattern`, and those below them. Undefined for a pattern with other marks. */
function expressionOf(pattern: string): RegExp | undefined {
  const parts = pattern.replace(/\/$/, "").split(VARIABLE_PART);
  const marks = pattern.match(VARIABLE_PART) ?? [];
  if (marks.length === 0 || marks.length > MOST_VARIABLE_PARTS || parts.some((part) => /[^\w./-]/.test(part)))
    return undefined;
  const any = (mark?: string): string => (mark === undefined ? "" : mark.startsWith("**") ? ".*" : "[^/]*");
  return new RegExp(`^${parts.map((part, index) => part.replaceAll(".", "\\.") + any(marks[index])).join("")}(?:/|$)`);
}

/** Patterns such as `themes/{brand}/fonts/` whose folder is there, and which matched code when written but match nothing now. */
export function* emptiedPatterns(project: Project): Generator<Claim> {
  if (isTooLargeToSearch(project)) return;
  const empty = filesInUse(project)
    .filter((file) => !isGeneric(file))
    .flatMap((file) => locatedIn(project, file))
    .flatMap((mention) => {
      const { pattern = "", written, readings } = mention;
      const folders = pattern === "" || isPage(pattern) ? [] : readings.filter(treeOf(project).isFolder);
      const expression = folders.length > 0 && expressionOf(pattern.slice(written.length));
      if (!expression) return [];
      const fits = (path: string): boolean =>
        folders.some((folder) => isBelow(folder, path) && expression.test(path.slice(folder.length + 1)));
      return project.files().some(fits) ? [] : { mention, pattern, fits };
    });
  const changesSince = changesSinceWritten(
    project,
    empty.map(({ pattern }) => pattern),
  );
  for (const { mention, pattern, fits } of empty) {
    const former = changesSince(pattern)
      .at(-1)
      ?.find(({ path, change }) => change === "deleted" && !isPage(path) && fits(path));
    if (!former || pointsOfHedges(hedgesOf(mention), true) < 0) continue;
    yield {
      at: { file: mention.file.path, line: mention.file.markdown.lineAt(mention.start) },
      message: `${pattern} matches nothing now. When this was written, it matched ${former.path}.`,
      fix: "write the pattern as the files are laid out now, or remove it.",
    };
  }
}
