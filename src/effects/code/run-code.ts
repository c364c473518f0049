import { dirname } from "../../host/paths.ts";
import { type Context, withStep } from "../context.ts";
import { type Origin, originsOf, type Result, unknownFlow } from "../flow.ts";
import { placeIn } from "../interpreter/scripts.ts";
import type { Call } from "../program.ts";
import { once, scriptAt } from "../programs/shells.ts";
import { noticeDownload } from "../start.ts";
import { isKnown, isWhollyUnknown } from "../unknown.ts";
import type { Machine } from "./library.ts";

import { Reader } from "./reader.ts";

const MAX_CODE = 200_000;

/** Follows inline code, a script, or standard input (`-`), by the paths and commands in its strings. */
export function runCode(
  outer: Call,
  code: { text: string; prints?: boolean } | { file: string },
  args: readonly string[],
): Result {
  const script = "file" in code ? scriptAt(outer, code.file) : { text: code.text, file: undefined };
  if ("text" in code) noticeDownload(outer, { origins: outer.carried });
  const unknown = unknownFlow(outer.name, "file" in code && code.file === "-" ? [] : outer.stdin.origins);
  if (!script || script.text.length > MAX_CODE || script.file?.includes("/node_modules/")) return unknown;
  const { text, file } = script;
  // A program of the project has branches that are not followed, so only what is certain about it counts.
  const isProgram = file !== undefined && outer.world.disk.isUntouched(file);
  const call = file ? withStep(outer, placeIn(outer, file)) : outer;
  return once(call, [file ?? text, ...args], (inner: Context & Call) => {
    const machine: Machine = {
      call: inner,
      touched: [],
      output: [],
      counts: (operand) => (isProgram ? isKnown(operand) : !isWhollyUnknown(operand.replaceAll("/", ""))),
    };
    const isJavaScript = !/^(py|perl|ruby|php)/.test(outer.name) && !/\.(py|rb|pl)$/.test(file ?? "");
    const program = file ?? `${outer.shell.cwd}/-`;
    const before = isJavaScript
      ? ["node", ...("file" in code ? [program] : [])]
      : /^(perl|ruby)/.test(outer.name)
        ? []
        : [program];
    const known = {
      ARGV: [...before, ...args],
      "@ARGV": args,
      $ARGV: args,
      __dirname: [dirname(program)],
      __filename: [program],
      __file__: [program],
    };
    const reader = new Reader(machine, isJavaScript, known);
    reader.read(text);
    const isInlineRead = (origin: Origin): boolean =>
      !isProgram &&
      !reader.measured.has(origin) &&
      origin.kind === "file" &&
      !originsOf([...machine.call.shell.variables.values()]).includes(origin);
    const touched = "prints" in code && code.prints ? machine.touched : machine.touched.filter(isInlineRead);
    return unknownFlow(
      outer.name,
      originsOf([unknown, { origins: reader.shown }, { origins: touched }, ...machine.output]),
    );
  });
}
