import { basename, dirname } from "../../host/paths.ts";
import { type Context, withStep } from "../context.ts";
import { type Origin, originsOf, type Result, unknownFlow } from "../flow.ts";
import { once, scriptAt } from "../interpreter/script-files.ts";
import { placeIn } from "../interpreter/scripts.ts";
import type { Call } from "../program.ts";
import { noticeDownload } from "../run-effect.ts";
import { withoutSecrets } from "../secrets.ts";
import { builtInTools, isLauncher, operate, operateInCode } from "../systems/index.ts";
import { isKnown, isWhollyUnknown } from "../unknown.ts";
import { isInstalledOrBuilt, leaveUnread, MAX_SCRIPT_LENGTH } from "../unread.ts";
import { CommandLine } from "./command-line.ts";
import type { Machine } from "./machine.ts";
import { Statements } from "./statements.ts";
import type { Language } from "./tokens.ts";
import { exactList, exactText } from "./values.ts";

/** A longer file in a dependency or build folder is a bundle, which is slow to read and seldom readable. */
const MAX_BUILT_LENGTH = 200_000;

function languageOf(interpreter: string, file = ""): Language {
  if (interpreter.startsWith("py") || file.endsWith(".py")) return "python";
  if (interpreter === "ruby" || file.endsWith(".rb")) return "ruby";
  if (interpreter === "perl" || file.endsWith(".pl")) return "perl";
  return interpreter === "php" ? "php" : "javascript";
}

/** Follows inline code, a script, or standard input (`-`), by the paths and commands in its strings. */
export function runCode(
  outer: Call,
  code: { text: string; prints?: boolean; from?: string } | { file: string },
  args: readonly string[],
): Result {
  const name = "file" in code ? basename(code.file) : "";
  const launcher = { ...outer, name, args };
  const secrets = isLauncher(name) ? operate(launcher, builtInTools(launcher)) : [];
  const script = "file" in code ? scriptAt(outer, code.file) : { text: code.text, file: code.from };
  if ("text" in code && isWhollyUnknown(code.text.trim())) noticeDownload(outer, { origins: outer.carried });
  const unknown = unknownFlow(
    outer.name,
    "file" in code && code.file === "-" ? [] : [...outer.stdin.origins, ...secrets],
  );
  if (!script || script.file?.includes("/node_modules/")) return unknown;
  const { text, file } = script;
  // A program of the project is not followed in full, so only what is certain about it counts.
  const isProjectFile = file !== undefined && outer.world.disk.isUntouched(file);
  const call = file ? withStep(outer, placeIn(outer, file)) : outer;
  if (text.length > MAX_BUILT_LENGTH && isInstalledOrBuilt(outer, file)) return unknown;
  if (text.length > MAX_SCRIPT_LENGTH) {
    leaveUnread(call, text, "longer than 1 MB");
    return unknown;
  }
  if (!isProjectFile) operateInCode(call, text);
  return once(call, [file ?? text, ...args], (inner: Context & Call) => {
    const machine: Machine = {
      call: inner,
      isProjectFile,
      commandLine: new CommandLine(args),
      touched: [],
      output: [],
      written: new Set(),
      loaded: new Set(),
      counts: (operand) => (isProjectFile ? isKnown(operand) : !isWhollyUnknown(operand.replaceAll("/", ""))),
    };
    const language = languageOf(outer.name, file);
    const program = file ?? `${outer.shell.cwd}/-`;
    const before =
      language === "javascript"
        ? ["node", ...("file" in code ? [program] : [])]
        : language === "perl" || language === "ruby"
          ? []
          : [program];
    const known = {
      ARGV: exactList([...before, ...args]),
      __name__: exactText("__main__"),
      __dir__: [dirname(program)],
      "@ARGV": exactList(args),
      $ARGV: exactList(args),
      __dirname: [dirname(program)],
      __filename: [program],
      __file__: [program],
    };
    const reader = new Statements(machine, language, known);
    reader.read(text);
    reader.runOffered();
    const isInlineRead = (origin: Origin): boolean =>
      !isProjectFile &&
      !reader.measured.has(origin) &&
      origin.kind === "file" &&
      !originsOf([...machine.call.shell.variables.values()]).includes(origin);
    const all = [...machine.touched, ...reader.consumed];
    // Text that goes back into the file that it came from is shown to nobody.
    const isNotWrittenBack = (origin: Origin): boolean =>
      origin.kind !== "file" || !machine.written.has(origin.effect.path);
    const touched =
      "prints" in code && code.prints ? all : [...all.filter(isInlineRead), ...reader.stored].filter(isNotWrittenBack);
    const printed = [...reader.shown, ...touched];
    return unknownFlow(
      outer.name,
      originsOf([unknown, { origins: isProjectFile ? withoutSecrets(printed) : printed }, ...machine.output]),
    );
  });
}
