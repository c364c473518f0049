// Files that `sync` writes whole.

import { applyPatch, structuredPatch } from "diff";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { hasConflictMark } from "./conflict.ts";
import { checksum, lineSums, linesByHand, unixText } from "./hand-edits.ts";
import { type FileRecord, Obstacle, type Settled } from "./record.ts";

type WholeFile = Extract<Placement, { kind: "file" }>;

/** The texts that a file has had in git, the newest first. */
export type History = () => Iterable<string>;

const EDITED =
  "somebody has edited it by hand. Move the edits to cerrojo.toml or to a file of your own, delete this one, and sync again.";

/** The guard's files are always overwritten, and a hand edit is kept as a copy. Bundles are exempt: nobody edits those. */
function settleGuardFile(
  file: string,
  before: string | undefined,
  text: string,
  sum: string | undefined,
  history: History,
): Settled {
  if (file.endsWith(".cjs")) return { text, record: { kind: "file" } };
  const record: FileRecord = { kind: "file", sum: checksum(text) };
  if (!before?.trim() || unixText(before) === text) return { text, record };
  // Version 1 of the record has no sums for these files.
  const [committed = before] = sum === undefined ? history() : [];
  const isEdited = checksum(unixText(before)) !== (sum ?? checksum(unixText(committed)));
  return { text, record, displaced: isEdited ? before : undefined };
}

/** `wanted` with the changes that people have made to the text whose sum is `sum`. */
function withTheirEdits(edited: string, wanted: string, sum: string | undefined, history: History): string | undefined {
  for (const written of history()) {
    if (checksum(written) !== sum) continue;
    return applyPatch(wanted, structuredPatch("", "", written, edited, "", "", { context: 1 })) || undefined;
  }
  return undefined;
}

function settleEditable(
  before: string,
  { text, editableAround = "" }: WholeFile,
  known: FileRecord,
  history: History,
): Settled {
  const record: FileRecord = { kind: "file", sum: checksum(text) };
  if (checksum(unixText(before)) === known.sum || before.trim() === "") return { text, record };
  const kept = known.sum === record.sum ? before : withTheirEdits(unixText(before), text, known.sum, history);
  if (kept === undefined || hasConflictMark(kept))
    throw new Obstacle(
      "somebody has edited it by hand, and the edits do not fit the new text. Rename it, sync again, and copy them over.",
    );
  if (!kept.includes(editableAround))
    throw new Obstacle(`after an edit by hand it no longer runs ${editableAround}. Delete it, and sync again.`);
  return {
    text: kept,
    record,
    remarks: kept === before ? [] : ["what was edited by hand is carried over to its new text."],
  };
}

export function settleWhole(
  file: string,
  before: string | undefined,
  wanted: WholeFile | undefined,
  known: FileRecord | undefined,
  history: History,
): Settled {
  if (file.startsWith(`${GUARD_FOLDER}/`))
    return wanted ? settleGuardFile(file, before, wanted.text, known?.sum, history) : { text: "" };
  const lines = lineSums(wanted?.text ?? "");
  const isEdited = (text: string): boolean =>
    checksum(unixText(text)) !== known?.sum && linesByHand(text, [...lines, ...(known?.lines ?? [])]) !== "";
  if (!wanted) {
    if (before === undefined || !isEdited(before)) return { text: "" };
    return { text: before, remarks: ["somebody has edited it, so it stays. Delete it if it is of no more use."] };
  }
  const { text, editableAround } = wanted;
  const record: FileRecord = editableAround ? { kind: "file", sum: checksum(text) } : { kind: "file", lines };
  // Git may have checked it out with CRLF.
  if (before === undefined || unixText(before) === text) return { text: before ?? text, record };
  if (!known) throw new Obstacle("it exists, and cerrojo did not write it. Give it another name.");
  if (editableAround) return settleEditable(before, wanted, known, history);
  if (isEdited(before)) throw new Obstacle(EDITED);
  return { text, record };
}
