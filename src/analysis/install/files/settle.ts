import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { settleJson } from "./json.ts";
import { type FileRecord, Obstacle, type Settled } from "./record.ts";
import { SHEBANG, withBlock, withScriptLines, withYamlItem } from "./text.ts";

const MARK = "\uFEFF";
const unixText = (text: string): string => text.replaceAll("\r\n", "\n");

/** FNV-1a. It notices an edit; it is no defence against one. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

function settleWhole(
  file: string,
  before: string | undefined,
  wanted: string | undefined,
  known?: FileRecord,
): Settled {
  const isGuard = file.startsWith(`${GUARD_FOLDER}/`);
  if (wanted === undefined) {
    if (before === undefined || isGuard || checksum(unixText(before)) === known?.sum) return { text: "" };
    return { text: before, remarks: ["somebody has edited it, so it stays. Delete it if it is of no more use."] };
  }
  // Git may have checked it out with CRLF, which only a script minds.
  const isSame = before !== undefined && (isGuard ? before : unixText(before)) === wanted;
  if (before !== undefined && !isSame && !known && !isGuard)
    throw new Obstacle("it exists, and cerrojo did not write it. Give it another name.");
  return { text: isSame ? before : wanted, record: { kind: "file", ...(!isGuard && { sum: checksum(wanted) }) } };
}

function settlePart(file: string, text: string, wanted: readonly Placement[], known?: FileRecord): Settled {
  const [first] = wanted;
  const kind = first?.kind ?? known?.kind;
  if (kind === "block" || kind === "script" || kind === "yaml-item") {
    const bodies = [...new Set(wanted.flatMap((placement) => ("text" in placement ? placement.text : [])))];
    const body = first && bodies.join("\n\n");
    const record = first && { kind };
    if (kind === "block") return { text: withBlock(text, file, body), record };
    if (kind === "script") return { text: withScriptLines(text, body), record };
    return { text: withYamlItem(text, first?.kind === "yaml-item" ? first : undefined), record };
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
): Omit<Settled, "text"> & { readonly text: string | undefined } {
  const [first] = wanted;
  const kind = first?.kind ?? known?.kind;
  if (kind === "file") {
    const settled = settleWhole(file, before, first?.kind === "file" ? first.text : undefined, known);
    return { ...settled, text: settled.text || undefined };
  }
  if (before === undefined && !first) return { text: undefined };
  const start = kind === "script" ? SHEBANG : "";
  const mark = before?.startsWith(MARK) ? MARK : "";
  const { text, record, remarks } = settlePart(file, (before ?? start).slice(mark.length), wanted, known);
  const created = before === undefined || known?.created === true;
  if (!record) return { text: created && text.trim() === start.trim() ? undefined : mark + text, remarks };
  return { text: mark + text, remarks, record: { ...record, ...(created && { created }) } };
}
