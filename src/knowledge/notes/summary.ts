import { maskSecrets } from "../../syntax/formats/secrets.ts";
import type { Links } from "./links.ts";
import type { Note, Status } from "./note.ts";

/** A note as it is shown to a person or an assistant. No field holds a secret's value. */
export interface NoteSummary {
  readonly id: string;
  readonly title: string;
  readonly kind: Note["kind"];
  readonly date: string | undefined;
  readonly status: Status;
  readonly supersededBy: readonly string[];
  readonly byAssistant: boolean;
  readonly tags: readonly string[];
  readonly paths: readonly string[];
  readonly rules: readonly string[];
  readonly store: string;
  readonly file: string;
  /** The outcome of a decision, or the opening of a note. */
  readonly gist: string;
}

const GIST_LENGTH = 320;
const OUTCOME = /^#{2,3} +(?:Decision(?: Outcome)?|Decisi[oó]n)[ \t]*$/im;

function gistOf(body: string): string {
  const from = body.slice(Math.max(0, body.search(OUTCOME)));
  const paragraphs = maskSecrets(from.slice(0, 20_000))
    .replace(/^#.*/gm, "")
    .split(/\n\s*\n/);
  const [first = "", second = ""] = paragraphs
    .map((text) => text.trim())
    .filter((text) => text !== "" && !text.startsWith("<!--"));
  const text = (first.endsWith(":") ? `${first} ${second}` : first).replace(/\s+/g, " ");
  return text.length > GIST_LENGTH ? `${text.slice(0, GIST_LENGTH).replace(/ \S*$/, "")}…` : text;
}

export function summaryOf(note: Note, links: Links): NoteSummary {
  return {
    id: note.id,
    title: maskSecrets(note.title),
    kind: note.kind,
    date: note.date,
    status: links.status(note),
    supersededBy: links.successors(note).map(({ id }) => id),
    byAssistant: note.byAssistant,
    tags: note.tags.map(maskSecrets),
    paths: note.paths.map(maskSecrets),
    rules: note.rules.map(maskSecrets),
    store: note.store.name,
    file: note.file,
    gist: gistOf(note.body),
  };
}

export const inFull = (note: Note, links: Links): NoteSummary & { readonly text: string } => ({
  ...summaryOf(note, links),
  text: maskSecrets(note.body),
});
