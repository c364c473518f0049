import { FAILSAFE_SCHEMA, load, YAMLException } from "js-yaml";
import { basename } from "../../host/paths.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import { nearestName } from "../../syntax/formats/nearest.ts";
import { NOTE_FORMAT_VERSION, type Note, type NoteProblem, STATUSES, type Store } from "./note.ts";
import { recordStatus } from "./record.ts";

type Fields = Readonly<Record<string, unknown>>;

/** A note whose frontmatter is broken still has its text, and is still searched. */
export interface ParsedNote {
  readonly note: Note;
  readonly problems: readonly NoteProblem[];
}

interface Header {
  readonly fields: Fields;
  readonly body: string;
  readonly fault?: { readonly line: number; readonly cause: string };
}

const KEYS = ["version", "kind", "date", "status", "tags", "paths", "rules", "supersedes", "author"];

function splitHeader(text: string): Header {
  if (text.includes("\0")) return { fields: {}, body: "", fault: { line: 1, cause: "it is not UTF-8 text" } };
  if (!/^\s*---[ \t]*\n/.test(text)) return { fields: {}, body: text };
  const [, before = "", yaml, body = ""] = text.match(/^(\s*---[ \t]*\n)([\s\S]*?)^---[ \t]*$([\s\S]*)/my) ?? [];
  if (yaml === undefined) return { fields: {}, body: text, fault: { line: 1, cause: "the closing --- is missing" } };
  try {
    // Every value is read as text, so that `supersedes: 0012` and a date stay as they were typed.
    const fields = load(yaml, { schema: FAILSAFE_SCHEMA }) ?? {};
    return isRecord(fields)
      ? { fields, body }
      : { fields: {}, body, fault: { line: 2, cause: "it is not a list of keys" } };
  } catch (error) {
    const [line, cause] =
      error instanceof YAMLException ? [error.mark?.line ?? 0, error.reason] : [0, "it is nested too deeply"];
    return { fields: {}, body, fault: { line: before.split("\n").length + line, cause } };
  }
}

const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value.trim() : undefined);

function listOf(value: unknown): string[] {
  const items = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.flatMap((item) => textOf(item) || []);
}

/** The line on which a note's frontmatter gives `key`. */
export function lineOfNoteKey(text: string, key: string): number {
  return text.split("\n").findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1;
}

function* fieldFaults(fields: Fields): Generator<[key: string, message: string]> {
  if (Number(fields.version) > NOTE_FORMAT_VERSION) {
    yield [
      "version",
      `This note is in format ${fields.version}, from a later cerrojo, so some of its fields may be missed.`,
    ];
    return;
  }
  for (const key of Object.keys(fields).filter((name) => !KEYS.includes(name))) {
    const meant = nearestName(key, KEYS);
    if (meant) yield [key, `The key \`${key}\` is ignored. Did you mean \`${meant}\`?`];
  }
  const status = textOf(fields.status)?.toLowerCase();
  if (status && !STATUSES.some((known) => known === status)) {
    yield ["status", `The status ${status} is not one of ${STATUSES.join(", ")}, so the note counts as current.`];
  }
}

export function parseNote(store: Store, file: string, saved: string, layout: Note["layout"]): ParsedNote {
  const text = saved.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const { fields, body, fault } = splitHeader(text);
  const id = basename(file).replace(/\.md$/i, "");
  const status = textOf(fields.status);
  const note: Note = {
    id,
    file,
    store,
    layout,
    kind: layout === "record" || textOf(fields.kind) === "decision" ? "decision" : "note",
    title: body.match(/^# +(.+)/m)?.[1]?.trim() ?? textOf(fields.title) ?? id,
    date: (textOf(fields.date) ?? body.match(/^(?:[*-] )?\**(?:Date|Fecha)\b(.*)/im)?.[1])?.match(
      /\d{4}-\d\d-\d\d/,
    )?.[0],
    status: STATUSES.find((known) => known === status?.toLowerCase()) ?? "current",
    tags: listOf(fields.tags),
    paths: listOf(fields.paths).map((pattern) => pattern.normalize().replace(/^\.\//, "/")),
    rules: listOf(fields.rules),
    supersedes: listOf(fields.supersedes),
    supersededBy: [],
    byAssistant: textOf(fields.author) === "assistant",
    body: body.trim(),
  };
  const problems: NoteProblem[] = fault
    ? [{ at: { file, line: fault.line }, message: `The frontmatter is ignored: ${fault.cause}.` }]
    : [];
  if (layout === "record") return { note: { ...note, ...recordStatus(status, body) }, problems };
  for (const [key, message] of fieldFaults(fields))
    problems.push({ at: { file, line: lineOfNoteKey(text, key) }, message });
  return { note, problems };
}
