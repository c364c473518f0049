// A Jupyter notebook is JSON, in which each line of code is a string.

import { jsonIn } from "../formats/record.ts";

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const TYPE_OR_SOURCE = new RegExp(
  String.raw`"cell_type":\s*"(\w+)"|"source":\s*(${STRING}|\[(?:\s*${STRING},?)*\s*\])`,
  "g",
);

/** The notebook with the code of its cells as plain text. As Jupyter saves a file, each line keeps its number. */
export function withPlainCode(notebook: string): string {
  let type: string | undefined;
  return notebook.replace(TYPE_OR_SOURCE, (whole, named?: string, source?: string) => {
    type = named ?? type;
    const lines = source !== undefined && type === "code" ? [jsonIn(source) ?? []].flat() : [];
    return lines.length > 0 ? `"source": [\n${lines.join("")}\n]` : whole;
  });
}

export interface CellEdit {
  /** The cell to replace or delete, or after which to insert. `cell-N` is a place, in a notebook without ids. */
  readonly id?: string;
  /** `replace`, `insert` or `delete`. */
  readonly mode: string;
  readonly type?: string;
  readonly source: string;
}

/** Undefined where the text is no notebook, or has no such cell. */
export function withCellEdited(text: string, { id, mode, type, source }: CellEdit): string | undefined {
  const notebook = Object(jsonIn(text));
  const { cells } = notebook;
  if (!Array.isArray(cells)) return undefined;
  const at = cells.findIndex((cell, place) => id !== undefined && [cell?.id, `cell-${place}`].includes(id));
  const lines = source.split(/(?<=\n)/);
  if (mode === "insert") cells.splice(at + 1, 0, { cell_type: type ?? "code", source: lines });
  else if (at === -1) return undefined;
  else if (mode === "delete") cells.splice(at, 1);
  else cells[at] = { ...cells[at], cell_type: type ?? cells[at].cell_type, source: lines };
  return JSON.stringify(notebook, null, 1);
}
