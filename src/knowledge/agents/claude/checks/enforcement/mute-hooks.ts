import type { Project } from "../../../../../analysis/checks/project.ts";
import { type HookResults, NO_OBJECTION } from "../../../../../analysis/decide/conditions.ts";
import type { Try } from "../../../../../analysis/prove/tries.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { type SimpleCommand, simpleCommands } from "../../../../../syntax/shell/commands.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import { words } from "../../../shared/words.ts";
import type { ClaudeHandler } from "../../hooks/handlers.ts";
import { EXIT_1, type HookCode, hookCode } from "../hooks/code.ts";
import { scriptRuns } from "../hooks/scripts.ts";

/** Programs that start no other program, and that hooks do not use to refuse a call. */
const PASSIVE = new Set(
  words(
    "echo printf cat jq grep sed tr cut head tail wc tee date mkdir touch basename dirname pwd cd test [ true false : read set local export",
  ),
);
const ANSWERS = /permissionDecision|updatedInput|\bcontinue\W{1,4}false|\bdecision(?!\W{1,8}warn\b)/;
const SHELL = /^(?:ba|z|da)?sh$/;
const SHELL_SHEBANG = /^#!.*\b(?:ba|z|da)?sh\b/;

function isPassive({ words: [program, status], within }: SimpleCommand, stopsOnError: boolean): boolean {
  if (!program || PASSIVE.has(program.value)) return true;
  if (program.value === "exit") return /^[01]$/.test(status?.value ?? "");
  // Its output goes into a variable, and its exit status does not end the script.
  return !stopsOnError && within.includes("Assignment");
}

function cannotAnswer({ text, lines }: HookCode, isScript: (command: SimpleCommand) => boolean): boolean {
  const { script, errors } = parseShell(lines.join("\n"));
  const commands = simpleCommands(script);
  const stopsOnError = /\bset +-\w*e|errexit/.test(text) || /^#!.* -\w*e/.test(lines[0] ?? "");
  const isLast = (command: SimpleCommand): boolean => command === commands.at(-1);
  return (
    errors.length === 0 &&
    !ANSWERS.test(text) &&
    commands.every((command) => isScript(command) || isPassive(command, stopsOnError || isLast(command)))
  );
}

/** Shell code that we fully understand and that cannot refuse, ask or allow, such as a logger or a reminder. */
function neverAnswers(project: Project, handler: ClaudeHandler, [inline, ...scripts]: readonly HookCode[]): boolean {
  const runs = scriptRuns(project).filter((run) => run.handler === handler);
  const isShell = ({ lines }: HookCode, index: number): boolean => {
    const interpreter = runs[index]?.interpreter;
    return interpreter ? SHELL.test(interpreter) : SHELL_SHEBANG.test(lines[0] ?? "");
  };
  const startsScript = ({ words: all }: SimpleCommand): boolean =>
    runs.some(({ written, interpreter }) => all[interpreter ? 1 : 0]?.value === written);
  if (!inline || handler.blocksOnFailure || runs.length !== scripts.length || !scripts.every(isShell)) return false;
  return cannotAnswer(inline, startsScript) && scripts.every((script) => cannotAnswer(script, () => false));
}

/** The text of each Claude Code hook that can never answer, by the hook's id. */
const muteHooks = memoize((project: Project) =>
  memoize((id: string): string | undefined => {
    const [handler, parts = []] = [...hookCode(project)].find(([each]) => each.id === id) ?? [];
    return handler && neverAnswers(project, handler, parts) ? parts.map(({ text }) => text).join("\n") : undefined;
  }),
);

const wordsIn = (text: string): string[] => text.match(/[a-z]{2,}/gi) ?? [];

/** A broken hook that was meant to stop these calls has its own finding, so it is not reported twice. */
const isAimedAt = (code: string, tries: readonly Try[]): boolean =>
  EXIT_1.test(code) && tries.some(({ text }) => wordsIn(text).some((word) => wordsIn(code).includes(word)));

/** What is known of the team's hooks without running them. */
export const hookResultsFor =
  (project: Project, tries: readonly Try[]): HookResults =>
  ({ id }) => {
    const code = muteHooks(project)(id);
    return code === undefined || isAimedAt(code, tries) ? undefined : NO_OBJECTION;
  };
