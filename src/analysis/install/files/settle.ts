import type { Placement } from "../../../knowledge/agents/locks.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { hasConflictMark } from "./conflict.ts";
import { lineSums, linesByHand } from "./hand-edits.ts";
import { settleJson } from "./json.ts";
import { bodyIn, isMarkdown, markedSpan, replaced } from "./marked.ts";
import { type FileRecord, Obstacle, type Settled } from "./record.ts";
import { SHEBANG, withBlock, withScriptLines } from "./text.ts";
import { type History, settleWhole } from "./whole.ts";
import { withYamlItem } from "./yaml-item.ts";

const BOM = "\uFEFF";

/** A guess for version 1 of the record, which has no sums: outside Markdown, the lines that name cerrojo are ours. */
function sumsWithoutRecord(file: string, present: string, body: string | undefined): string[] {
  if (body === undefined) return lineSums(present);
  return isMarkdown(file) ? [] : lineSums(present.match(/^.*cerrojo.*$/gim)?.join("\n") ?? "");
}

/**
 * Deals with lines that a person added between the marks. In Markdown they move below the marks. In a script or in
 * settings, moving them could change their meaning, so this throws and the file is left alone.
 */
function withoutHandEdits(file: string, text: string, body: string | undefined, known?: FileRecord): Settled {
  const span = markedSpan(text);
  if (!span) return { text };
  const present = bodyIn(text, span);
  const byHand = linesByHand(present, [
    ...lineSums(body ?? ""),
    ...(known?.lines ?? sumsWithoutRecord(file, present, body)),
  ]);
  const line = text.slice(0, span.start).split("\n").length;
  if (hasConflictMark(byHand))
    throw new Obstacle("a merge conflict reaches beyond cerrojo's marks. Resolve it, and sync again.", line);
  if (byHand === "") return { text };
  if (!isMarkdown(file))
    throw new Obstacle(
      "somebody has edited the lines between cerrojo's marks by hand. Move the edits outside the marks, and run this again.",
      line,
    );
  const moved = `\n\n${byHand}`.replaceAll("\n", lineEnding(text));
  return {
    text: replaced(text, { start: span.end, end: span.end }, moved),
    remarks: ["what was written by hand between cerrojo's marks now stands below them, where sync leaves it alone."],
  };
}

function settlePart(file: string, text: string, wanted: readonly Placement[], known?: FileRecord): Settled {
  const [first] = wanted;
  const kind = first?.kind ?? known?.kind;
  if (kind === "block" || kind === "script" || kind === "yaml-item") {
    const bodies = [...new Set(wanted.flatMap((placement) => ("text" in placement ? placement.text : [])))];
    const body = first && bodies.join(kind === "yaml-item" ? "\n" : "\n\n");
    const { text: rest, remarks } = withoutHandEdits(file, text, body, known);
    const done = { remarks, record: body === undefined ? undefined : { kind, lines: lineSums(body) } };
    if (kind === "block") return { ...done, text: withBlock(rest, file, body) };
    if (kind === "script") return { ...done, text: withScriptLines(rest, body) };
    const items = first?.kind === "yaml-item" && body ? { key: first.key, text: body } : undefined;
    return { ...done, text: withYamlItem(rest, items) };
  }
  const entries = wanted.flatMap((one) => ("at" in one ? { kind: one.kind, at: [...one.at], value: one.value } : []));
  const comments = wanted.some((placement) => "comments" in placement && placement.comments);
  return settleJson(text, entries, known, { comments, trailingCommas: file.endsWith(".jsonc") });
}

/** Adds the `wanted` placements to one file, and removes any others that `sync` wrote. No `text` means no file. */
export function settle(
  file: string,
  before: string | undefined,
  wanted: readonly Placement[],
  known: FileRecord | undefined,
  history: History = () => [],
): Omit<Settled, "text"> & { readonly text: string | undefined } {
  const [first] = wanted;
  const kind = first?.kind ?? known?.kind;
  if (kind === "file") {
    const settled = settleWhole(file, before, first?.kind === "file" ? first : undefined, known, history);
    return { ...settled, text: settled.text || undefined };
  }
  if (before === undefined && !first) return { text: undefined };
  const start = kind === "script" ? SHEBANG : "";
  const bom = before?.startsWith(BOM) ? BOM : "";
  const { text, record, remarks, displaced } = settlePart(file, (before ?? start).slice(bom.length), wanted, known);
  const created = before === undefined || known?.created === true;
  if (!record) return { text: created && text.trim() === start.trim() ? undefined : bom + text, remarks };
  return { text: bom + text, remarks, displaced, record: { ...record, ...(created && { created }) } };
}
