import process from "node:process";
import { existsSync } from "../../../host/machine/fs.ts";
import { shortPath } from "../../../host/paths.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { grouped, plural, shortened } from "../../../syntax/formats/wording.ts";
import { colour, inertInCi, print, printable, printableLine } from "../terminal.ts";
import { subjectOf } from "./calls.ts";
import { type AgentEvent, MAIN, type RunEnd, type RunEvent, type RunStart } from "./events.ts";
import { usageTable } from "./usage.ts";

const MAX_MASKED = 2000;
const MAX_NAMED_FILES = 4;
const MAX_DETAIL_LINES = 6;

/** Progress goes to standard error, so that standard output holds the answer alone. */
function tell(text: string): void {
  process.stderr.write(`${inertInCi(text)}\n`);
}

function fitted(text: string, taken: number): string {
  const line = printableLine(maskSecrets(text.slice(0, MAX_MASKED)).replace(/\s+/g, " ").trim());
  const room = Math.max(20, (process.stderr.columns || 200) - taken - 1);
  return shortened(line, room);
}

/** Shows a run as it goes. In a terminal the main agent's words are streamed. */
export function progressPrinter(home: string | undefined, canAsk: boolean): (event: RunEvent) => void {
  const isLive = process.stdout.isTTY === true;
  let start: RunStart | undefined;
  /** What the main agent has said since the last line of progress. */
  let said = "";
  let labelWidth = 0;
  let refused = 0;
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
        // A person who said no has just read the reason.
        if (event.decision === "ask" && canAsk) return [`  ${colour.red("refused")} by you`];
        return lines
          .slice(0, MAX_DETAIL_LINES)
          .map((line, at) => (at > 0 ? dim(line) : `  ${colour.red("refused:")} ${fitted(short(line), taken + 11)}`));
      }
      case "retry":
        return [
          colour.yellow(
            `! ${fitted(`Trying again in ${(event.waitMs / 1000).toFixed(1)} s. ${event.cause}`, taken + 2)}`,
          ),
        ];
      case "compacted":
        return [dim(`compacted from about ${grouped(event.tokensBefore)} to ${grouped(event.tokensAfter)} tokens`)];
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
    if (refused > 0) tell(`${plural(refused, "call was", "calls were")} refused.`);
    if (ending === "done") return;
    tell(`${colour.red("Not finished.")} ${printable(maskSecrets(why ?? ""))}`);
    if (start && existsSync(start.transcript))
      tell(`To go on, put \`--resume ${start.id.slice(0, 8)}\` in place of the prompt.`);
  }

  return (event) => {
    if (event.type === "start") {
      start = event;
      tell(colour.dim(printableLine(`${event.model}, ${event.mode} mode, run ${event.id.slice(0, 8)}`)));
    } else if (event.type === "end") close(event);
    else if (event.type === "text") {
      if (event.agent !== MAIN) return;
      if (isLive) process.stdout.write(`${said ? "" : "\n"}${printable(event.text)}`);
      said += event.text;
    } else {
      if (event.type === "subagent-start") labelWidth = Math.max(labelWidth, event.agent.length);
      if (event.type === "result" && event.outcome === "refused") refused++;
      const label = event.agent === MAIN ? "" : `  ${printableLine(event.agent).padEnd(labelWidth)} │ `;
      const lines = linesFor(event, label.length);
      if (lines.length > 0) endSpeech();
      for (const line of lines) tell(colour.dim(label) + line);
    }
  };
}
