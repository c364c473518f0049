import * as v from "valibot";
import { MAX_FILE_BYTES, type ReadProblem } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import { plainText } from "../../../host/text.ts";
import { KEY_REMOVED } from "../keys.ts";
import type { Worker } from "../worker.ts";
import { count, defineTool, described, roomFor } from "./tool.ts";

const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 2000;
const ROOM_FOR_NOTE = 200;
const PROBLEMS: Readonly<Record<ReadProblem, string>> = {
  missing: "does not exist",
  "not-a-file": "is not a file. Use Glob to list a folder",
  "too-large": `is over ${MAX_FILE_BYTES / 2 ** 20} MB. Use Grep, or \`sed -n\` in Bash`,
  unreadable: "cannot be read",
  unknown: "cannot be read",
};
const disk = diskHost();
const file_path = described(v.string(), "Absolute, or from the working folder");

function textOf(path: string): string {
  const content = disk.read(path);
  if ("problem" in content) throw new Error(`${path} ${PROBLEMS[content.problem]}.`);
  if (content.text.includes("\0")) throw new Error(`${path} is not UTF-8 text.`);
  return content.text;
}

const changedAt = (path: string): number | undefined => disk.stat(path)?.modified;
const noteSeen = ({ filesRead }: Worker, path: string): unknown => filesRead.set(path, changedAt(path));
const isKnown = ({ filesRead }: Worker, path: string): boolean => filesRead.get(path) === changedAt(path);

function save(worker: Worker, path: string, text: string): void {
  applyEdits([{ kind: "write", path, text }], "/");
  if (path.endsWith(".md")) worker.instructions.readAgain();
}

export const read = defineTool({
  name: "Read",
  description: "Reads a text file, with line numbers.",
  input: { file_path, offset: count("The first line, from 1"), limit: count("How many lines") },
  run({ file_path: path, offset, limit }, { worker }) {
    const text = worker.run.keys.redact(textOf(path));
    noteSeen(worker, path);
    if (text === "") return "The file is empty.";
    const lines = plainText(text).replace(/\n$/, "").split("\n");
    const first = offset || 1;
    if (first > lines.length) throw new Error(`${path} has only ${lines.length} lines.`);
    const shown: string[] = [];
    let room = roomFor(worker) - ROOM_FOR_NOTE;
    for (const line of lines.slice(first - 1, first - 1 + (limit || MAX_LINES))) {
      const rest = line.length > MAX_LINE_LENGTH ? ` [and ${line.length - MAX_LINE_LENGTH} more characters]` : "";
      const numbered = `${first + shown.length}\t${line.slice(0, MAX_LINE_LENGTH)}${rest}`;
      room -= numbered.length + 1;
      if (room < 0 && shown.length > 0) break;
      shown.push(numbered);
    }
    const next = first + shown.length;
    if (next <= lines.length) shown.push(`[The file has ${lines.length} lines. Read on with offset ${next}.]`);
    return shown.join("\n");
  },
});

export const write = defineTool({
  name: "Write",
  description: "Creates a file, or replaces one that you have read.",
  input: { file_path, content: v.string() },
  run({ file_path: path, content }, { worker }) {
    const exists = disk.stat(path) !== undefined;
    if (exists && !isKnown(worker, path)) {
      const state = worker.filesRead.has(path) ? "has changed since you read it" : "exists";
      throw new Error(`${path} ${state}. Read it before you replace it.`);
    }
    const before = exists && content.includes(KEY_REMOVED) ? textOf(path) : "";
    if (worker.run.keys.redact(before) !== before)
      throw new Error(`${path} holds a key that you saw as ${KEY_REMOVED}, and this would destroy it. Use Edit.`);
    save(worker, path, content);
    noteSeen(worker, path);
    return `${exists ? "Replaced" : "Created"} ${path}.`;
  },
});

export const edit = defineTool({
  name: "Edit",
  description: "Replaces exact text in a file. The text must occur once, unless replace_all is set.",
  input: { file_path, old_string: v.string(), new_string: v.string(), replace_all: v.optional(v.boolean()) },
  run({ file_path: path, old_string: old, new_string: replacement, replace_all: all }, { worker }) {
    if (old === "") throw new Error("old_string is empty. Use Write to create a file.");
    const text = textOf(path);
    // Read shows no carriage returns, so the model sends none.
    const asSaved = (part: string): string =>
      /(?<!\r)\n/.test(text) || !text.includes("\r\n") ? part : part.replace(/\r?\n/g, "\r\n");
    const pieces = text.split(asSaved(old));
    const found = pieces.length - 1;
    if (found === 0) throw new Error(`${path} does not hold old_string. Read it, and copy the text exactly.`);
    if (found > 1 && !all)
      throw new Error(`old_string occurs ${found} times. Give more of its context, or set replace_all.`);
    const wasKnown = isKnown(worker, path);
    save(worker, path, pieces.join(asSaved(replacement)));
    if (wasKnown) noteSeen(worker, path);
    return `Changed ${path} in ${found === 1 ? "one place" : `${found} places`}.`;
  },
});
