import { absolutePath } from "../../../../host/home.ts";
import type { Session, ToolCall } from "../../session.ts";
import { readLine } from "../decide/bash/line.ts";
import { operandsOf } from "../decide/bash/operands.ts";
import { textInput } from "../decide/tool-rulings.ts";
import { EDIT_TOOLS } from "../names.ts";

const SHOWS_A_FILE = ["cat", "head", "tail", "sed", "grep"];

/** The files for which a call brings instructions. A command brings them when it shows one file, outside a pipe. */
export function filesTouchedBy(session: Session, call: ToolCall): string[] {
  const absolute = (path: string): string => absolutePath(session.host, session.cwd, path);
  if (call.tool === "Read" || EDIT_TOOLS.includes(call.tool))
    return [textInput(call, "file_path")].flatMap((path) => (path ? absolute(path) : []));
  if (call.tool !== "Bash") return [];
  const { parts, opaque } = readLine(textInput(call, "command") ?? "", session);
  if (opaque || parts.some(({ words }) => words[0]?.value === "cd")) return [];
  return parts.flatMap(({ words, isIsolated }) => {
    if (isIsolated || !SHOWS_A_FILE.includes(words[0]?.value ?? "")) return [];
    const [file, ...others] = operandsOf(words).reads;
    return file && !file.hasGlob && others.length === 0 ? absolute(file.value) : [];
  });
}
