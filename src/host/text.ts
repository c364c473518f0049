export interface FileText {
  /** Decoded as UTF-8, as the clients do. A byte order mark stays in the text. */
  readonly text: string;
  /** The real text of a file in UTF-16, as Windows PowerShell saves it. */
  readonly utf16?: string;
}

/** `text` without its byte order mark. */
export const withoutMark = (text: string): string => (text.startsWith("\uFEFF") ? text.slice(1) : text);

/** The same text, whichever editor saved it: no byte order mark, and LF line ends. */
export const plainText = (text: string): string => withoutMark(text).replaceAll("\r\n", "\n");

/** Whether a file of `size` bytes had some that are not UTF-8. A valid file may hold the replacement character too. */
export const lostBytes = (text: string, size: number | undefined): boolean =>
  text.includes("\uFFFD") && new TextEncoder().encode(text).length !== size;

/** A file's text as PowerShell, pip or a compiler reads it: decoded by its byte order mark, and without the mark. */
export const decoded = ({ text, utf16 }: FileText): string => utf16 ?? withoutMark(text);
