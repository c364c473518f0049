import { plainText } from "../../host/text.ts";
import { type Context, deeper, PastLimit, realPath, subshell } from "../context.ts";
import { kindOf, read } from "../files.ts";
import { type Flow, type Result, SILENT } from "../flow.ts";
import type { Call } from "../program.ts";
import { noticeDownload } from "../run-effect.ts";
import { hole, isKnown } from "../unknown.ts";
import { isInstalledOrBuilt, MAX_SCRIPT_LENGTH } from "../unread.ts";

/** The text of a script, with its real path if it is a file. */
export function scriptAt(call: Call, operand: string): { code: Flow; text: string; file?: string } | undefined {
  const code = read(call, operand);
  noticeDownload(call, code);
  const isStream = operand === "-" || operand.startsWith("/dev/");
  if (!isStream && kindOf(call, operand) !== "file") return undefined;
  const file = isStream ? undefined : realPath(call, operand);
  if (file && (call.world.host.stat(file)?.size ?? 0) > MAX_SCRIPT_LENGTH) {
    if (isInstalledOrBuilt(call, file)) return undefined;
    if (!isKnown(code.text().charAt(0))) throw new PastLimit("a script too large to read");
  }
  // A script saved in one of Windows's code pages has letters that we cannot decode, so they could be any.
  return { code, text: plainText(code.text()).replace(/\uFFFD+/g, hole("?")), file };
}

/** Runs `follow`, unless the same script is already being followed with the same arguments. This ends recursion. */
export function once<T extends Context>(context: T, key: readonly string[], follow: (context: T) => Result): Result {
  const name = [context.shell.cwd, ...key].join("\0");
  return context.stack.includes(name) ? SILENT : follow(deeper(context, name));
}

/** For a program that loads files such as `.env` into its environment. Nothing of them is shown yet. */
export function withEnvFiles<T extends Call>(call: T, files: readonly string[]): T {
  if (files.length === 0) return call;
  const inner = subshell(call);
  for (const file of files) {
    const { origins, text } = read(call, file);
    for (const [, name = "", value = ""] of text().matchAll(/^(?:export )?(\w+)=(.*)/gm))
      inner.shell.variables.set(name, { values: [value], origins, exported: true });
  }
  return inner;
}
