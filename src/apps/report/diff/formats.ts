import { shortened } from "../../../syntax/formats/wording.ts";
import { colour, printableLine } from "../terminal.ts";
import type { DiffReport } from "./report.ts";
import { conclusionOf, sectionsOf } from "./sections.ts";

const MAX_QUOTED = 200;
const TONES = { bad: colour.red, doubt: colour.yellow, good: colour.green, plain: String };

const excerpt = (text: string): string => shortened(printableLine(text), MAX_QUOTED);

export function diffText(report: DiffReport): string {
  const sections = sectionsOf(report, (text) => `\`${excerpt(text)}\``).map(({ title, tone, items }) =>
    [
      colour.bold(TONES[tone](title)),
      ...items.flatMap(({ text, details }) => [
        `  ${text}`,
        ...details.map((line) => colour.dim(`    ${line.replaceAll("`", "")}`)),
      ]),
    ].join("\n"),
  );
  return [...sections, conclusionOf(report).join("\n")].join("\n\n");
}

/** Inside a code span nothing is markup, a mention or a link. Its fence is longer than any run of backticks in it. */
function codeSpan(text: string): string {
  const line = excerpt(text) || " ";
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

export function diffMarkdown(report: DiffReport): string {
  const sections = sectionsOf(report, codeSpan).map(({ title, items }) =>
    [
      `### ${title}\n`,
      ...items.flatMap(({ text, details }) => [`- ${text}`, ...details.map((line) => `  - ${line}`)]),
    ].join("\n"),
  );
  const [verdict, note = []] = conclusionOf(report).reverse();
  return [verdict, ...sections, note].flat().join("\n\n");
}
