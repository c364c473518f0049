import { shortPath } from "../../../host/paths.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { colour, paragraph, printable, printableLine } from "../terminal.ts";
import { subjectOf } from "./calls.ts";
import { MAIN, type Question } from "./events.ts";

const MAX_PREVIEW_LINES = 20;

/** The whole of what a person is asked to approve. Only the text of a file is shortened. */
export function questionText({ agent, tool, input, why }: Question, cwd: string): string {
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
  const isFile = !tool.startsWith("mcp__") && tool !== "Bash" && typeof input.file_path === "string";
  const subject = isFile ? shortPath(String(input.file_path), cwd) : subjectOf({ tool, input });
  const who = agent === MAIN ? "The agent" : printableLine(agent);
  return [
    `\n${colour.yellow("?")} ${colour.bold(`${who} wants to use ${printableLine(tool)}`)}`,
    indented([subject, ...changes].join("\n")),
    ...maskSecrets(why)
      .split("\n")
      .map((line) => colour.dim(paragraph(line, "    "))),
  ].join("\n");
}

export const trustText = (cwd: string, awaiting: readonly string[]): string =>
  [
    `${colour.yellow("?")} ${colour.bold(`If you trust ${printableLine(cwd)}, it runs or allows these as you:`)}`,
    ...awaiting.map((line) => `    ${printableLine(maskSecrets(line))}`),
  ].join("\n");
