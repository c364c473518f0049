import { kindOf, read } from "../files.ts";
import { start } from "../follow.ts";
import { hole, isKnown } from "../unknown.ts";
import { type Dialect, judgeSql } from "./sql.ts";
import type { Classification, ToolCall } from "./tool.ts";
import { mostSevere } from "./verbs.ts";

/** A file that is not there runs nothing, unless an earlier program may have made it. */
function textOf(call: ToolCall, file: string): string {
  const isStream = file === "-" || file.startsWith("/dev/");
  if (isStream || kindOf(call, file)) return read(call, file).text();
  return call.world.disk.unsure || !isKnown(file) ? hole(file) : "";
}

/** The texts that a client runs: those on its command line and in the files named there, or else its standard input. */
export const inputTexts = (
  call: ToolCall,
  inline: readonly string[],
  files: readonly string[],
  readsInput = inline.length + files.length === 0,
): string[] => [...inline, ...files.map((file) => textOf(call, file)), ...(readsInput ? [call.stdin.text()] : [])];

/** The commands of psql, mysql and sqlite3 themselves, as the SQL that they run. */
function clientCommand(call: ToolCall, line: string): string | undefined {
  const [, name = "", rest = ""] = line.trim().match(/^(\S+)\s*(.*)/s) ?? [];
  if (/^(\\(ir?|include(_relative)?|\.)|source|\.read)$/.test(name) && rest)
    return textOf(call, rest.replace(/^["']|["';]+$/g, ""));
  if (/^(\\!|\.shell|\.system)$/.test(name)) start(call, ["sh", "-c", rest]);
  if (name === "\\copy") return `COPY ${rest}`;
  return name === ".restore" ? "DROP DATABASE" : name === ".import" ? "INSERT" : undefined;
}

export const judgeInput = (call: ToolCall, texts: readonly string[], dialect: Dialect): Classification =>
  mostSevere(texts.map((text) => judgeSql(text, dialect, (line) => clientCommand(call, line))));

/** Judges a client by the SQL in the options `inline`, in the files of the options `files`, or on standard input. */
export const sqlClient =
  (dialect: Dialect, inline: string, files: string) =>
  (call: ToolCall): Classification =>
    judgeInput(
      call,
      inputTexts(call, call.options.values(...inline.split(" ")), call.options.values(...files.split(" "))),
      dialect,
    );
