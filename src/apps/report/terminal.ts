import process from "node:process";
import pc from "picocolors";
import { withTypedPaths } from "../../host/machine/environment.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";

const wantsColour = process.env.FORCE_COLOR
  ? process.env.FORCE_COLOR !== "0"
  : process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

export const colour = pc.createColors(wantsColour);

let masker: Masker | undefined;

/** Every function here masks with it from then on, so that no command has to remember to. */
export function maskOutputWith(chosen: Masker): void {
  masker = chosen;
}

const masked = (text: string): string => withTypedPaths(masker?.text(text) ?? text);
export const maskedFile = (text: string, path: string): string => masker?.file(text, path) ?? text;
export const maskedData = <Data>(data: Data): Data => masker?.data(data) ?? data;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** A repository's text, safe to print: secrets are masked, and control characters but tabs and line breaks escaped. */
export function printable(text: string): string {
  return masked(text)
    .replaceAll("\r\n", "\n")
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, escaped);
}

/** The same, on one line. */
export const printableLine = (text: string): string => printable(text).replaceAll("\n", "\\n");

/** Folds a plain sentence to the terminal's width, with each line indented. Piped output is not folded. */
export function paragraph(text: string, indent = ""): string {
  const width = process.stdout.isTTY
    ? Math.max(30, Math.min(process.stdout.columns || 100, 120)) - indent.length
    : Infinity;
  const lines: string[] = [];
  for (const word of printableLine(text).split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines.map((line) => indent + line).join("\n");
}

/** The parts under a bold title, or nothing if there are none. */
export const section = (title: string, parts: readonly string[], gap = "\n"): string[] =>
  parts.length > 0 ? [[colour.bold(title), ...parts].join(gap)] : [];

/** A CI runner takes `::name` at the start of a line, and `##[name]` anywhere, for a command of its own. */
export const inertInCi = (text: string): string =>
  text.replace(/^([ \t]*):(?=:)/gm, "$1\\:").replaceAll("##[", "##\\[");

/** Only for cerrojo's own text that would be taken for a secret, or that is masked already. */
export function printUnmasked(text: string): void {
  process.stdout.write(`${inertInCi(text)}\n`);
}

export const print = (text: string): void => printUnmasked(masked(text));

export function printJson(value: unknown, indent = 2): void {
  const json = JSON.stringify(maskedData(value), null, indent).replace(/[\x7f-\x9f\p{Bidi_Control}]/gu, escaped);
  process.stdout.write(`${withTypedPaths(json).replaceAll("##[", "##\\u005b")}\n`);
}

/** Something that went wrong beside the answer, which still goes to stdout. */
export const warn = (text: string): void => void process.stderr.write(`cerrojo: ${inertInCi(printableLine(text))}\n`);

/** Whether a person can be asked a question. */
export const hasTerminal = (): boolean => process.stdin.isTTY === true && process.stdout.isTTY === true;
