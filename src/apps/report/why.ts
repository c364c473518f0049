import type { Reason } from "../../analysis/why/reason.ts";
import type { Why } from "../../analysis/why/why.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { noteText } from "./notes.ts";
import { colour, paragraph, printableLine } from "./terminal.ts";
import { shownPath, type Viewpoint } from "./viewpoint.ts";

const RUNGS: Readonly<Record<Rung, string>> = {
  instruction: "an instruction",
  "scoped-rule": "a path-scoped instruction",
  permission: "a permission rule",
  hook: "a hook",
  guard: "the guard",
  sandbox: "the sandbox",
  "git-hook": "a git hook",
  ci: "CI",
};

function enforcement({ id, rungs }: Reason): string {
  if (rungs.length === 0)
    return id ? "nothing yet. `cerrojo sync` writes its locks." : "nothing: the agent does not load this line.";
  const isSoft = rungs.every((rung) => rung === "instruction" || rung === "scoped-rule");
  const names = listed(rungs.map((rung) => RUNGS[rung]));
  return isSoft ? `${names}, which the model may or may not follow.` : `${names}.`;
}

function origin({ introduced, uncommitted }: Reason): string {
  if (!introduced) return uncommitted ? "in no commit yet." : "git cannot tell here.";
  const { commit, date, author, subject, body, orEarlier } = introduced;
  const cut = orEarlier ? " (or earlier: this clone's history ends there)" : "";
  // A squashed pull request lists the subjects of its commits first.
  const opening = body
    .split(/\n\s*\n/)
    .find((part) => !/^\* .*$/.test(part))
    ?.replace(/\s+/g, " ")
    .slice(0, 300);
  return `${commit.slice(0, 8)}, ${date}, by ${author}${cut}: ${subject}${opening ? ` — ${opening}` : ""}`;
}

function reasonText(reason: Reason, from: Viewpoint): string {
  const { id, at, says, because, instead, notes } = reason;
  const facts = [
    says,
    id && because && `Because: ${because}`,
    instead && `Instead: ${instead}`,
    reason.origin && `From: ${reason.origin}`,
    `Stands on: ${enforcement(reason)}`,
    `Introduced: ${origin(reason)}`,
  ];
  return [
    colour.bold(`${shownPath(at.file, from)}:${at.line}${id ? `  ${printableLine(id)}` : ""}`),
    ...facts.flatMap((fact) => (fact ? paragraph(fact, "  ") : [])),
    ...notes.map((note) => `\n${noteText(note, from, "  ")}`),
  ].join("\n");
}

function howToRecord({ rules: [first], takenAs, subject }: Why): string {
  const about = first?.id
    ? ` --rule ${quoteWord(first.id)}`
    : takenAs === "path"
      ? ` --path ${quoteWord(subject)}`
      : "";
  const then = first && !first.id && takenAs !== "path" ? "\nThen name the note's file on that line." : "";
  return `No reason is recorded. To add one:\n  cerrojo note add "Title" -m "What happened, and what was rejected."${printableLine(about)}${then}`;
}

export function whyText(why: Why, from: Viewpoint): string {
  return [
    ...(why.takenAs === "question" && why.rules.length > 0 ? ["Closest by their words:"] : []),
    ...why.rules.map((reason) => reasonText(reason, from)),
    ...(why.rules.length > 0 && why.notes.length > 0 ? ["Related:"] : []),
    ...why.notes.map((note) => noteText(note, from)),
    ...(why.recorded ? [] : [howToRecord(why)]),
  ].join("\n\n");
}
