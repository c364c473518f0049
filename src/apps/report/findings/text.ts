import type { Check, Severity } from "../../../analysis/checks/check.ts";
import type { AgentOnMachine } from "../../../analysis/checks/machine.ts";
import { isAbsolute, join } from "../../../host/paths.ts";
import { listed, plural } from "../../../syntax/formats/wording.ts";
import { countsText } from "../adopt.ts";
import { tableLines } from "../table.ts";
import { colour, paragraph, printableLine, section } from "../terminal.ts";
import {
  byCause,
  countCauses,
  type FailedFolder,
  type Report,
  type ReportedFinding,
  type ReportedProhibition,
} from "./report.ts";

const PAINT = { error: colour.red, warning: colour.yellow, info: colour.cyan };
/** Without `--all`. */
const [MOST_CAUSES_PER_CODE, MOST_OTHER_PLACES, MOST_SPELLED_OUT] = [5, 6, 2];

const severityWord = (severity: Severity): string => PAINT[severity](severity);

/** The path from where the command was typed, so that a terminal or a CI service can open it. */
export const pathFromHere = ({ directory }: Report, { file }: Pick<ReportedFinding, "file">): string =>
  isAbsolute(file) || file.startsWith("~/") ? file : join(directory, file);

function otherPlaces(report: Report, first: ReportedFinding, others: readonly ReportedFinding[], all: boolean): string {
  const shown = all ? others : others.slice(0, MOST_OTHER_PLACES);
  const linesByFile = new Map<string, Set<number>>();
  for (const other of shown) {
    const file = other.file === first.file ? "" : pathFromHere(report, other);
    linesByFile.set(file, (linesByFile.get(file) ?? new Set<number>()).add(other.line));
  }
  const places = [...linesByFile].map(([file, lines]) => {
    const label = file ? `${file}:` : lines.size > 1 ? "lines " : "line ";
    return label + [...lines].join(", ");
  });
  const more = others.length > shown.length ? ` and ${others.length - shown.length} more` : "";
  return `Likewise: ${places.join("; ")}${more}.`;
}

/** The places that get a line of their own. Without `--all`, only those that a line's number would not tell apart. */
function spelledOutAmong(
  others: readonly ReportedFinding[],
  first: ReportedFinding,
  all: boolean,
): Set<ReportedFinding> {
  if (all) return new Set(others.filter(({ message, fix }) => message !== first.message || fix !== first.fix));
  const beside = others.filter(({ file, line }) => file === first.file && line === first.line);
  return new Set(beside.slice(0, MOST_SPELLED_OUT));
}

function findingsText(report: Report, all: boolean): string[] {
  const blocks: string[] = [];
  const causesOf = new Map<string, number>();
  for (const [first, ...others] of byCause(report.findings.filter(({ severity }) => all || severity !== "info"))) {
    const count = (causesOf.get(first.code) ?? 0) + 1;
    causesOf.set(first.code, count);
    if (!all && count > MOST_CAUSES_PER_CODE) continue;
    const place = printableLine(`${pathFromHere(report, first)}:${first.line}`);
    const lines = [
      `${colour.bold(place)}  ${severityWord(first.severity)}  ${colour.dim(first.code)}`,
      paragraph(first.message, "  "),
      paragraph(`Fix: ${first.fix}`, "  "),
    ];
    const spelledOut = spelledOutAmong(others, first, all);
    const alike = others.filter((other) => !spelledOut.has(other));
    if (alike.length > 0) lines.push(colour.dim(paragraph(otherPlaces(report, first, alike, all), "  ")));
    for (const other of spelledOut)
      lines.push(paragraph(`${pathFromHere(report, other)}:${other.line}: ${other.message} Fix: ${other.fix}`, "  "));
    blocks.push(lines.join("\n"));
  }
  const cut = all ? [] : [...causesOf].filter(([, count]) => count > MOST_CAUSES_PER_CODE);
  const rest = cut.map(([code, count]) => `${count - MOST_CAUSES_PER_CODE} more ${code}`);
  return rest.length > 0 ? [...blocks, paragraph(`Not shown without --all: ${rest.join(", ")}.`)] : blocks;
}

function backingWords({ backed, by }: ReportedProhibition): string {
  if (backed === "no") return "no lock";
  if (backed === "unknown") return "can't tell";
  return `${backed === "partly" ? "in part: " : ""}${by.join(", ")}`;
}

function prohibitionsText(report: Report): string[] {
  const bySentence = new Map<string, string[]>();
  for (const one of report.prohibitions) {
    const heading = `${pathFromHere(report, one)}:${one.line}  ${one.sentence}`;
    bySentence.set(heading, [...(bySentence.get(heading) ?? []), `${one.agent}: ${backingWords(one)}.`]);
  }
  const lines = [...bySentence].flatMap(([heading, agents]) => [
    paragraph(heading, "  "),
    paragraph(agents.join(" "), "    "),
  ]);
  return section("What backs each prohibition", lines);
}

function machineLine({ agent, installed, version, recordedWith, trusted, guardLastCalled }: AgentOnMachine): string {
  const differs = version && recordedWith && version !== recordedWith ? ` (cerrojo knows ${recordedWith})` : "";
  const facts = [
    installed ? `version ${version ?? "unknown"}${differs}` : "not on PATH",
    trusted !== undefined && `this folder is ${trusted ? "" : "not "}trusted`,
    guardLastCalled && `last called the guard on ${guardLastCalled.slice(0, 16).replace("T", " at ")} UTC`,
  ];
  return `${agent}: ${facts.filter(Boolean).join("; ")}.`;
}

function rulesLine({ rules, mayLockFewer }: Report): string[] {
  const { locked, lockable, open } = rules;
  return locked + lockable + open > 0 ? [`${countsText(rules, mayLockFewer)} \`cerrojo adopt\` lists them.`] : [];
}

function repairsLine(findings: readonly ReportedFinding[]): string | undefined {
  const touched = byCause(findings).filter((places) => places.some(({ fixable }) => fixable));
  const whole = touched.filter((places) => places.every(({ fixable }) => fixable)).length;
  const counts = [
    whole > 0 ? String(whole) : [],
    touched.length > whole ? `part of ${touched.length - whole}` : [],
  ].flat();
  return counts.length > 0 ? `--fix repairs ${counts.join(", and ")}.` : undefined;
}

function summary(report: Report, all: boolean): string[] {
  const [errors, warnings] = [countCauses(report, "error"), countCauses(report, "warning")];
  const suggestions = countCauses(report, "info");
  if (report.filesRead === 0 && report.findings.length === 0) {
    return [report.unread ?? "Nothing to check: there are no instructions or settings of a coding agent here."];
  }
  const counts =
    errors + warnings > 0 ? `${plural(errors, "error")}, ${plural(warnings, "warning")}` : "No errors or warnings";
  const agents = report.agents.length > 0 ? `, for ${listed(report.agents)}` : "";
  const asides = [
    repairsLine(report.findings.filter(({ severity }) => all || severity !== "info")),
    suggestions > 0 && `${all ? "Also" : "--all adds"} ${plural(suggestions, "suggestion")}.`,
    report.ignored > 0 && `${report.ignored} ignored.`,
    report.baselined && `${report.baselined} in the baseline.`,
  ];
  return [
    [`${counts}. Read ${plural(report.filesRead, "file")}${agents}.`, ...asides.filter(Boolean)].join(" "),
    ...report.limits,
    ...(report.unread ? [report.unread] : []),
    ...(report.machine ?? []).map(machineLine),
    ...rulesLine(report),
  ];
}

export function reportText(report: Report, all: boolean): string {
  const closing = summary(report, all).map((sentence) => paragraph(sentence));
  return [...findingsText(report, all), ...(all ? prohibitionsText(report) : []), closing.join("\n")].join("\n\n");
}

/** One row for each folder, the worst first. */
export function tableText(outcomes: readonly (Report | FailedFolder)[]): string {
  const rows = outcomes.map((outcome) => {
    const name = printableLine(outcome.directory);
    if ("error" in outcome) return { name, errors: Infinity, warnings: 0, cells: ["-", "-", "not checked"] };
    const [errors, warnings] = [countCauses(outcome, "error"), countCauses(outcome, "warning")];
    const first = outcome.findings.find(({ severity }) => severity !== "info")?.code ?? "";
    return { name, errors, warnings, cells: [String(errors), String(warnings), first] };
  });
  rows.sort((a, b) => b.errors - a.errors || b.warnings - a.warnings);
  const cells = rows.map(({ name, cells }) => [name, ...cells]);
  return tableLines(["folder", "errors", "warnings", "first finding"], cells, [1, 2]).join("\n");
}

export function checkText(check: Check): string {
  const heading = `${colour.bold(check.code)}  ${severityWord(check.severity)}${check.machine ? "  (with --machine)" : ""}`;
  const parts = [check.what, `Why it matters: ${check.why}`, `Fix: ${check.fix}`];
  return [heading, ...parts.map((part) => paragraph(part, "  "))].join("\n");
}
