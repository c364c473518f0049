import { lex } from "../../syntax/source/lex.ts";
import type { Source } from "./source.ts";

/** The text with spaces in place of its comments. */
export function withoutComments(source: Source): string {
  return lex(source).uncommented;
}
