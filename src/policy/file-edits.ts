import type { Action } from "../effects/action.ts";

export interface Replacement {
  readonly old: string;
  readonly new: string;
  readonly all?: boolean;
}

/** A write by a file tool, which gives the whole new text or the replacements that make it. */
export type WriteAction = Extract<Action, { kind: "write" }> & { readonly edits?: readonly Replacement[] };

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
