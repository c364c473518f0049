import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { FileText } from "../text.ts";

/** What the two bytes of UTF-16's mark become in UTF-8. */
const UTF16_MARK = "\uFFFD\uFFFD";

const decode = (bytes: Uint8Array): string => new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);

/** `text` is the file read as UTF-8, which is quickest. Only a file in UTF-16 needs its bytes as well. */
export const fileText = (text: string, bytes: () => Uint8Array): FileText =>
  text.startsWith(UTF16_MARK) ? { text, utf16: decode(bytes()) } : { text };
