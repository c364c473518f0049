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

const MARK = "\uFEFF";

/** Version 1 of the record has no sums. Outside Markdown, what it wrote either names cerrojo or is still wanted. */
function sumsWithoutRecord(file: string, present: string, body: string | undefined): string[] {
  if (body === undefined) return lineSums(present);
  return isMarkdown(file) ? [] : lineSums(present.match(/^.*cerrojo.*$/gim)?.join("\n") ?? "");
}

/**
 * The text with nothing between the marks that a person wrote. In Markdown their lines move below the marks, where they
 * mean the same. In a script or in settings they might not, so the file is left alone.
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
    const body = first && bodies.join("\n\n");
    const { text: rest, remarks } = withoutHandEdits(file, text, body, known);
    const done = { remarks, record: body === undefined ? undefined : { kind, lines: lineSums(body) } };
    if (kind === "block") return { ...done, text: withBlock(rest, file, body) };
    if (kind === "script") return { ...done, text: withScriptLines(rest, body) };
    return { ...done, text: withYamlItem(rest, first?.kind === "yaml-item" ? first : undefined) };
  }
  const entries = wanted.flatMap((one) => ("at" in one ? { kind: one.kind, at: [...one.at], value: one.value } : []));
  return settleJson(
    text,
    entries,
    known,
    wanted.some((placement) => "comments" in placement && placement.comments),
  );
}

/** One file with exactly the `wanted` placements of ours in it. `text` is undefined for a file that is not, or no longer, there. */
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
  const mark = before?.startsWith(MARK) ? MARK : "";
  const { text, record, remarks, displaced } = settlePart(file, (before ?? start).slice(mark.length), wanted, known);
  const created = before === undefined || known?.created === true;
  if (!record) return { text: created && text.trim() === start.trim() ? undefined : mark + text, remarks };
  return { text: mark + text, remarks, displaced, record: { ...record, ...(created && { created }) } };
}
