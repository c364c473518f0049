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
  readonly dialect?: "powershell";
  /** The agent can go on typing into the process, and no hook sees what it types. */
  readonly takesUnseenInput?: boolean;
}

/** What a tool call asks for, in no agent's vocabulary. Paths are absolute, or relative to the call's folder. */
export type Action =
  | ShellAction
  | { readonly kind: "read"; readonly path: string }
  | SearchAction
  | WriteAction
  | { readonly kind: "delete"; readonly path: string }
  | { readonly kind: "fetch"; readonly url: string }
  | { readonly kind: "tool"; readonly name: string };

/** What the file would hold. Undefined when the action does not say. */
export function textAfter(before: string, { content, edits }: WriteAction): string | undefined {
  if (!edits) return content;
  let text = edits.some(({ old }) => old.includes("\r")) ? before : before.replaceAll("\r\n", "\n");
  for (const { old, new: next, all } of edits) {
    // The client may match more loosely than this.
    if (!text.includes(old)) return undefined;
    text = all && old ? text.replaceAll(old, () => next) : text.replace(old, () => next);
  }
  return text;
}
