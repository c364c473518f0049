// The filters of jq with which agents edit settings: `.a.b = 1`, `.a += {"b": $c}` and `del(.a)`, joined by `|`.

import { isRecord, jsonIn } from "../../syntax/formats/record.ts";

const STRING = String.raw`"(?:\\.|[^"\\])*"`;
const KEY = String.raw`\.(\w+)|\.?\[(${STRING})\]|\.(${STRING})`;
const STEP = new RegExp(
  String.raw`\s*(?:del\((?<gone>(?:${KEY})+)\)|(?<path>(?:${KEY})+)\s*(?<adds>\+)?=(?<value>(?:${STRING}|[^|"])+))\s*(?:\||$)`,
  "gy",
);
/** A string, or what jq allows beyond JSON: a variable, and a key without quotes. */
const WORD = new RegExp(String.raw`${STRING}|\$(\w+)|(\w+)(?=\s*:)`, "g");

function added(old: unknown, more: unknown): unknown {
  if (Array.isArray(old) && Array.isArray(more)) return [...old, ...more];
  if (isRecord(old) && isRecord(more)) return { ...old, ...more };
  return old === undefined ? more : undefined;
}

/** Undefined where `change` has no answer, or the path leads through something that is no object. */
function changed(value: unknown, [key, ...rest]: readonly string[], change: (old: unknown) => unknown): unknown {
  if (key === undefined) return change(value);
  const fields = value ?? {};
  const inner = isRecord(fields)
    ? changed(Object.hasOwn(fields, key) ? fields[key] : undefined, rest, change)
    : undefined;
  return inner === undefined ? undefined : { ...fields, [key]: inner };
}

/** What jq prints for `text`. `variables` holds JSON. Undefined for any other filter. */
export function editedByJq(text: string, filter: string, variables: ReadonlyMap<string, string>): string | undefined {
  const steps = [...filter.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join("") !== filter) return undefined;
  let json = jsonIn(text);
  for (const { groups: { gone, path = gone ?? "", adds, value = "" } = {} } of steps) {
    if (json === undefined) return undefined;
    const keys = Array.from(path.matchAll(new RegExp(KEY, "g")), ([, a, b, c]) => a ?? String(jsonIn(b ?? c ?? "")));
    const given = jsonIn(value.replace(WORD, (word, name, key) => (key ? `"${key}"` : (variables.get(name) ?? word))));
    // JSON leaves out a key whose value is undefined.
    if (gone) json = changed(json, keys.slice(0, -1), (old) => ({ ...Object(old), [keys.at(-1) ?? ""]: undefined }));
    else json = changed(json, keys, (old) => (adds ? added(old, given) : given));
  }
  return json === undefined ? undefined : `${JSON.stringify(json, null, 2)}\n`;
}
