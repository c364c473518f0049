import { memoize } from "../../../../host/lazy.ts";
import { isDefinedIn, isSettings, isSource, VARIABLE } from "../../../../knowledge/content/definitions.ts";
import { groupOf } from "../../../../syntax/markdown/sentences.ts";
import type { Project } from "../../project.ts";
import { isGeneric, isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { originOf } from "../page-origin.ts";
import { hasExtension, isPage } from "../paths/mentions.ts";
import { pointsOfHedges } from "../score.ts";
import { treeOf } from "../tree.ts";
import { definersOf, filesOfNames, filesWithName, sourceAt, withoutPrefix } from "./code.ts";
import { isDistinctive, mentionedNames, type NameMention, wordsOfName } from "./mentions.ts";

// Most names that no version of the code has are a library's, or made up. These are the few that claim to be its own.

/** `ImportJob` for `ImportDataJob`: the name without one of its middle words, where a file of code is called that. */
export function lookalikeOf(project: Project, name: string): string | undefined {
  const words = /^[A-Z][^_]+$/.test(name) ? wordsOfName(name) : [];
  const shorter = words.slice(1, -1).map((_, index) => words.toSpliced(index + 1, 1));
  const filesOf = (parts: string[]) => ["", "_", "-"].flatMap((mark) => treeOf(project).withStemOf(parts.join(mark)));
  return shorter.find((parts) => filesOf(parts).some((path) => hasExtension(path) && !isPage(path)))?.join("");
}

/** For a list or table: how many of its entries open with a name, and with one that the project defines or has. */
const talliesOf = memoize((project: Project) => {
  const entriesOf = memoize((_group: object) => new Map<string, NameMention>());
  for (const one of mentionedNames(project))
    if (one.opensEntry && isDistinctive(one.name)) entriesOf(groupOf(one.block)).set(one.name, one);
  const isDefined = ({ name, home }: NameMention): boolean =>
    [...treeOf(project).withStemOf(name), ...definersOf(project, name)].some(isSource) ||
    (home !== undefined && isDefinedIn(sourceAt(project, home.path).text, name));
  return memoize((group: object) => {
    const entries = [...entriesOf(group).values()];
    const inSource = entries.filter(({ name }) => filesWithName(project, name).some(isSource));
    return { all: entries.length, defined: entries.filter(isDefined).length, inSource: inSource.length };
  });
});

/** Whether the other entries of its list show that the list is of the project's own names. */
function isAmongOwn(project: Project, { name, block, start, opensEntry, isCall }: NameMention): boolean {
  // An item that goes on as a sentence is a step, whose subject may be only a manner of speaking.
  const isStep = /^[^`]*`\** [a-z]/.test(block.text.slice(start - block.start));
  if (!opensEntry || isStep || VARIABLE.test(name)) return false;
  const { all, defined, inSource } = talliesOf(project)(groupOf(block));
  // A key or a tool's name is often derived from another spelling, unlike a function or a type, so it takes more.
  if (isCall || /^[A-Z]+[a-z]/.test(name)) return defined >= 2 && 3 * defined >= 2 * all;
  return name.includes("_") && inSource >= 5 && 4 * inSource >= 3 * all;
}

/** Undefined for a name that is not worth a word. */
export function severityOfUnknown(project: Project, one: NameMention): "warning" | "info" | undefined {
  const { name, written, home, file, block, start } = one;
  // A qualifier may be a library's, and `FeatureName` stands for any name.
  if (block.kind === "code" || !isDistinctive(name) || written !== name || /[a-z]Name$/.test(name)) return undefined;
  const isStated = home !== undefined && ["defined", "stated", "used"].includes(home.tie);
  // In a file of settings, the text may be telling what to set.
  const isPlaced = isStated && treeOf(project).isFile(home.path) && !isSettings(home.path);
  if (!isPlaced && !lookalikeOf(project, name) && !isAmongOwn(project, one)) return undefined;
  const mayExist =
    [name, ...withoutPrefix(name)].some((word) => filesOfNames(project)?.(word).size !== 0) ||
    (home !== undefined && sourceAt(project, home.path).text.includes(name)) ||
    // A page that shows how to write a name may tell how to use or remove it before the code has it.
    file.markdown.blocks.some(({ kind, text }) => kind === "code" && isDefinedIn(text, name));
  const doubt = pointsOfHedges(hedgesAt(file.markdown, block, start), false);
  if (mayExist || isGeneric(file) || doubt < -4) return undefined;
  // A prompt often has the agent write the name.
  return doubt === 0 && !isPrompt(file) && originOf(project, file) !== "borrowed" ? "warning" : "info";
}
