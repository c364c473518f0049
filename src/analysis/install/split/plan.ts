import { type FileEdit, TEMPORARY_ENDING } from "../../../host/file-edit.ts";
import { type Host, isFolder, readText } from "../../../host/host.ts";
import { basename, dirname, join, relative } from "../../../host/paths.ts";
import { commandFile, LIVE_IN_A_SKILL, ruleFile, skillFile } from "../../../knowledge/agents/claude/templates.ts";
import { type NoteEdit, planNote } from "../../../knowledge/notes/compose.ts";
import type { Store } from "../../../knowledge/notes/note.ts";
import { fileName } from "../../../syntax/formats/names.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { withoutMarkup } from "../../../syntax/markdown/sentences.ts";
import { explanationsIn } from "./explanations.ts";
import { type Pins, pinsOf, type Section, sectionsOf } from "./sections.ts";
import { isProcedure, type Layout, layoutOf, subjectOf } from "./subject.ts";

export interface Source {
  readonly host: Host;
  /** The real path. */
  readonly path: string;
  readonly markdown: Markdown;
  /** The folder that it is about, which gets the new files in its `.claude`. */
  readonly base: string;
  /** Relative to `base`. */
  readonly files: readonly string[];
  /** With a store, long explanations become notes in it. */
  readonly store?: Store;
}

/** A section that moves. */
export interface Part {
  readonly kind: "rule" | "skill" | "note";
  readonly title: string;
  readonly path: string;
  readonly from: number;
  /** Its last line. */
  readonly through: number;
  /** Of a rule, relative to the base. */
  readonly patterns?: readonly string[];
  readonly why: string;
  /** How many of its lines stay in the file. */
  readonly kept: number;
  readonly tokens: number;
}

export interface Split {
  readonly parts: readonly Part[];
  /** The sections that still load in every session, the largest first. */
  readonly staying: readonly { readonly title: string; readonly tokens: number }[];
  /** The new files come first, so that a fault halfway loses nothing. */
  readonly edits: readonly FileEdit[];
}

type Move = Pick<Part, "kind" | "patterns" | "why"> & {
  readonly section: Section;
  readonly staying: readonly number[];
};

/** A smaller section is not worth a file of its own. */
const MIN_TOKENS = 25;

const numbersOf = ({ from, to }: Section): number[] => Array.from({ length: to - from }, (_, index) => from + index);

function moves(sections: readonly Section[], lines: readonly string[], pins: Pins, layout: Layout): Move[] {
  return sections.flatMap((section): Move | Move[] => {
    const numbers = numbersOf(section);
    const textOf = (chosen: readonly number[]): string => chosen.map((number) => lines[number - 1]).join("");
    const staying = numbers.filter((number) => pins.mustFollow.has(number) || pins.fixed.has(number));
    const [all, kept] = [tokensIn(textOf(numbers)), tokensIn(textOf(staying))];
    // What stays needs its own heading above it, so a section with subsections moves whole or piece by piece.
    const isDivisible = staying.length === 0 || section.children.length === 0;
    if (all - kept >= MIN_TOKENS && kept < all / 2 && staying[0] !== section.from && isDivisible) {
      const canBeSkill = !numbers.some((number) => pins.fixed.has(number)) && !LIVE_IN_A_SKILL.test(textOf(numbers));
      if (canBeSkill && isProcedure(section))
        return { kind: "skill", why: "it is for one kind of task", section, staying };
      const { patterns, why } = subjectOf(section, layout) ?? {};
      if (why) return { kind: "rule", patterns, why, section, staying };
    }
    return moves(section.children, lines, pins, layout);
  });
}

/** A run that was cut short may have left the same file, or a skill's folder with at most a half-written file in it. */
function isAvailable(host: Host, path: string, text: string, isSkill: boolean): boolean {
  if (readText(host, path) === text) return true;
  const place = isSkill ? dirname(path) : path;
  if (host.linkTarget(place) !== undefined) return false;
  const isUnfinished =
    isSkill && isFolder(host, place) && host.list(place).every(({ name }) => name.endsWith(TEMPORARY_ENDING));
  return isUnfinished || !host.stat(place);
}

/** The new file for a section, under the first name that nothing else has. */
function newFile(
  { host, base, markdown }: Source,
  { kind, patterns }: Move,
  title: string,
  body: string,
  taken: Set<string>,
) {
  for (let attempt = 1; ; attempt++) {
    const name = (fileName(title.replace(/^[\d.\s]+|\(.*/g, "")) || kind) + (attempt > 1 ? `-${attempt}` : "");
    const { file, text: header } = patterns
      ? ruleFile(name, patterns, "")
      : skillFile(name, `Use when the task is: ${title}.`, "");
    const [path, text] = [join(base, file), header.replaceAll("\n", lineEnding(markdown.text)) + body];
    const command = join(base, commandFile(name));
    const hasCommand = !patterns && (host.stat(command) ?? host.linkTarget(command)) !== undefined;
    if (taken.has(path) || hasCommand || !isAvailable(host, path, text, !patterns)) continue;
    taken.add(path);
    return { path, text };
  }
}

/** A note's name and header differ from run to run, so one that an earlier run left is found by the rest of its text. */
function noteFor(host: Host, store: Store, title: string, body: string): NoteEdit {
  const edit = planNote(store, { title, body });
  const content = edit.text.slice(edit.text.indexOf("\n---\n"));
  for (const { name } of host.list(store.notesFolder)) {
    const path = join(store.notesFolder, name);
    const text = name.endsWith(".md") ? readText(host, path) : undefined;
    if (text?.endsWith(content)) return { kind: "write", path, text };
  }
  return edit;
}

/** A note holds the whole lines, and in `remaining` the explanation gives way to a link. */
function notesFor({ host, markdown, path, store }: Source, isFree: (line: number) => boolean, remaining: string[]) {
  if (!store) return [];
  const { text, lineAt } = markdown;
  return explanationsIn(markdown, path, isFree).map(({ title, from, through, start, end }) => {
    const edit = noteFor(host, store, title, remaining.slice(from - 1, through).join(""));
    const before = text.slice(text.slice(0, start).lastIndexOf("\n") + 1, start).replace("\uFEFF", "");
    const link = `[Why](${encodeURI(relative(dirname(path), edit.path))})`;
    const ending = /\r?\n$/.exec(remaining[through - 1] ?? "")?.[0] ?? "";
    remaining.fill("", lineAt(start), through);
    remaining[lineAt(start) - 1] = `${before}${/\S$/.test(before) ? " " : ""}${link}${ending}`;
    const [why, tokens] = ["it explains a rule, which stays with a link", tokensIn(text.slice(start, end))];
    return { edit, part: { kind: "note", title, path: edit.path, from, through, why, kept: 0, tokens } as const };
  });
}

/** Loses nothing: every line of the file ends up, unchanged, in the file itself or in a new one. */
export function planSplit(source: Source): Split {
  const { markdown, base } = source;
  const bom = markdown.text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const [lines, eol] = [markdown.text.slice(bom.length).split(/(?<=\n)/), lineEnding(markdown.text)];
  const top = sectionsOf(markdown.blocks, lines.length + 1);
  // A lone top heading is the file's title.
  const sections =
    top.length === 1
      ? (top[0]?.children ?? [])
      : top.flatMap((one, n) => (n === 0 && one.heading.depth === 1 ? one.children : one));
  const pins = pinsOf(markdown, source.path);
  const planned = moves(sections, lines, pins, layoutOf(source.files));
  const isShared = basename(source.path) === "AGENTS.md";
  const [remaining, taken, edits] = [[...lines], new Set<string>(), [] as FileEdit[]];

  const parts = planned.map((move): Part => {
    const { kind, patterns, why, section, staying } = move;
    const title = withoutMarkup(section.heading.text);
    const [numbers, stays] = [numbersOf(section), new Set(staying)];
    // A procedure needs all its steps, so there the lines that stay are copied.
    const moved = numbers.filter((number) => kind === "skill" || !stays.has(number));
    const body = moved.map((number) => lines[number - 1]).join("");
    const { path, text } = newFile(source, move, title, body.replace(/(?:\r?\n){2,9}$/, eol), taken);
    edits.push({ kind: "write", path, text });

    // Other agents read AGENTS.md and not .claude, so they are told where the section went.
    const when = patterns
      ? `Before you work on files that match ${patterns.map((one) => `\`${one}\``).join(", ")}`
      : "For this task";
    const pointer = isShared ? `${when}, read \`${relative(base, path)}\`.${eol}${eol}` : "";
    const kept = staying.map((number) => lines[number - 1] + (stays.has(number + 1) ? "" : eol)).join("");
    const heading = `${"#".repeat(section.heading.depth ?? 2)} ${section.heading.text.replace(/\s+/g, " ")}${eol}${eol}`;
    remaining.fill("", section.from - 1, section.to - 1);
    if (pointer || kept) remaining[section.from - 1] = heading + pointer + kept;
    return {
      kind,
      title,
      path,
      from: section.from,
      through: section.to - 1,
      patterns,
      why,
      kept: staying.length,
      tokens: tokensIn(body),
    };
  });
  const isFree = (line: number): boolean =>
    !pins.fixed.has(line) && !parts.some(({ from, through }) => from <= line && line <= through);
  const notes = notesFor(source, isFree, remaining);
  parts.push(...notes.map(({ part }) => part));
  edits.push(...notes.map(({ edit }) => edit));
  if (parts.length > 0) edits.push({ kind: "write", path: source.path, text: bom + remaining.join("") });
  const staying = sections
    .map(({ heading, from, to }) => ({
      title: withoutMarkup(heading.text),
      tokens: tokensIn(remaining.slice(from - 1, to - 1).join("")),
    }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
  return { parts, staying, edits };
}
