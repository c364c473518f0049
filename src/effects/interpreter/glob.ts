import { escapeWildcards, hasWildcard, wildcard } from "../../syntax/shell/patterns.ts";
import { below } from "../below.ts";
import { absolute, type Context, spend } from "../context.ts";
import { isKnown } from "../unknown.ts";

/** The paths that a pattern matches on the disk, spelled as the pattern spells them. */
export function glob(context: Context, pattern: string, settings = context.shell.settings): string[] {
  const { disk } = context.world;
  if (!isKnown(absolute(context, pattern)) || pattern.length > 1000) return [];
  const segments = pattern.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const end = index === segments.length - 1 ? "" : "/";
    if (!hasWildcard(segment)) {
      found = found.map((start) => start + segment.replace(/\\(.)/gs, "$1") + end);
      continue;
    }
    const matches = wildcard(segment);
    const visible = (name: string): boolean =>
      !name.startsWith(".") || /^\\?\./.test(segment) || settings.includes("dotglob");
    found = found.flatMap((start) => {
      const folder = absolute(context, start || ".");
      if (segment === "**" && settings.includes("globstar")) {
        const entries = [...below(disk, folder)].filter(({ kind }) => !end || kind === "folder");
        spend(context.world, 0, entries.length);
        const names = entries.map(({ path }) => path.slice(folder.length + 1));
        return [
          ...(end ? [start] : []),
          ...names.filter((name) => name.split("/").every(visible)).map((name) => start + name + end),
        ];
      }
      const entries = disk.list(folder);
      spend(context.world, 0, entries.length + 1);
      return entries.filter(({ name }) => visible(name) && matches(name)).map(({ name }) => start + name + end);
    });
  }
  return hasWildcard(segments.at(-1) ?? "") ? found : found.filter((path) => disk.kind(absolute(context, path)));
}

/** For a program that expands patterns itself: the matches, or else the operand as it is. */
export function globbed(context: Context, operand: string): string[] {
  const found = operand === escapeWildcards(operand) ? [] : glob(context, operand, ["globstar"]);
  return found.length > 0 ? found : [operand];
}
