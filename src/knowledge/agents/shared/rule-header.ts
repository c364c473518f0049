import { isRecord } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import { parseHeader } from "../../../syntax/formats/yaml.ts";
import type { ScopedRule } from "./context-files.ts";
import type { Fields } from "./payload.ts";

interface RuleHeader {
  readonly fields: Fields;
  /** The line of a key, or 1 when it is absent. */
  lineOf(key: string): number;
}

/** A key with a value that is one of `foreign` or a misspelling of `own`, in a header that lacks the key `own`. */
export function strayScope(
  file: string,
  { fields, lineOf }: RuleHeader,
  own: string,
  foreign: readonly string[] = [],
): ScopedRule["strayKey"] {
  const name = Object.keys(fields).find(
    (key) => key !== own && nearestName(key, [own, ...foreign]) && [fields[key]].flat().some(Boolean),
  );
  return name === undefined || fields[own] ? undefined : { name, at: { file, line: lineOf(name) }, instead: own };
}

const MAX_HEADER_LINES = 500;
const KEY_LINE = /^([A-Za-z][\w-]*):(?:\s+(.*))?$/;

/** What is left of a header that is not YAML, such as `applyTo: **`: the first `key: value` line of each key. */
function fieldsByLine(lines: readonly string[]): Fields {
  const pairs = lines.flatMap((line) => {
    const [, key, value] = KEY_LINE.exec(line) ?? [];
    const text = value?.split(" #")[0]?.trim();
    return key && text ? [[key, text.replace(/^(["'])(.*)\1$/, "$2")]] : [];
  });
  return Object.fromEntries(pairs.reverse());
}

/** The frontmatter of a rule of Copilot or Cursor. Unlike in Claude Code, only a whole line of dashes closes it. */
export function readRuleHeader(text: string): RuleHeader {
  const [first, ...rest] = text.split("\n", MAX_HEADER_LINES).map((line) => line.trimEnd());
  const lines = first?.trim() === "---" ? rest.slice(0, Math.max(0, rest.indexOf("---"))) : [];
  const parsed = parseHeader(`${lines.join("\n")}\n`);
  const repeats = "keys" in parsed && new Set(parsed.keys.map(({ name }) => name)).size < parsed.keys.length;
  const fields = "value" in parsed && isRecord(parsed.value) && !repeats ? parsed.value : fieldsByLine(lines);
  return { fields, lineOf: (key) => lines.findIndex((line) => line.startsWith(`${key}:`)) + 2 };
}
