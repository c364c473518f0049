import { memoize } from "../../host/lazy.ts";
import { dirname, join } from "../../host/paths.ts";
import { memoizeRecent } from "../../host/recent.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";

const MAX_REMEMBERED_CHARACTERS = 200_000;

/** `review`, `test` and the lab judge many calls, and compiling a project's ignore files costs more than judging one. */
const matcherOfText = memoizeRecent((text) => gitignoreMatcher(text.split("\n")), MAX_REMEMBERED_CHARACTERS);

/** Tests paths from `root` against the ignore files, as `textOf` gives them. */
export function ignoreRules(root: string, textOf: (file: string) => string | undefined): (path: string) => boolean {
  const patterns: (folder: string) => string[] = memoize((folder: string) => {
    const top = folder === ".";
    const files = top ? [".git/info/exclude", ".gitignore"] : [`${folder}/.gitignore`];
    const lines = files
      .flatMap((file) => textOf(join(root, file))?.split(/\r?\n/) ?? [])
      .filter((line) => /^[^#\s]/.test(line));
    if (top) return lines;
    const anchored = (line: string): string =>
      line.replace(
        /^(!?)(\/?)(.*)/,
        (_, not, slash, rest) => `${not}/${folder}/${slash || /\/./.test(rest) ? "" : "**/"}${rest}`,
      );
    return lines.length > 0 ? [...patterns(dirname(folder)), ...lines.map(anchored)] : patterns(dirname(folder));
  });
  const matcher = memoize((lines: string[]) => matcherOfText(lines.join("\n")));
  return (path) => !path.startsWith("/") && matcher(patterns(dirname(path)))(path);
}
