import { withoutMark } from "../../host/text.ts";

// Separate from json.ts, so that the guard can use these without bundling the parser.
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const NO_FIELDS = {};

/** The value's fields, or none if it is not an object. */
export const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> => (isRecord(value) ? value : NO_FIELDS);

/** Undefined for text that is not JSON. For a file that people edit, `parseJson` also says what is wrong. */
export function jsonIn(text: string): unknown {
  // Callers pass this for a missing file, and an exception is slow.
  if (text === "") return undefined;
  try {
    return JSON.parse(withoutMark(text));
  } catch {
    return undefined;
  }
}
