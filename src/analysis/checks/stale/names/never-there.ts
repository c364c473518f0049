import { isDefinedIn, isSettings, isSource } from "../../../../knowledge/content/definitions.ts";
import type { Project } from "../../project.ts";
import { isGeneric, isPrompt } from "../files-in-use.ts";
import { type Hedge, hedgesAt } from "../hedges.ts";
import { originOf } from "../page-origin.ts";
import { pointsOfHedges } from "../score.ts";
import { nameOf, treeOf } from "../tree.ts";
import { isAmongOwn, isImportedFromOwn, isPlaceToEdit, isUnderFile } from "./claimed.ts";
import { filesOfNames, mayBeComposed, sourceAt, withoutPrefix } from "./code.ts";
import { CONSTANT, isDistinctive, type NameMention, pathsCalled, wordsOfName } from "./mentions.ts";
import { mayBeRecord } from "./stance.ts";

// Most names that no version of the code has are a library's, or made up. These are the few that claim to be its own.

/** `ImportJob` for `ImportDataJob`: the name without one of its middle words, where a file of code is called that and has it. */
export function lookalikeOf(project: Project, name: string): string | undefined {
  const words = /^[A-Z][^_]+$/.test(name) ? wordsOfName(name) : [];
  const shorter = words.slice(1, -1).map((_, index) => words.toSpliced(index + 1, 1));
  const isInItsFile = (parts: string[]): boolean =>
    pathsCalled(project, parts).some((path) => isSource(path) && sourceAt(project, path).text.includes(parts.join("")));
  return shorter.find(isInItsFile)?.join("");
}

/** Whether the text puts it in a file of code. In a file of settings, the text may be telling what to set. */
const isPlaced = (project: Project, { home }: NameMention): boolean =>
  home !== undefined &&
  ["defined", "stated", "used"].includes(home.tie) &&
  treeOf(project).isFile(home.path) &&
  !isSettings(home.path);

/** Beside the project's own names, these words tell what the thing does rather than that it may be missing. */
function describesIt({ name, opensEntry }: NameMention, hedge: Hedge, distance: "close" | "far"): boolean {
  if (hedge === "written" || (hedge === "optional" && CONSTANT.test(name))) return true;
  return opensEntry && distance === "far" && ["created", "example", "conditional"].includes(hedge);
}

/** Undefined for a name that is not worth a word. */
export function severityOfUnknown(project: Project, one: NameMention): "warning" | "info" | undefined {
  const { name, written, home, file, block, start } = one;
  // A qualifier may be a library's, and `FeatureName` stands for any name.
  if (!isDistinctive(name) || written !== name || /[a-z]Name$/.test(name)) return undefined;
  const isClaimed =
    block.kind === "code" ? isImportedFromOwn(project, one) : isAmongOwn(project, one) || isUnderFile(project, one);
  const isEdited = isPlaceToEdit(one);
  const isTied = block.kind !== "code" && (isEdited || isPlaced(project, one) || lookalikeOf(project, name));
  if (!isClaimed && !isTied) return undefined;
  const mayExist =
    [name, ...withoutPrefix(name)].some((word) => filesOfNames(project)?.(word).size !== 0) ||
    (isClaimed && mayBeComposed(project, name)) ||
    (home !== undefined && sourceAt(project, home.path).text.includes(name)) ||
    // It may be short for a longer name, as `Local` for `LocalNode`.
    (isClaimed && project.files().some((path) => nameOf(path).startsWith(name))) ||
    // A page that shows how to write a name may tell how to use or remove it before the code has it.
    file.markdown.blocks.some(({ kind, text }) => kind === "code" && isDefinedIn(text, name));
  // What a step creates or writes is not the place where it does so.
  const hedges = [...hedgesAt(file.markdown, block, start)].filter(
    ([hedge]) => !isEdited || (hedge !== "created" && hedge !== "written"),
  );
  const doubt = pointsOfHedges(
    hedges.filter((hedge) => !isClaimed || !describesIt(one, ...hedge)),
    false,
  );
  if (mayExist || isGeneric(file) || doubt < -4) return undefined;
  // A prompt often has the agent write the name. A kit's page would not have the project's names around it.
  const isOwnPage = !isPrompt(file) && (isClaimed || originOf(project, file) !== "borrowed");
  return doubt === 0 && isOwnPage && !mayBeRecord(one) ? "warning" : "info";
}
