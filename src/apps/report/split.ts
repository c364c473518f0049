import type { Part, Split } from "../../analysis/install/split/plan.ts";
import { grouped, plural } from "../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "./terminal.ts";
import type { Show } from "./viewpoint.ts";

interface SplitView extends Omit<Split, "edits"> {
  readonly file: string;
  /** Of the file, and of all that the agent gets at the start: before, then after. */
  readonly lines: readonly [number, number];
  readonly tokens: readonly [number, number];
  readonly applied: boolean;
}

const MAX_NAMED = 6;

function partText({ kind, title, path, from, through, patterns, why, kept, tokens }: Part, show: Show) {
  const when = patterns
    ? `Loads after a read of ${patterns.join(", ")}`
    : kind === "note"
      ? "Read by whoever follows the link"
      : "Loads when the task calls for it";
  const stays =
    kept > 0 ? ` ${plural(kept, "line")} that must always load or cannot move stay${kept === 1 ? "s" : ""}.` : "";
  const heading = `${colour.bold(printableLine(title))} (lines ${from}-${through}, about ${plural(tokens, "token")})`;
  return [heading, `  → ${printableLine(show(path))}`, colour.dim(paragraph(`${when}: ${why}.${stays}`, "  "))].join(
    "\n",
  );
}

export function splitText({ file, parts, staying, lines, tokens, applied }: SplitView, show: Show): string {
  const largest = staying.slice(0, MAX_NAMED).map(({ title, tokens }) => `${title} (${grouped(tokens)})`);
  const more = staying.length > MAX_NAMED ? `, and ${staying.length - MAX_NAMED} more` : "";
  const stays =
    largest.length > 0 ? [paragraph(`Always loaded, with their tokens: ${largest.join(", ")}${more}.`)] : [];
  if (parts.length === 0) {
    const reason = "no section is a procedure or about some files only, apart from rules that must always load";
    return [paragraph(`Nothing to move out of ${show(file)} (${plural(lines[0], "line")}): ${reason}.`), ...stays].join(
      "\n\n",
    );
  }
  return [
    ...parts.map((part) => partText(part, show)),
    ...stays,
    [
      `${printableLine(show(file))}: ${grouped(lines[0])} → ${plural(lines[1], "line")}`,
      `Every session starts with about ${grouped(tokens[0])} → ${plural(tokens[1], "token")}`,
    ].join("\n"),
    applied
      ? "Done. `cerrojo context --touch FILE` shows what a read now brings."
      : "Nothing was written. --diff shows the edits, and --apply makes them.",
  ].join("\n\n");
}
