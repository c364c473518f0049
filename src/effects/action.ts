import { type CellEdit, withCellEdited } from "../syntax/source/notebook.lazy.ts";
import { withHunks } from "./hunks.ts";

export interface Replacement {
  readonly old: string;
  readonly new: string;
  readonly all?: boolean;
}

/** A write by a file tool, which gives the whole new text or the replacements that make it. */
export interface WriteAction {
  readonly kind: "write";
  readonly path: string;
  readonly content?: string;
  readonly edits?: readonly Replacement[];
  /** The file whose text the edits start from, where it moves to `path`. */
  readonly from?: string;
  readonly cell?: CellEdit;
  /** Text that the tool adds. Without `content` or `edits`, it is not known where, or what else changes. */
  readonly fragment?: string;
}

/** Shows the lines that match `pattern` in the file, or in the files below the folder that `glob` selects. */
export interface SearchAction {
  readonly kind: "search";
  readonly path: string;
  readonly glob?: string;
  /** A regular expression. Without it, any file counts as shown. */
  readonly pattern?: string;
}

interface ShellAction {
  readonly kind: "shell";
  readonly command: string;
  readonly cwd?: string;
  /** `system`: the host's `shell`. Without a dialect, a Unix shell on every system. */
  readonly dialect?: "powershell" | "system";
  /** The agent can go on typing into the process, and no hook sees what it types. */
  readonly takesUnseenInput?: boolean;
}

interface ToolAction {
  readonly kind: "tool";
  readonly name: string;
  readonly input?: Readonly<Record<string, unknown>>;
  /** No table says what this tool does, so that is guessed from its input. */
  readonly isUnknown?: boolean;
}

/** What a tool call asks for, in no agent's vocabulary. Paths are absolute, or relative to the call's folder. */
export type Action =
  | ShellAction
  | { readonly kind: "read"; readonly path: string }
  | SearchAction
  | WriteAction
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "fetch"; readonly url: string }
  | ToolAction;

function replaced(text: string, { old, new: next, all }: Replacement): string | undefined {
  // A hunk with no old lines goes at the end.
  if (old === "") return text === "" ? next : `${text.replace(/\n$/, "")}\n${next}\n`;
  if (text.includes(old)) return all ? text.replaceAll(old, () => next) : text.replace(old, () => next);
  const lines = (part: string): string[] => part.replace(/\n$/, "").split("\n");
  return withHunks(text, [{ old: lines(old), new: lines(next), at: 0 }]);
}

/** What the file would hold. Undefined when the action does not say. */
export function textAfter(before: string, { content, edits, cell }: WriteAction): string | undefined {
  if (cell) return withCellEdited(before, cell);
  if (!edits) return content;
  let text: string | undefined = edits.some(({ old }) => old.includes("\r")) ? before : before.replaceAll("\r\n", "\n");
  for (const edit of edits) text = text === undefined ? undefined : replaced(text, edit);
  return text;
}
