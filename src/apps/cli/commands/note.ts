import type { Command } from "commander";
import { closest } from "fastest-levenshtein";
import { planRecording } from "../../../analysis/why/record.ts";
import { noteNamed, openSources, type Sources, storeNamed } from "../../../analysis/why/sources.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { readFileSync } from "../../../host/machine/fs.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import type { Note } from "../../../knowledge/notes/note.ts";
import { inFull, type NoteSummary, summaryOf } from "../../../knowledge/notes/summary.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { fold } from "../../../syntax/formats/names.ts";
import { noteHeading, noteText, warnOfProblems, wholeNoteText } from "../../report/notes.ts";
import { print, printJson, warn } from "../../report/terminal.ts";
import { shownPath } from "../../report/viewpoint.ts";
import { collect, wholeNumber } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

interface WriteOptions {
  readonly message?: string;
  readonly tag?: string[];
  readonly path?: string[];
  readonly rule?: string[];
  readonly store?: string;
}

interface ListOptions {
  readonly tag?: string;
  readonly store?: string;
  readonly limit?: number;
  readonly json?: boolean;
}

function here(): Sources {
  const host = diskHost();
  return openSources(host, existingFolder(host));
}

/** It may be a rule still to come, or another repository's, so the note is written all the same. */
function warnOfUnknownRules({ policy }: Sources, typed: readonly string[]): void {
  const ids = policy?.rules.map(({ id }) => id) ?? [];
  for (const id of new Set(typed.filter((one) => !ids.includes(one)))) {
    const holding = ids.filter((known) => fold(known).includes(fold(id)));
    const hint =
      ids.length > 0
        ? `The nearest is ${closest(id, holding.length > 0 ? holding : ids)}.`
        : `No rule loads from a ${POLICY_FILE} here.`;
    warn(`There is no rule ${id}, though the note names it. ${hint}`);
  }
}

function add(title: string, options: WriteOptions, superseded?: string): void {
  const sources = here();
  const old = superseded === undefined ? undefined : noteNamed(sources, superseded);
  const store = storeNamed(sources, options.store ?? old?.store.name);
  const edit = planRecording(sources, store, {
    title,
    body: options.message === "-" ? readFileSync(0, "utf8") : options.message,
    tags: options.tag,
    paths: options.path,
    rules: options.rule,
    supersedes: old && [old.file],
  });
  applyEdits([edit], store.root);
  print(shownPath(edit.path, sources));
  warnOfUnknownRules(sources, options.rule ?? []);
}

function printNotes(
  sources: Sources,
  notes: readonly Note[],
  { json }: ListOptions,
  asText: (notes: NoteSummary[]) => string,
): void {
  const summaries = notes.map((note) => summaryOf(note, sources.library.links));
  if (json) printJson({ notes: summaries, problems: sources.problems() });
  else {
    warnOfProblems(sources.problems(), sources);
    print(asText(summaries));
  }
}

function chosen(sources: Sources, notes: readonly Note[], { tag, store, limit }: ListOptions): Note[] {
  const only = store === undefined ? undefined : storeNamed(sources, store);
  const kept = notes
    .filter((note) => only === undefined || note.store === only)
    .filter((note) => tag === undefined || note.tags.some((own) => fold(own) === fold(tag)));
  return sources.library.links.currentFirst(kept, limit);
}

function list(options: ListOptions): void {
  const sources = here();
  const age = (note: Note): string => `${note.date ?? ""} ${note.id}`;
  const newestFirst = sources.library.notes.toSorted((a, b) => (age(a) < age(b) ? 1 : -1));
  const none = 'No notes. Add one with `cerrojo note add "Title" -m "The reason."`.';
  printNotes(
    sources,
    chosen(sources, newestFirst, options),
    options,
    (notes) => notes.map((note) => noteHeading(note, sources)).join("\n") || none,
  );
}

function search(words: readonly string[], options: ListOptions): void {
  const sources = here();
  const found = chosen(sources, sources.library.search(words.join(" ")), options);
  printNotes(
    sources,
    found,
    options,
    (notes) => notes.map((note) => noteText(note, sources)).join("\n\n") || "No note holds these words.",
  );
}

function show(reference: string, { json }: ListOptions): void {
  const sources = here();
  const note = inFull(noteNamed(sources, reference), sources.library.links);
  if (json) printJson(note);
  else print(wholeNoteText(note, sources));
}

const writing = (command: Command): Command =>
  command
    .option("-m, --message <text>", "the reason; - reads it from standard input")
    .option("--tag <tag>", "a word to find it by (repeatable)", collect)
    .option("--path <pattern>", "a file or folder that it concerns (repeatable)", collect)
    .option("--rule <id>", "a rule that it explains (repeatable)", collect)
    .option("--store <name>", "project, personal, or a shared store as the policy names it");

const listing = (command: Command, limit?: number): Command =>
  command
    .option("--tag <tag>", "only notes with this tag")
    .option("--store <name>", "only notes of this store")
    .option("--limit <count>", "how many to show", wholeNumber, limit)
    .option("--json", "print JSON");

export function configure(command: Command): void {
  const sub = (usage: string, summary: string, example: string): Command =>
    command.command(usage).description(summary).addHelpText("after", `\nExample:\n  cerrojo note ${example}`);
  writing(
    sub(
      "add <title>",
      "Record a reason",
      'add "Migrations are final" --path db/migrations -m "One was edited in March."',
    ),
  ).action((title: string, options: WriteOptions) => add(title, options));
  listing(sub("list", "List notes and decision records, newest first", "list --tag database")).action(list);
  listing(sub("search <words...>", "Find notes by words, identifiers or paths", "search orders contract"), 10).action(
    search,
  );
  sub("show <note>", "Print a note, named by part of its id, its file or its number", "show migrations-are-final")
    .option("--json", "print JSON")
    .action(show);
  writing(
    sub(
      "supersede <note> <title>",
      "Record a reason that takes another's place",
      'supersede 12 "Use SQS" -m "Redis lost jobs."',
    ),
  ).action((old: string, title: string, options: WriteOptions) => add(title, options, old));
}
