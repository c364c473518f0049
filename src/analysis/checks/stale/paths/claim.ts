import { cited } from "../../../../host/history.ts";
import { dirname, join, relative } from "../../../../host/paths.ts";
import type { TextEdit } from "../../../../syntax/formats/text-edit.ts";
import type { Claim } from "../../check.ts";
import type { Project } from "../../project.ts";
import { isBelow, nameOf, parentOf, treeOf } from "../tree.ts";
import type { MentionKind } from "./mentions.ts";
import { type MissingPath, missingPaths } from "./missing.ts";

const OUTCOMES: Partial<Record<MentionKind, string>> = {
  link: "so this link leads nowhere",
  run: "so this command fails",
  drawn: "but this diagram still shows it",
};

/** `now`, written from the folder that the old path was written from. */
function respelt(project: Project, { mention: { written, kind, file }, path }: MissingPath, now: string): string {
  const slash = written.endsWith("/") && !treeOf(project).isFile(now) ? "/" : "";
  if (written.startsWith("../") || (kind === "link" && !written.startsWith("/"))) {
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

const outermostMissing = (project: Project, path: string): string =>
  treeOf(project).isFolder(parentOf(path)) ? path : outermostMissing(project, parentOf(path));

function claimOf(project: Project, missing: MissingPath): Claim {
  const { mention, path, removal, now, severity } = missing;
  const { file, written, start, kind, fromAbove } = mention;
  const at = { file: file.path, line: file.markdown.lineAt(start) };
  const outcome = OUTCOMES[kind] ?? "so the agent will not find it";
  const unknown = fromAbove === undefined ? "is not in the repository" : "starts from the wrong folder";
  const witness = removal ? `was ${removal.movedTo === undefined ? "deleted" : "moved"} in ${cited(removal)}` : unknown;
  const subject = kind === "drawn" || mention.within ? path : written;
  const message = `${subject} ${witness}, ${outcome}.`;
  const folder = parentOf(path);
  if (now === undefined) {
    // Files that one commit deleted, or that lack the same folder, are one mistake.
    const cause = removal?.commit ?? outermostMissing(project, path);
    const fix = removal ? "remove the mention, or name what replaced it." : "correct the path, or remove the mention.";
    return { at, message, cause, severity, fix };
  }
  const text = kind === "drawn" ? now : respelt(project, missing, now);
  const isCertain = now === fromAbove || (now === removal?.movedTo && removal.movedWhole);
  const isInPlace = kind !== "drawn" && mention.after.length === 0 && file.markdown.text.startsWith(written, start);
  const edits = [...labelEdits(missing, text, now), { start, end: start + written.length, text }];
  // So are files that one commit moved, and links that all climb to the wrong folder.
  const move = removal?.commit ?? (now === fromAbove ? "../" : `${folder} to ${parentOf(now)}`);
  return {
    at,
    message,
    cause: move,
    change: removal || nameOf(now) === nameOf(path) ? String(isCertain) : undefined,
    severity,
    fix: isCertain ? `write \`${text}\`.` : `write \`${text}\`, if that is the one meant.`,
    repairs: isCertain && isInPlace && /^[\p{L}\d_./%-]+$/u.test(text) ? [{ file: file.path, edits }] : undefined,
  };
}

export const claimsOfKind = (project: Project, isWanted: (kind: MentionKind) => boolean): Claim[] =>
  missingPaths(project)
    .filter(({ mention }) => isWanted(mention.kind))
    .map((missing) => claimOf(project, missing));
