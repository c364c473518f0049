import { cited } from "../../../../host/history.ts";
import { dirname, join, relative } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { TextEdit } from "../../../../syntax/formats/text-edit.ts";
import type { Claim, Repair } from "../../check.ts";
import type { Project } from "../../project.ts";
import { isShelved } from "../files-in-use.ts";
import { isBelow, nameOf, parentOf, treeOf } from "../tree.ts";
import { type Located, ON_ONE_MACHINE } from "./locate.ts";
import type { MentionKind } from "./mentions.ts";
import { type MissingPath, missingPaths } from "./missing.ts";

export function placeOf({ file, start }: Pick<Located, "file" | "start">): Place {
  return { file: file.path, line: file.markdown.lineAt(start) };
}

/** What one commit left stale is one finding, whichever check finds it. */
const commitCause = ({ commit }: { commit: string }): string => commit.slice(0, 7);

export function causedBy(removal: { commit: string } | undefined, repairs?: readonly Repair[]): Partial<Claim> {
  return removal ? { cause: commitCause(removal), change: "review", repairs } : { repairs };
}

const OUTCOMES: Partial<Record<MentionKind, string>> = {
  link: "so this link leads nowhere",
  run: "so this command fails",
  drawn: "but this diagram still shows it",
};

/** `now`, written from the folder that the old path was written from. */
function respelt(project: Project, { mention, path }: MissingPath, now: string): string {
  const { written, kind, file, fromAbove } = mention;
  const slash = written.endsWith("/") && !treeOf(project).isFile(now) ? "/" : "";
  if (written.startsWith("../") || (kind === "link" && (!written.startsWith("/") || fromAbove))) {
    return relative(dirname(file.path), join(project.root, now)).replaceAll(" ", "%20") + slash;
  }
  const tail = written.replace(/^\.?\/|\/$/g, "");
  const from = path.endsWith(`/${tail}`) ? path.slice(0, -tail.length - 1) : "";
  const lead = /^\.?\//.exec(written)?.[0] ?? "";
  return isBelow(from, now) ? lead + now.slice(from === "" ? 0 : from.length + 1) + slash : now + slash;
}

/** A link's text often repeats its target, as written or from the root. Left alone, it would still show the old path. */
function labelEdits({ mention: { file, start, written }, path }: MissingPath, target: string, now: string): TextEdit[] {
  const link = file.markdown.links.find((one) => one.start === start);
  const label = link?.label.replaceAll("`", "");
  if (label !== written && label !== path) return [];
  const at = file.markdown.text.lastIndexOf(label, start - label.length);
  return at === -1 ? [] : [{ start: at, end: at + label.length, text: label === path ? now : target }];
}

const isRetired = (path: string): boolean => isShelved(path) || /(?:^|\/)legacy\//.test(path);

const outermostMissing = (project: Project, path: string): string =>
  treeOf(project).isFolder(parentOf(path)) ? path : outermostMissing(project, parentOf(path));

/** One mistake: what one commit removed, what lies in one missing folder, an outdated diagram, and what one section made up. */
function causesOf(project: Project, { mention, path, removal, now }: MissingPath): string[] {
  const { file, written, kind, block, fromAbove } = mention;
  const folder = outermostMissing(project, path);
  const section = `${file.path} ${block.heading?.start}`;
  if (removal) return [commitCause(removal), folder, ...(kind === "drawn" ? [section] : [])];
  if (now !== undefined && now === fromAbove) return ["../"];
  // So are a page's bare names, and the files that a skill was copied without.
  const isOfPage = kind === "link" ? file.kind === "skill" : kind === "drawn" || !written.includes("/");
  const move = now !== undefined && nameOf(now) === nameOf(path) ? `${parentOf(path)} to ${parentOf(now)}` : [];
  return [folder, section, isOfPage ? file.path : [], move].flat();
}

function claimOf(project: Project, missing: MissingPath): Claim {
  const { mention, path, removal, now, severity } = missing;
  const { file, written, choice, start, kind, fromAbove } = mention;
  const claim = { at: placeOf(mention), severity, cause: causesOf(project, missing), change: "review" };
  const outcome = OUTCOMES[kind] ?? "so the agent will not find it";
  const wrongStart = ON_ONE_MACHINE.test(written)
    ? "is a place on one person's machine"
    : "starts from the wrong folder";
  const unknown = fromAbove === undefined ? "is not in the repository" : wrongStart;
  const witness = removal ? `was ${removal.movedTo === undefined ? "deleted" : "moved"} in ${cited(removal)}` : unknown;
  const named = choice ? `${path} (in ${written})` : written;
  const subject = kind === "drawn" || mention.within ? path : named;
  const message = `${subject} ${witness}, ${outcome}.`;
  if (now === undefined) {
    const fix = removal ? "remove the mention, or name what replaced it." : "correct the path, or remove the mention.";
    return { ...claim, message, fix };
  }
  const text = kind === "drawn" || choice ? now : respelt(project, missing, now);
  // A link to its author's disk may have meant some other project there.
  const isSameFile = (now === fromAbove && !ON_ONE_MACHINE.test(written)) || now.toLowerCase() === path.toLowerCase();
  const isCertain = isSameFile || (now === removal?.movedTo && removal.movedWhole && !isRetired(now));
  const isInPlace =
    kind !== "drawn" && !choice && mention.after.length === 0 && file.markdown.text.startsWith(written, start);
  const edits = [...labelEdits(missing, text, now), { start, end: start + written.length, text }];
  const isSafe = isCertain && isInPlace && !mention.isImported && /^[\p{L}\d_./%-]+$/u.test(text);
  const fix = isCertain ? `write \`${text}\`.` : `write \`${text}\`, if that is the one meant.`;
  return { ...claim, message, fix, repairs: isSafe ? [{ file: file.path, edits }] : undefined };
}

export const claimsOfKind = (project: Project, isWanted: (kind: MentionKind) => boolean): Claim[] =>
  missingPaths(project)
    .filter(({ mention }) => isWanted(mention.kind))
    .map((missing) => claimOf(project, missing));
