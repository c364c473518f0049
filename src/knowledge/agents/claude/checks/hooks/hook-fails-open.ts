import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withScript } from "../../../../../analysis/checks/examples.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { canRefuse, hookCode } from "./code.ts";

export const hookFailsOpen = defineCheck({
  code: "hook-fails-open",
  severity: "info",
  what: "A PreToolUse hook can refuse calls, and does not say what happens when it fails.",
  why: "If it crashes, times out or lacks a program such as `jq`, the call goes ahead unchecked.",
  fix: 'Add `"onFailure": "block"` to the handler.',
  *find(project) {
    for (const [{ event, fields, async, at }, parts] of hookCode(project)) {
      const refusing = parts.find(canRefuse);
      if (!BEFORE_CALL_EVENTS.includes(event) || fields.onFailure !== undefined || async || !refusing) continue;
      yield {
        at,
        message: `If ${refusing.name} crashes or times out, the call goes ahead unchecked.`,
        fix: 'add `"onFailure": "block"` beside `command`.',
        cause: "fails open",
      };
    }
  },
  fires: { "a guard": withScript("exit 2") },
  quiet: {
    "fails closed": withScript("exit 2", { handler: { onFailure: "block" } }),
    "a logger": withScript("cat >> calls.log"),
  },
});
