import process from "node:process";
import { maskSecrets } from "../../formats/secrets.ts";
import { plural } from "../../formats/wording.ts";
import { shortPath } from "../../host/paths.ts";
import { colour, print, printable, printableLine } from "../terminal.ts";
import { subjectOf } from "./calls.ts";
import {
  type AgentEvent,
  type AgentUsage,
  MAIN,
  type Question,
  type RunEnd,
  type RunEvent,
  type RunStart,
} from "./events.ts";

const MAX_MASKED = 2000;
const MAX_NAMED_FILES = 4;
const MAX_DETAIL_LINES = 6;
const MAX_PREVIEW_LINES = 20;

const number = (count: number): string => count.toLocaleString("en");

/** Progress goes to standard error, so that standard output holds the answer alone. */
function tell(text: string): void {
  process.stderr.write(`${text.replace(/^([ \t]*):(?=:)/gm, "$1\\:").replaceAll("##[", "##\\[")}\n`);
}

function fitted(text: string, taken: number): string {
  const line = printableLine(maskSecrets(text.slice(0, MAX_MASKED)).replace(/\s+/g, " ").trim());
  const room = Math.max(20, (process.stderr.columns || 200) - taken - 1);
  return line.length > room ? `${line.slice(0, room - 1)}…` : line;
}

function usageTable(usage: readonly AgentUsage[]): string[] {
  const rows = [
    ["agent", "model", "turns", "tokens in", "out", usage.length > 1 ? "kept out" : ""],
    ...usage.map((one) => [
      ...[one.agent, one.model].map(printableLine),
      ...[one.turns, one.inputTokens, one.outputTokens].map(number),
      one.agent === MAIN ? "" : number(one.keptOutTokens),
    ]),
  ];
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const keptOut = usage.reduce((sum, one) => sum + one.keptOutTokens, 0);
  return [
    ...rows.map((row) =>
      row
        .map((cell, at) => cell[at < 2 ? "padEnd" : "padStart"](widths[at] ?? 0))
        .join("  ")
        .trimEnd(),
    ),
    ...(usage.length > 1 ? [`Subagents kept about ${plural(keptOut, "token")} out of the main context.`] : []),
  ];
}

/** The whole of what a person is asked to approve. Only the text of a file is shortened. */
export function questionText({ agent, tool, input, why }: Question): string {
  const preview = (sign: string, text: unknown): string[] => {
    const lines = typeof text === "string" ? text.trimEnd().split("\n") : [];
    const more =
      lines.length > MAX_PREVIEW_LINES ? [`and ${plural(lines.length - MAX_PREVIEW_LINES, "more line")}`] : [];
    return [...lines.slice(0, MAX_PREVIEW_LINES).map((line) => `${sign} ${line}`), ...more];
  };
  const changes =
    tool === "Write" || tool === "Edit"
      ? [...preview("-", input.old_string), ...preview("+", input.new_string ?? input.content)]
      : [];
  const indented = (text: string): string => printable(maskSecrets(text)).replace(/^/gm, "    ");
  const who = agent === MAIN ? "The agent" : printableLine(agent);
  return [
    `\n${colour.yellow("?")} ${colour.bold(`${who} wants to use ${printableLine(tool)}`)}`,
    indented([subjectOf({ tool, input }), ...changes].join("\n")),
    colour.dim(indented(why)),
  ].join("\n");
}

export const trustText = (cwd: string, awaiting: readonly string[]): string =>
  [
    `${colour.yellow("?")} ${colour.bold(`If you trust ${printableLine(cwd)}, it runs or allows these as you:`)}`,
    ...awaiting.map((line) => `    ${printableLine(maskSecrets(line))}`),
  ].join("\n");

/** Shows a run as it goes. In a terminal the main agent's words are streamed. */
export function progressPrinter(home: string | undefined): (event: RunEvent) => void {
  const isLive = process.stdout.isTTY === true;
  let start: RunStart | undefined;
  /** What the main agent has said since the last line of progress. */
  let said = "";
  const short = (text: string): string => text.replaceAll(`${start?.cwd}/`, "");

  function endSpeech(): void {
    if (said && isLive && !said.endsWith("\n")) process.stdout.write("\n");
    else if (said.trim() && !isLive) tell(printable(said.trim()));
    said = "";
  }

  function linesFor(event: AgentEvent, taken: number): string[] {
    const dim = (text: string): string => colour.dim(`  ${fitted(short(text), taken + 2)}`);
    const detail = (text: string): string[] => text.split("\n").filter((line) => line.trim() !== "");
    switch (event.type) {
      case "loaded": {
        const names = event.files.slice(0, MAX_NAMED_FILES).map((file) => shortPath(file, start?.cwd ?? "/", home));
        const more = event.files.length - names.length;
        return [dim(`loaded ${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}`)];
      }
      case "call": {
        const tool = fitted(event.tool, taken);
        return [`${colour.cyan("•")} ${colour.bold(tool)} ${fitted(short(subjectOf(event)), taken + tool.length + 3)}`];
      }
      case "result": {
        if (event.outcome === "ok") return [];
        const lines = detail(event.text);
        if (event.outcome === "failed")
          return [`  ${colour.red("failed:")} ${fitted(short(lines.at(-1) ?? ""), taken + 10)}`];
        return [
          `  ${colour.red("refused:")} ${fitted(event.by ?? "", taken + 11)}`,
          ...lines.slice(0, MAX_DETAIL_LINES).map(dim),
        ];
      }
      case "retry":
        return [
          colour.yellow(
            `! ${fitted(`Trying again in ${(event.waitMs / 1000).toFixed(1)} s. ${event.cause}`, taken + 2)}`,
          ),
        ];
      case "compacted":
        return [dim(`compacted from about ${number(event.tokensBefore)} to ${number(event.tokensAfter)} tokens`)];
      case "notice":
        return detail(short(event.text))
          .slice(0, MAX_DETAIL_LINES)
          .map((line, at) =>
            at > 0 ? dim(line) : `${colour.yellow("!")} ${printableLine(maskSecrets(line.slice(0, MAX_MASKED)))}`,
          );
      case "subagent-end":
        return [event.ending === "done" ? colour.green("✓ done") : colour.red(`✗ stopped: ${event.ending}`)];
      default:
        return [];
    }
  }

  function close({ ending, answer, why, usage }: RunEnd): void {
    const isShown = isLive && said !== "";
    if (!isLive && answer.endsWith(said)) said = "";
    endSpeech();
    if (!isShown && answer.trim() && (ending === "done" || !isLive)) print(printable(answer.trim()));
    tell(`\n${colour.dim(usageTable(usage).join("\n"))}`);
    if (ending === "done") return;
    tell(`${colour.red("Not finished.")} ${printable(maskSecrets(why ?? ""))}`);
    if (start && ending !== "hook") tell(`To go on: cerrojo run --resume ${start.id.slice(0, 8)}`);
  }

  return (event) => {
    if (event.type === "start") {
      start = event;
      tell(colour.dim(`${printableLine(event.model)}, ${event.mode} mode, run ${event.id.slice(0, 8)}`));
    } else if (event.type === "end") close(event);
    else if (event.type === "text") {
      if (event.agent !== MAIN) return;
      if (isLive) process.stdout.write(`${said ? "" : "\n"}${printable(event.text)}`);
      said += event.text;
    } else {
      const label = event.agent === MAIN ? "" : `  ${printableLine(event.agent)} `;
      const lines = linesFor(event, label.length);
      if (lines.length > 0) endSpeech();
      for (const line of lines) tell(colour.dim(label) + line);
    }
  };
}
