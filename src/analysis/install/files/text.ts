import { lineFinder } from "../../../syntax/formats/place.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { parseToml } from "../../../syntax/formats/toml.ts";
import { parseYaml } from "../../../syntax/formats/yaml.ts";
import {
  appended,
  insertedAfter,
  isMarkdown,
  marked,
  markedSpan,
  replaced,
  withoutAppended,
  withoutInserted,
} from "./marked.ts";
import { Obstacle } from "./record.ts";

// Each function gives the text with `body` in place or, without a body, with the marked lines taken out.

export function withBlock(text: string, file: string, body: string | undefined): string {
  const span = markedSpan(text);
  if (body === undefined) return span ? withoutAppended(text, span) : text;
  const lines = marked(text, body, { markdown: isMarkdown(file) });
  // A formatter may have folded the lines of a block. It still says the same.
  const words = (block: string): string => block.replace(/\s+/g, " ");
  if (span && /\.md$/i.test(file) && words(text.slice(span.start, span.end)) === words(lines)) return text;
  const after = span ? replaced(text, span, lines) : appended(text, lines);
  const error = file.endsWith(".toml") ? (parseToml(text).error ?? parseToml(after).error) : undefined;
  if (error) throw new Obstacle(`it would not be valid TOML: ${error.cause}.`, error.line);
  return after;
}

export const SHEBANG = "#!/bin/sh\n";
const SHELL = /^#![^\n]*\b(?:ba|da|k|z|a)?sh\b/;
/** The first line, and the one with which husky 8 starts the script over. */
const PRELUDE = /^#![^\r\n]*(?:(?:\r?\n)+\. [^\r\n]*husky\.sh"?(?=\r?\n|$))?/;

export function withScriptLines(text: string, body: string | undefined): string {
  const span = markedSpan(text);
  if (body === undefined) return span ? withoutInserted(text, span) : text;
  if (text.startsWith("#!") && !SHELL.test(text))
    throw new Obstacle("it is not a shell script. Make it call `sh .cerrojo/guard.sh` with the hook's name.", 1);
  const lines = marked(text, body);
  return span ? replaced(text, span, lines) : insertedAfter(text, PRELUDE.exec(text)?.[0].length, lines);
}

const ADDED_KEY = " # added by cerrojo";

function withoutYamlItem(text: string): string {
  const span = markedSpan(text);
  if (!span) return text;
  const rest = withoutInserted(text, span);
  const key = new RegExp(`^[\\w-]+:${ADDED_KEY}`, "m").exec(rest);
  if (!key) return rest;
  const end = key.index + key[0].length;
  const hasItems = /^(?:\s|#[^\n]*\n)*-\s/.test(rest.slice(end));
  return hasItems
    ? replaced(rest, { start: end - ADDED_KEY.length, end }, "")
    : withoutAppended(rest, { start: key.index, end });
}

export function withYamlItem(text: string, item: { readonly key: string; readonly text: string } | undefined): string {
  if (!item) return withoutYamlItem(text);
  const yaml = parseYaml(text);
  if ("error" in yaml) throw new Obstacle(`it is not valid YAML: ${yaml.error}.`, lineFinder(text)(yaml.offset));
  const span = markedSpan(text);
  const indentAt = (offset: number): string => /^ */.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
  if (span) return replaced(text, span, marked(text, item.text, { indent: indentAt(span.start) }));
  const key = yaml.keys.find(({ name }) => name === item.key);
  const byHand = `Add this under \`${item.key}\` yourself: ${item.text.replace(/\s+/g, " ")}`;
  if (!key) {
    const added = appended(
      text,
      `${item.key}:${ADDED_KEY}${lineEnding(text)}${marked(text, item.text, { indent: "  " })}`,
    );
    if ("error" in parseYaml(added)) throw new Obstacle(`a key cannot be added at its end. ${byHand}`);
    return added;
  }
  const keyLine = /^[^:\r\n]+:[ \t]*(?:#[^\r\n]*)?(?=\r?\n|$)/.exec(text.slice(key.start))?.[0];
  const next = text
    .slice(key.start)
    .split("\n")
    .slice(1)
    .find((line) => /^\s*[^\s#]/.test(line));
  const indent = next?.match(/^ *(?=-)/)?.[0] ?? "  ";
  const added = keyLine && insertedAfter(text, key.start + keyLine.length, marked(text, item.text, { indent }));
  if (added && !("error" in parseYaml(added))) return added;
  throw new Obstacle(`\`${item.key}\` is not a list with one item to a line. ${byHand}`, lineFinder(text)(key.start));
}
