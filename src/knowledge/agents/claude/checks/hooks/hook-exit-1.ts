import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { allHookCode, around, canRefuse, EXIT_1, EXIT_2, type HookCode, hookCode, REFUSES_IN_JSON } from "./code.ts";
import { GOES_AHEAD } from "./configured.ts";

const REFUSAL =
  /\b(?:block(?:ed|ing)?|bloque\w+|denied|deneg\w+|reject(?:ed|ing)?|rechaz\w+|refus\w+|forbidden|prohibi\w+|not allowed|no permitido)\b|🚫|⛔|🛑/i;
/** Weaker wording, which counts only in a hook that has no other way to refuse. */
const COMPLAINT =
  /\b(?:must|never|cannot|do not|don't|instead|violations?|before commit\w*|dangerous|protected|nunca|(?:checks?|tests?) failed|please fix)\b|❌/i;
const NO_REFUSAL =
  /non-?blocking|(?:not|n't|never|without|no) (?:a )?block|no bloque|\bwarn|fail.open|not (?:found|installed)|usage|invalid json|\bexcept\b|\bcatch\b|\btrap\b|command -v/i;
const SETS_UP = /^\s*(?:cd|pushd|source|\.|mkdir) .*\|\|/;
const OTHER_EXIT = /\b[eE]xit[ (]|\breturn\b|^\s*(?:fi|done|esac|else|\}|def .*|function .*)\s*$/;

/** The lines that lead up to an exit: back to the previous branch or exit. */
function leadUp({ lines, code }: HookCode, index: number): string {
  let length = 0;
  while (length < 10 && length < index && !OTHER_EXIT.test(code[index - length - 1] ?? "")) length++;
  return around(lines, index, length);
}

function isMeantToBlock(part: HookCode, index: number, hasAnotherWay: boolean): boolean {
  const before = leadUp(part, index);
  if (NO_REFUSAL.test(before) || REFUSES_IN_JSON.test(before)) return false;
  if (REFUSAL.test(before)) return true;
  return BEFORE_CALL_EVENTS.includes(part.handler.event) && !hasAnotherWay && (part.isInline || COMPLAINT.test(before));
}

export const hookExit1 = defineCheck({
  code: "hook-exit-1",
  severity: "error",
  what: "A hook that means to refuse exits with status 1.",
  why: "Only status 2 blocks. Claude Code treats any other as a failure of the hook, and continues.",
  fix: "Exit with 2, and print the reason on stderr.",
  *find(project) {
    for (const part of allHookCode(project)) {
      const { handler } = part;
      const goesAhead = GOES_AHEAD[handler.event];
      const failureBlocks = handler.blocksOnFailure && !handler.event.endsWith("Stop");
      if (!goesAhead || failureBlocks || handler.async) continue;
      // The command may turn a script's failure into a block.
      if (!part.isInline && EXIT_2.test(handler.command)) continue;
      const hasAnotherWay = hookCode(project).get(handler)?.some(canRefuse) ?? false;
      for (const [index, line] of part.code.entries()) {
        const exit = EXIT_1.exec(line)?.[0];
        if (!exit || SETS_UP.test(line) || !isMeantToBlock(part, index, hasAnotherWay)) continue;
        yield {
          at: part.placeOf(index),
          message: `${part.subject} refuses with \`${exit}\`, but only exit status 2 blocks, so ${goesAhead}.`,
          fix: `write \`${exit.replace("1", "2")}\`, and print the reason on stderr.`,
          cause: "exit 1",
          change: "exit 2",
        };
      }
    }
  },
  fires: {
    "in a script": withScript('if grep -q .env; then\n  echo "Blocked: .env is private" >&2\n  exit 1\nfi'),
    "after failed checks": withScript('npm test && exit 0\necho "Checks failed."\nexit 1'),
    "in the command": withHook('grep -q "rm -rf" && exit 1 || exit 0'),
  },
  quiet: {
    "status 2": withScript('echo "Blocked" >&2\nexit 2'),
    "a folder that it cannot enter": withScript('# Blocks a bad commit.\ncd "$ROOT" || exit 1'),
    "a missing program": withScript('command -v jq || { echo "jq not found, cannot block" >&2; exit 1; }'),
    "an event that nothing blocks": withScript('echo "Blocked" >&2\nexit 1', { event: "SessionStart" }),
    "failures block": withScript('echo "Blocked" >&2\nexit 1', { handler: { onFailure: "block" } }),
  },
});
