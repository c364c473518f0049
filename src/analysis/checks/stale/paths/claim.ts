import { dirname, join, relative } from "../../../../host/paths.ts";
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
  const slash = written.endsWith("/") ? "/" : "";
  if (written.startsWith("../") || (kind === "link" && !written.startsWith("/"))) {
    return relative(dirname(file.path), join(project.root, now)).replaceAll(" ", "%20") + slash;
  }
  const tail = written.replace(/^\.?\/|\/$/g, "");
  const from = path.endsWith(`/${tail}`) ? path.slice(0, -tail.length - 1) : "";
  const lead = /^\.?\//.exec(written)?.[0] ?? "";
  return isBelow(from, now) ? lead + now.slice(from === "" ? 0 : from.length + 1) + slash : now + slash;
}

function claimOf(project: Project, missing: MissingPath): Claim {
  const { mention, path, removal, now } = missing;
  const severity = missing.isDoubtful ? "info" : undefined;
  const { file, written, start, kind } = mention;
  const at = { file: file.path, line: file.markdown.lineAt(start) };
  const outcome = OUTCOMES[kind] ?? "so the agent will not find it";
  const hasMoved = removal?.movedTo !== undefined;
  const witness = removal
    ? `was ${hasMoved ? "moved" : "deleted"} in ${removal.commit} (${removal.date})`
    : "is not in the repository";
  const subject = kind === "drawn" || mention.within ? path : written;
  const message = `${subject} ${witness}, ${outcome}.`;
  // Files that left a folder together, are all in another, or lack their whole folder, are one mistake.
  const folder = parentOf(path);
  const lone = now === undefined ? path : `${folder} to ${parentOf(now)}`;
  const cause = removal ? `${removal.commit} ${folder}` : treeOf(project).isFolder(folder) ? lone : folder;
  if (now === undefined) {
    return {
      at,
      message,
      cause,
      severity,
      fix: removal ? "remove the mention, or name what replaced it." : "correct the path, or remove the mention.",
    };
  }
  const text = kind === "drawn" ? now : respelt(project, missing, now);
  const isRecorded = now === removal?.movedTo && removal.movedWhole;
  const isCertain = isRecorded && kind !== "drawn" && mention.after.length === 0;
  const isInPlace = file.markdown.text.startsWith(written, start) && /^[\p{L}\d_./%-]+$/u.test(text);
  const edits = [{ start, end: start + written.length, text }];
  return {
    at,
    message,
    cause,
    change: nameOf(now) === nameOf(path) ? `${lone} ${isRecorded}` : undefined,
    severity,
    fix: isRecorded ? `write \`${text}\`.` : `write \`${text}\`, if that is the one meant.`,
    repairs: isCertain && isInPlace ? [{ file: file.path, edits }] : undefined,
  };
}

export const claimsOfKind = (project: Project, isWanted: (kind: MentionKind) => boolean): Claim[] =>
  missingPaths(project)
    .filter(({ mention }) => isWanted(mention.kind))
    .map((missing) => claimOf(project, missing));
