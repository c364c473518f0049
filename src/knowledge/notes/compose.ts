import { dump } from "js-yaml";
import type { FileEdit } from "../../host/file-edit.ts";
import { basename, dirname, join } from "../../host/paths.ts";
import { plainText } from "../../host/text.ts";
import { UserError } from "../../host/user-error.ts";
import { fileName } from "../../syntax/formats/names.ts";
import { findSecrets } from "../../syntax/formats/secrets.ts";
import { type Library, MAX_NOTE_BYTES } from "./library.ts";
import { NOTE_FORMAT_VERSION, type Note, type Store } from "./note.ts";
import { recordNumber } from "./record.ts";

export interface Draft {
  readonly title: string;
  readonly body?: string;
  readonly kind?: Note["kind"];
  readonly status?: Note["status"];
  readonly tags?: readonly string[];
  readonly paths?: readonly string[];
  readonly rules?: readonly string[];
  readonly supersedes?: readonly string[];
  readonly byAssistant?: boolean;
}

export type NoteEdit = Extract<FileEdit, { kind: "write" }>;

const MAX_TITLE = 200;
const MAX_SLUG = 50;
const DECISION_OUTLINE = `## Context

What led to this: the incident, the need, the constraint.

## Decision

What we do, in a sentence or two.

## Alternatives

What else was weighed, and why it lost.

## Consequences

What gets easier, what gets harder, and what would make us decide again.`;

const slug = (title: string): string => fileName(title, MAX_SLUG) || "note";

const localDate = (now: Date): string => new Date(+now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

function checkedTitle(typed: string): string {
  const title = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (title === "") throw new UserError("A note needs a title.");
  if (title.length > MAX_TITLE)
    throw new UserError(`A title has at most ${MAX_TITLE} characters. Put the rest in the body.`);
  return title;
}

function checkedEdit(path: string, text: string): NoteEdit {
  if (new TextEncoder().encode(text).length > MAX_NOTE_BYTES)
    throw new UserError("A note holds at most 1 MiB. Nothing was written.");
  if (text.includes("\0")) throw new UserError("The note is not UTF-8 text. Nothing was written.");
  const [secret] = findSecrets(text, path);
  if (secret) {
    throw new UserError(
      `The note holds a secret (${secret.kind}), and notes are shared. Say where it is kept instead. Nothing was written.`,
    );
  }
  return { kind: "write", path, text };
}

/** The file name ends in random characters, so that notes with the same title never collide, even across branches. */
export function planNote(store: Store, draft: Draft, now = new Date()): NoteEdit {
  const title = checkedTitle(draft.title);
  const date = localDate(now);
  const lists = { tags: draft.tags, paths: draft.paths, rules: draft.rules, supersedes: draft.supersedes };
  const header = dump(
    {
      version: NOTE_FORMAT_VERSION,
      kind: draft.kind,
      date,
      status: draft.status ?? "current",
      author: draft.byAssistant ? "assistant" : undefined,
      ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list?.length)),
    },
    { flowLevel: 1, lineWidth: -1 },
  );
  const body = plainText(draft.body ?? "").trim();
  const name = `${date}-${slug(title)}-${crypto.randomUUID().slice(0, 8)}.md`;
  return checkedEdit(join(store.notesFolder, name), `---\n${header}---\n\n# ${title}\n${body ? `\n${body}\n` : ""}`);
}

/** A decision record to fill in: the next of the store's numbered records where it has them, or else a note. */
export function planDecision(library: Library, store: Store, typedTitle: string, now = new Date()): NoteEdit {
  const records = library.notes.filter((note) => note.store === store && note.layout === "record");
  const folder = records.map((note) => dirname(note.file)).sort((a, b) => a.length - b.length)[0];
  const numberOf = (note: Note): number => recordNumber(basename(note.file)) ?? 0;
  const last = records
    .filter((note) => dirname(note.file) === folder)
    .sort((a, b) => numberOf(a) - numberOf(b))
    .at(-1);
  if (!last)
    return planNote(store, { title: typedTitle, kind: "decision", status: "proposed", body: DECISION_OUTLINE }, now);

  const title = checkedTitle(typedTitle);
  const [, prefix = "", digits = ""] = last.id.match(/^(\D*)(\d+)/) ?? [];
  const next = numberOf(last) + 1;
  // Some teams start a record's name with its date, in place of a number.
  const dateSeparator = /^20\d\d(-?)[01]\d\1[0-3]\d\b/.exec(last.id)?.[1];
  const start =
    dateSeparator === undefined
      ? prefix + String(next).padStart(digits.length, "0")
      : localDate(now).replaceAll("-", dateSeparator);
  const path = join(dirname(last.file), `${start}-${slug(title)}.md`);
  const head = /^\d+\. /.test(last.title)
    ? `# ${next}. ${title}\n\nDate: ${localDate(now)}\n\n## Status\n\nProposed`
    : `---\nstatus: proposed\ndate: ${localDate(now)}\n---\n\n# ${title}`;
  return checkedEdit(path, `${head}\n\n${DECISION_OUTLINE}\n`);
}
