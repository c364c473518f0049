import { isRecord } from "../../../syntax/formats/json.ts";
import type { KeyPath } from "../../../syntax/formats/place.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import { readHooks } from "./hooks/config.ts";
import { misplacedEvents } from "./settings/problems.ts";

function nestedHookList(value: unknown, path: KeyPath): KeyPath[] {
  return Object.entries(fieldsOf(value)).flatMap(([key, inner]) =>
    key === "hooks" && Array.isArray(inner) && inner.length > 0
      ? [[...path, key]]
      : nestedHookList(inner, [...path, key]),
  );
}

/** Claude Code drops a subagent if one of its hooks is malformed and might have been meant to restrict it. */
export function hookFault(fields: Readonly<Record<string, unknown>>): { path: KeyPath; why: string } | undefined {
  const { hooks } = fields;
  if (hooks && !isRecord(hooks)) return { path: ["hooks"], why: "its `hooks` is not a mapping of events" };
  const malformed = isRecord(hooks) ? readHooks(hooks).problems.find(({ voidsFile }) => voidsFile) : undefined;
  if (malformed) return { path: ["hooks", ...malformed.path], why: `in its \`hooks\`, ${malformed.why}` };
  const [path] = [...misplacedEvents(fields, []), ...nestedHookList(fields, [])];
  return path && { path, why: `\`${path.join(".")}\` looks like hooks in the wrong place` };
}
