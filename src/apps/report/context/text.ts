import type { AgentContext, ContextFile, SkippedFile } from "../../../knowledge/agents/context.ts";
import { tokensIn, tokensOfAll } from "../../../syntax/formats/tokens.ts";
import { firstOf, grouped, plural } from "../../../syntax/formats/wording.ts";
import { colour, maskedFile, paragraph, printable, printableLine, section } from "../terminal.ts";
import type { Show } from "../viewpoint.ts";

const MAX_PATH_COLUMN = 48;
/** Of a longer list, only the first are shown without --all. */
const MAX_ROWS = 10;

const aboutTokens = (count: number): string => `about ${plural(count, "token")}`;

const firstRows = (rows: readonly string[], all: boolean): string[] =>
  firstOf(rows, all ? Infinity : MAX_ROWS, (count) => colour.dim(`  and ${count} more (--all lists them)`));

function fileRows(files: readonly ContextFile[], show: Show): string[] {
  const names = files.map(({ path, kind }) => (kind === "import" ? "  " : "") + printableLine(show(path)));
  const width = Math.min(MAX_PATH_COLUMN, Math.max(...names.map((name) => name.length)));
  return files.map(({ text, why, cut }, index) => {
    const tokens = grouped(tokensIn(text)).padStart(7);
    const note = cut ? colour.yellow("; cut short") : "";
    return `${tokens}  ${names[index]?.padEnd(width)}  ${colour.dim(printableLine(why))}${note}`;
  });
}

function skippedRows(skipped: readonly SkippedFile[], show: Show): string[] {
  return skipped.map(({ path, why, cause }) => {
    const place = cause && cause.file !== path ? ` (${show(cause.file)}:${cause.line})` : "";
    return `  ${printableLine(show(path))}\n${colour.dim(paragraph(why + place, "    "))}`;
  });
}

interface Asked {
  readonly all?: boolean;
  readonly touch?: readonly string[];
}

export function contextText(title: string, context: AgentContext, show: Show, { all = false, touch }: Asked): string {
  const { start, onDemand, listed, skipped } = context;
  const total = (files: readonly ContextFile[]): string => aboutTokens(tokensOfAll(files));
  const longestFirst = listed.toSorted((a, b) => b.text.length - a.text.length);
  const waiting = skipped.filter(({ reason }) => reason === "waiting");
  const unread = skipped.filter(({ reason }) => reason !== "waiting");
  return [
    ...(start.length === 0 ? [`${title} loads no instruction file at the start.`] : []),
    ...section(`${title} loads at the start: ${total(start)}`, fileRows(start, show)),
    ...(touch && onDemand.length === 0 ? ["After the reads, no further file is loaded."] : []),
    ...section(`After the reads: ${total(onDemand)} more`, fileRows(onDemand, show)),
    ...section(`Descriptions of skills and subagents: ${total(listed)}`, firstRows(fileRows(longestFirst, show), all)),
    ...section("Not loaded yet (--touch FILE shows what a read brings)", firstRows(skippedRows(waiting, show), all)),
    ...section("Skipped", firstRows(skippedRows(unread, show), all)),
  ].join("\n\n");
}

/** The very text that the model receives, under the name of each file. Secrets are masked. */
export function contextAsSent({ start, listed, onDemand }: AgentContext, show: Show): string {
  const part = (name: string, text: string): string =>
    `${colour.bold(`==> ${printableLine(name)} <==`)}\n${printable(text)}`;
  const file = ({ path, why, text, cut }: ContextFile): string =>
    part(`${show(path)} (${why}${cut ? "; cut short" : ""})`, maskedFile(text, path));
  const descriptions = listed.map(({ text }) => text).join("\n");
  const parts = [...start.map(file), ...(descriptions ? [part("skills and subagents", descriptions)] : [])];
  return [...parts, ...onDemand.map(file)].join("\n\n") || "No instructions are sent.";
}
