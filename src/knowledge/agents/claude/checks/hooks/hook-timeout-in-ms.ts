import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook } from "../../../../../analysis/checks/examples.ts";
import { configuredHooks, placeInHandler } from "./configured.ts";

/** 1800 and 3600 are round numbers of minutes; 3000 and 7500 are round numbers of milliseconds. */
const looksLikeMilliseconds = (value: number): boolean => value % 1000 === 0 || (value > 2000 && value % 500 === 0);

const duration = (seconds: number): string =>
  seconds < 7200 ? `${Math.round(seconds / 60)} minutes` : `${Math.round(seconds / 3600)} hours`;

export const hookTimeoutInMs = defineCheck({
  code: "hook-timeout-in-ms",
  severity: "warning",
  what: "A hook's `timeout` is a round number of milliseconds, but its unit is seconds.",
  why: "A hook that hangs then holds the session for hours.",
  fix: "Give the time in seconds.",
  *find(project) {
    for (const handler of configuredHooks(project).handlers) {
      const seconds = handler.timeoutSeconds;
      if (!seconds || !looksLikeMilliseconds(seconds)) continue;
      yield {
        at: placeInHandler(handler, "timeout"),
        message: `\`timeout\` is in seconds, so ${seconds} lets this hook hang for ${duration(seconds)}.`,
        fix: `write ${Math.ceil(seconds / 1000)}.`,
        cause: "milliseconds",
        change: "seconds",
      };
    }
  },
  fires: { "five seconds": withHook("true", { handler: { timeout: 5000 } }) },
  quiet: { "half an hour": withHook("true", { handler: { timeout: 1800 } }) },
});
