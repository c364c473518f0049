import { isRecord, type JsonDocument, valueAt } from "../../../../syntax/formats/json.ts";
import type { KeyPath } from "../../../../syntax/formats/place.ts";
import { fieldsOf } from "../../../../syntax/formats/record.ts";
import { GUARDING_EVENTS, readHooks } from "../hooks/config.ts";
import { STRICT_KEYS } from "./keys.ts";

/** Something in a settings file that the client rejects. */
export interface SettingsProblem {
  readonly kind: "unreadable" | "not-json" | "not-an-object" | "wrong-value" | "malformed-hook" | "misplaced-hook";
  readonly line: number;
  readonly path: KeyPath;
  /** A clause, such as "`model` must be text". */
  readonly why: string;
}

/** Guarding hooks that stand where the client does not look. */
export function misplacedEvents(value: unknown, path: KeyPath): KeyPath[] {
  return Object.entries(fieldsOf(value)).flatMap(([key, inner]) => {
    if (!GUARDING_EVENTS.includes(key)) return misplacedEvents(inner, [...path, key]);
    return path.join() !== "hooks" && Array.isArray(inner) && inner.length > 0 ? [[...path, key]] : [];
  });
}

/** Each of these voids a user, project or local file. */
export function settingsProblems(document: JsonDocument): SettingsProblem[] {
  const { value, error } = document;
  if (document.text.trim() === "") return [];
  if (error) return [{ kind: "not-json", line: error.line, path: [], why: `it has ${error.cause}` }];
  const problem = (kind: SettingsProblem["kind"], path: KeyPath, why: string): SettingsProblem => ({
    kind,
    line: document.lineOf(path),
    path,
    why,
  });
  if (!isRecord(value)) return [problem("not-an-object", [], "it is not a JSON object")];
  const wrongValues = [...STRICT_KEYS].flatMap(([key, shape]) => {
    const found = valueAt(value, key.split("."));
    if (found === undefined || shape.fits(found)) return [];
    return problem("wrong-value", key.split("."), `\`${key}\` must be ${shape.expected}`);
  });
  const malformed = readHooks(value.hooks)
    .problems.filter(({ voidsFile }) => voidsFile)
    .map(({ path, why }) => problem("malformed-hook", ["hooks", ...path], why));
  const misplaced = misplacedEvents(value, []).map((path) =>
    problem("misplaced-hook", path, `\`${path.at(-1)}\` is not directly inside the top-level \`hooks\``),
  );
  return [...wrongValues, ...malformed, ...misplaced].sort((a, b) => a.line - b.line);
}
