/** Replaces the characters from `start` up to `end` of a file's text, as the host reads it. */
export interface TextEdit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** The edits must not overlap. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    pieces.push(text.slice(copied, edit.start), edit.text);
    copied = edit.end;
  }
  return pieces.join("") + text.slice(copied);
}

/** The line ending that a file uses, for text that is added to it. */
export const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
