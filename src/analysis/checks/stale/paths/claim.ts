import { cited } from "../../../../host/history.ts";
import { dirname, join, relative } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { TextEdit } from "../../../../syntax/formats/text-edit.ts";
import type { Claim, Repair } from "../../check.ts";
import type { Project } from "../../project.ts";
import { isBelow, nameOf, parentOf, treeOf } from "../tree.ts";
import type { Located } from "./locate.ts";
import type { MentionKind } from "./mentions.ts";
import { type MissingPath, missingPaths } from "./missing.ts";

export function placeOf({ file, start }: Pick<Located, "file" | "start">): Place {
  return { file: file.path, line: file.markdown.lineAt(start) };
}

/** What one commit left stale is one finding, or two if `--fix` can mend a part of it. */
export function causedBy(removal: { commit: string } | undefined, repairs?: readonly Repair[]): Partial<Claim> {
  return removal ? { cause: removal.commit.slice(0, 7), change: repairs ? "repair" : "review", repairs } : { repairs };
}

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
  const { file, written, choice, start, kind, fromAbove } = mention;
  const at = placeOf(mention);
  const outcome = OUTCOMES[kind] ?? "so the agent will not find it";
  const unknown = fromAbove === undefined ? "is not in the repository" : "starts from the wrong folder";
  const witness = removal ? `was ${removal.movedTo === undefined ? "deleted" : "moved"} in ${cited(removal)}` : unknown;
  const named = choice ? `${path} (in ${written})` : written;
  const subject = kind === "drawn" || mention.within ? path : named;
  const message = `${subject} ${witness}, ${outcome}.`;
  if (now === undefined) {
    const fix = removal ? "remove the mention, or name what replaced it." : "correct the path, or remove the mention.";
    // Files that lack the same folder are one mistake, and so are a diagram's, a page's bare names, and those
    // that a skill was copied without.
    const isOfPage =
      kind === "drawn" || (kind !== "link" && !written.includes("/")) || (file.kind === "skill" && kind === "link");
    const cause = isOfPage ? file.path : outermostMissing(project, path);
    return { at, message, severity, fix, cause, change: "review", ...causedBy(removal) };
  }
  const text = kind === "drawn" || choice ? now : respelt(project, missing, now);
  const isSameFile = now === fromAbove || now.toLowerCase() === path.toLowerCase();
  const isCertain = isSameFile || (now === removal?.movedTo && removal.movedWhole);
  const isInPlace =
    kind !== "drawn" && !choice && mention.after.length === 0 && file.markdown.text.startsWith(written, start);
  const edits = [...labelEdits(missing, text, now), { start, end: start + written.length, text }];
  const isSafe = isCertain && isInPlace && !mention.isImported && /^[\p{L}\d_./%-]+$/u.test(text);
  const fix = isCertain ? `write \`${text}\`.` : `write \`${text}\`, if that is the one meant.`;
  // So are links that all climb to the wrong folder, and files that all lie in the same other one.
  const cause = now === fromAbove ? "../" : `${parentOf(path)} to ${parentOf(now)}`;
  const change = nameOf(now) === nameOf(path) ? String(isCertain) : undefined;
  const repairs = isSafe ? [{ file: file.path, edits }] : undefined;
  return { at, message, severity, fix, cause, change, ...causedBy(removal, repairs) };
}

export const claimsOfKind = (project: Project, isWanted: (kind: MentionKind) => boolean): Claim[] =>
  missingPaths(project)
    .filter(({ mention }) => isWanted(mention.kind))
    .map((missing) => claimOf(project, missing));
