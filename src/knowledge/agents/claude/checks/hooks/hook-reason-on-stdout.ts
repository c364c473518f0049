import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import { allHookCode, around, EXIT_2 } from "./code.ts";
import { GOES_AHEAD } from "./configured.ts";

const PRINTS = /(?:^|[;{&|]|\bthen)\s*(?:echo|printf|cat <<|print\(|console\.log\(|puts)/;
const ELSEWHERE = />&2|stderr|console\.(?:error|warn)|\bwarn\b|>>|\| *tee|> *(?!\/dev\/null)["$/]/i;
const WHOLE_SCRIPT_ON_STDERR = /\bexec\b[^\n]*>&2|^[ \t]*(?:\}|\)|fi|done) *1?>&2/m;
const JSON_ANSWER = /permissionDecision|\bdecision\W|json\.dumps|JSON\.stringify/;

export const hookReasonOnStdout = defineCheck({
  code: "hook-reason-on-stdout",
  severity: "warning",
  what: "A hook prints why it refuses on stdout, and then exits with 2.",
  why: 'With status 2 the model is shown stderr alone. It reads "No stderr output", and tries again in another way.',
  fix: "Print the reason on stderr.",
  *find(project) {
    for (const part of allHookCode(project)) {
      const { handler, code, text } = part;
      const isShownToModel = handler.event in GOES_AHEAD || handler.event === "PostToolUse";
      if (!isShownToModel || WHOLE_SCRIPT_ON_STDERR.test(text) || handler.command.includes(">&2")) continue;
      for (const [index, line] of code.entries()) {
        const exit = EXIT_2.exec(line)?.[0];
        if (!exit || ELSEWHERE.test(around(code, index, 12)) || JSON_ANSWER.test(around(code, index, 12))) continue;
        const printed = [index, index - 1].find((at) => PRINTS.test(code[at] ?? ""));
        if (printed === undefined) continue;
        yield {
          at: part.placeOf(printed),
          message: `${part.subject} prints its reason on stdout before \`${exit}\`, but the model is shown only stderr.`,
          fix: exit.startsWith("exit ") ? "add `>&2` to the lines that print it." : "print it on stderr.",
          cause: "stdout",
        };
      }
    }
  },
  fires: {
    "in a script": withScript('if grep -q .env; then\n  echo "Keep out of .env."\n  exit 2\nfi'),
    "after a silenced command": withScript('grep -q .env 2>/dev/null || exit 0\necho "Keep out."\nexit 2'),
    "in the command": withHook('grep -q .env && { echo "Keep out."; exit 2; }'),
  },
  quiet: {
    "on stderr": withScript('echo "Keep out." >&2\nexit 2'),
    "all on stderr": withScript(`exec 1>&2${"\n".repeat(20)}echo "Keep out."\nexit 2`),
  },
});
