// Adds a marked item to a list at the top of a YAML file, and takes it out again so that every byte is as it was.
import { lineFinder } from "../../../syntax/formats/place.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { parseYaml } from "../../../syntax/formats/yaml.ts";
import { appended, insertedAfter, marked, markedSpan, replaced, withoutAppended, withoutInserted } from "./marked.ts";
import { Obstacle } from "./record.ts";

/** The comment on a key that the file did not have. */
const ADDED_KEY = " # added by cerrojo";
/** The comment on a key whose value stood on the same line, as `[]`, `[a, b]` or `a`. That value follows the comment. */
const REWRITTEN_KEY = " # before cerrojo:";

const startsWithItem = (text: string): boolean => /^(?:\s|#[^\n]*\n)*-\s/.test(text);

/** A value of one line as the items of a list, each on a new line. Undefined if the value goes on below. */
function asItems(value: string, eol: string): string | undefined {
  const yaml = parseYaml(`-${value}`);
  if ("error" in yaml || /^\s*[|>&*]/.test(value)) return undefined;
  const items = [yaml.value].flat(2).filter((item) => item !== null);
  return items.map((item) => `${eol}  - ${JSON.stringify(item)}`).join("");
}

function withoutAddedKey(text: string): string {
  const key = new RegExp(`^[\\w-]+:${ADDED_KEY}`, "m").exec(text);
  if (!key) return text;
  const end = key.index + key[0].length;
  return startsWithItem(text.slice(end))
    ? replaced(text, { start: end - ADDED_KEY.length, end }, "")
    : withoutAppended(text, { start: key.index, end });
}

/** A list that people have changed since stays as it is, and only loses the comment. */
function withValueRestored(text: string): string {
  const comment = new RegExp(`${REWRITTEN_KEY}([^\\r\\n]*)`).exec(text);
  if (!comment) return text;
  const [start, end, value = ""] = [comment.index, comment.index + comment[0].length, comment[1]];
  const items = asItems(value, lineEnding(text)) ?? "";
  const isUnchanged = text.startsWith(items, end) && !startsWithItem(text.slice(end + items.length));
  return isUnchanged ? replaced(text, { start, end: end + items.length }, value) : replaced(text, { start, end }, "");
}

/** `text` with `item` first in the list whose key starts at `start`. Undefined where the list has an unusual layout. */
function withFirstItem(text: string, start: number, item: string): string | undefined {
  const [, key = "", value = ""] = /^([^:\r\n]+:)([^\r\n]*)/.exec(text.slice(start)) ?? [];
  const span = { start: start + key.length, end: start + key.length + value.length };
  if (/^\s*(#|$)/.test(value)) {
    const indent = /^(?:[ \t\r]*(?:#[^\n]*)?\n)+( *)-/.exec(text.slice(span.end))?.[1] ?? "  ";
    return insertedAfter(text, span.end, marked(text, item, { indent }));
  }
  const eol = lineEnding(text);
  const items = asItems(value, eol);
  if (items === undefined) return undefined;
  return replaced(text, span, REWRITTEN_KEY + value + eol + marked(text, item, { indent: "  " }) + items);
}

/** The text with `item` in place or, without an item, with the marked lines taken out. */
export function withYamlItem(text: string, item: { readonly key: string; readonly text: string } | undefined): string {
  const span = markedSpan(text);
  if (!item) return span ? withValueRestored(withoutAddedKey(withoutInserted(text, span))) : text;
  const yaml = parseYaml(text);
  if ("error" in yaml) throw new Obstacle(`it is not valid YAML: ${yaml.error}.`, lineFinder(text)(yaml.offset));
  if (span) return replaced(text, span, marked(text, item.text, { indent: /^ */.exec(text.slice(span.start))?.[0] }));

  const key = yaml.keys.findLast(({ name }) => name === item.key);
  const added = key
    ? withFirstItem(text, key.start, item.text)
    : appended(text, `${item.key}:${ADDED_KEY}${lineEnding(text)}${marked(text, item.text, { indent: "  " })}`);
  if (added !== undefined && !("error" in parseYaml(added))) return added;
  const cause = key ? `\`${item.key}\` is not a list with one item to a line` : "a key cannot be added at its end";
  throw new Obstacle(
    `${cause}. Add this under \`${item.key}\` yourself: ${item.text.replace(/\s+/g, " ")}`,
    key && lineFinder(text)(key.start),
  );
}
