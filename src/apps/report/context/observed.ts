import type { Observation, ObservedFile } from "../../../knowledge/agents/context.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";
import type { Show } from "../viewpoint.ts";

const differs = ({ verdict }: ObservedFile): boolean => verdict === "not-reported" || verdict === "not-predicted";

export function observedText({ sessionId, files }: Observation, show: Show): string {
  const row = (predicted: string, reported: string, file: string): string =>
    printableLine(`${predicted.padEnd(11)}${reported.padEnd(18)}${file}`);
  const rows = files.map((file) => {
    const reported = file.reported ?? (file.verdict === "silent" ? "(never reported)" : "no");
    const line = row(file.predicted ? "yes" : "no", reported, show(file.path));
    return differs(file) ? colour.yellow(line) : line;
  });
  const different = files.filter(differs).length;
  const summary =
    different === 0
      ? `Session ${sessionId} loaded what cerrojo predicts.`
      : `Session ${sessionId} differs in ${plural(different, "file")}. Files or settings may have changed since, or the client may have.`;
  return [colour.bold(row("predicted", "reported", "file")), ...rows, "", paragraph(summary)].join("\n");
}
