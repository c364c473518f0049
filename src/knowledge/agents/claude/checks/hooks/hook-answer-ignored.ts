import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withScript } from "../../../../../analysis/checks/examples.ts";
import { allHookCode, around, EXIT_2, type HookCode } from "./code.ts";

const FIELD =
  /(?:\\?["']|[{,] *|^\s*)(decision|permissionDecision|block)\\?["']? *: *(?:\\?["'](\w+)\\?["']|(true|True))/;
const PRINTS = /\b(?:echo|printf|print|cat <<|jq -c?n|console\.log|stdout|json\.dumps?|JSON\.stringify)\b|cat <</;
const LOGS = />>|\blog(?:ger|_\w+|[A-Z]\w+)?[(. ]|append|audit/;
/** A script that serves several agents rightly prints each agent's answer format. */
const OTHER_AGENT = /gemini|copilot|cursor|codex/i;
const PRE_TOOL_ANSWER = '`{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}`';

type Fault = Pick<Claim, "fix" | "severity"> & { readonly why: string };

function faultOf({ handler, text }: HookCode, field: string, value: string): Fault | undefined {
  const refuse =
    handler.event === "PreToolUse"
      ? `print ${PRE_TOOL_ANSWER}, or exit with 2.`
      : 'print `"decision": "block"` with a `reason`.';
  if (field === "block") return { why: "there is no field `block`", fix: refuse };
  if (field === "decision") {
    if (value === "approve" || value === "block") return undefined;
    const why = '`decision` must be "approve" or "block"';
    if (/^(deny|reject|ask)/.test(value)) return { why, fix: refuse };
    // Only before a call does an approval do more than silence does.
    const severity = /^(?:PreToolUse|PermissionRequest)$/.test(handler.event) ? "warning" : "info";
    if (/^(allow|continue|proceed|pass|ok)/.test(value)) return { why, fix: "print nothing to let it pass.", severity };
    return {
      why,
      fix: "leave `decision` out, and put the text in `systemMessage` or `hookSpecificOutput.additionalContext`.",
      severity: "warning",
    };
  }
  if (handler.event !== "PreToolUse") return undefined;
  const severity = value === "allow" || value === "approve" ? "warning" : "error";
  if (!/^(allow|deny|ask|defer)$/.test(value))
    return { why: '`permissionDecision` must be "allow", "ask" or "deny"', fix: refuse, severity };
  const lacking = ["hookSpecificOutput", "hookEventName"].find((key) => !text.includes(key));
  return lacking
    ? { why: `the answer has no \`${lacking}\``, fix: `print it in this shape: ${PRE_TOOL_ANSWER}.`, severity }
    : undefined;
}

export const hookAnswerIgnored = defineCheck({
  code: "hook-answer-ignored",
  severity: "error",
  what: "A hook prints a JSON answer with a field or a value that Claude Code does not take.",
  why: "The answer is thrown away: a refusal refuses nothing, and a warning reaches nobody.",
  fix: `Before a call, answer ${PRE_TOOL_ANSWER}. For most other events, \`"decision": "block"\`.`,
  *find(project) {
    for (const part of allHookCode(project)) {
      if (OTHER_AGENT.test(part.text)) continue;
      for (const [index, line] of part.code.entries()) {
        const [, field, value = "true"] = FIELD.exec(line) ?? [];
        const fault = field && faultOf(part, field, value);
        if (
          !fault ||
          !PRINTS.test(around(part.code, index, 4, 4)) ||
          LOGS.test(around(part.code, index, 4, 2).replaceAll("console.log", ""))
        )
          continue;
        const isRefusal = (fault.severity ?? "error") === "error";
        // Text on stderr is only a log message, not an answer.
        if (!isRefusal && line.includes(">&2")) continue;
        // Exit status 2 blocks the call regardless of the output.
        if (isRefusal && EXIT_2.test(around(part.code, index, 0, 8))) continue;
        yield {
          at: part.placeOf(index),
          severity: fault.severity,
          message: `${part.subject} prints \`${field}: ${value}\`, which Claude Code ignores: ${fault.why}.`,
          fix: fault.fix,
          cause: `${field} ${value} ${fault.why}`,
        };
      }
    }
  },
  fires: {
    "deny as a decision": withScript(`echo '{"decision": "deny", "reason": "No."}'`),
    warn: withScript('echo "{\\"decision\\":\\"warn\\"}"'),
    "at the top level": withScript(`echo '{"permissionDecision": "deny"}'`),
    "no event name": withScript(`echo '{"hookSpecificOutput": {"permissionDecision": "deny"}}'`),
    "a field of its own": withScript(`echo '{"block": true}'`),
  },
  quiet: {
    "the right shape": withScript(
      `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}'`,
    ),
    "the older form": withScript(`echo '{"decision": "block"}'`),
    "status 2 as well": withScript(`echo '{"block": true}' >&2\nexit 2`),
    "a log line on stderr": withScript(`echo '{"decision": "continue"}' >&2`),
    "a log": withScript(`echo '{"decision": "skipped"}' >> hooks.jsonl`),
  },
});
