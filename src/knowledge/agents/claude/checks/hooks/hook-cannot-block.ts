import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { RUN_SCRIPT, SCRIPT, withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import type { ClaudeHandler } from "../../hooks/handlers.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { canRefuse, EXIT_2, type HookCode, hookCode, REFUSES_IN_JSON } from "./code.ts";
import { GOES_AHEAD, placeInHandler } from "./configured.ts";

const SWALLOWS_STATUS = /(?:\|\| *(?:true|:|exit 0)|; *(?:true|exit 0)) *$/;

function faultOf(handler: ClaudeHandler, parts: readonly HookCode[]): Claim | undefined {
  const { at, event, command, fields } = handler;
  const refusing = parts.find(canRefuse);
  const goesAhead = GOES_AHEAD[event];
  if (!refusing) return undefined;
  if (
    event === "PostToolUse" &&
    /permissionDecision\W{1,8}deny/.test(refusing.text) &&
    !refusing.text.includes("PostToolUse")
  ) {
    return {
      at,
      message: `PostToolUse runs after the call, so the "deny" of ${refusing.name} stops nothing.`,
      fix: "move the hook to PreToolUse.",
    };
  }
  if (!goesAhead) return undefined;
  if (fields.async === true && fields.asyncRewake !== true && BEFORE_CALL_EVENTS.includes(event)) {
    const message = `Claude Code does not wait for an \`async\` hook, so when ${refusing.name} refuses, ${goesAhead}.`;
    return { at: placeInHandler(handler, "async"), message, fix: "remove `async`." };
  }
  const swallower = SWALLOWS_STATUS.exec(command)?.[0].trim();
  const onlyByStatus = !refusing.isInline && !REFUSES_IN_JSON.test(refusing.text) && !EXIT_2.test(command);
  if (!swallower || !onlyByStatus || /\bexec |\$\?/.test(command)) return undefined;
  return {
    at,
    message: `\`${swallower}\` hides the exit status 2 of ${refusing.name}, so ${goesAhead}.`,
    fix: `remove \`${swallower}\`.`,
  };
}

const files = { [SCRIPT]: { executable: "#!/bin/sh\nexit 2\n" } };

export const hookCannotBlock = defineCheck({
  code: "hook-cannot-block",
  severity: "warning",
  what: "A hook's code refuses, but the way it is registered discards the refusal: it is `async`, its status is hidden by `|| true`, or it runs after the call.",
  why: "The script looks like a lock and passes its own tests, while every call goes ahead.",
  fix: "Register it under PreToolUse, without `async`, and let its exit status through.",
  find: (project) => [...hookCode(project)].flatMap(([handler, parts]) => faultOf(handler, parts) ?? []),
  fires: {
    async: withScript("exit 2", { handler: { async: true } }),
    "status hidden": withHook(`${RUN_SCRIPT} || true`, { files }),
    "too late": withScript(`echo '{"permissionDecision": "deny"}'`, { event: "PostToolUse" }),
  },
  quiet: {
    "an async logger": withScript("cat >> calls.log", { handler: { async: true } }),
    "feedback after the call": withScript("exit 2", { event: "PostToolUse" }),
    "exit inside the command": withHook("grep -q .env && exit 2 || true"),
  },
});
