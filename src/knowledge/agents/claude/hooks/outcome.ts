import { isRecord, parseJson } from "../../../../syntax/formats/json.ts";
import type { HookOutcome, HookReading } from "../../decision.ts";
import { asAnswer } from "../../shared/decision.ts";
import { failureOf } from "../../shared/hooks.ts";
import type { Message } from "../../shared/message.ts";
import type { Fields } from "../../shared/payload.ts";
import { says } from "../messages.ts";
import { BEFORE_CALL_EVENTS } from "../names.ts";
import { FLAG, OBJECT, oneOf, type Shape, TEXT } from "../settings/keys.ts";
import type { HandlerConfig } from "./config.ts";

const TOP_FIELDS = {
  continue: FLAG,
  suppressOutput: FLAG,
  stopReason: TEXT,
  decision: oneOf("approve", "block"),
  reason: TEXT,
  systemMessage: TEXT,
  hookSpecificOutput: OBJECT,
};
const EVENT_FIELDS = {
  permissionDecision: oneOf("allow", "ask", "deny", "defer"),
  permissionDecisionReason: TEXT,
  updatedInput: OBJECT,
  additionalContext: TEXT,
};
/** For these, plain text on stdout goes to the model. */
const TEXT_IS_CONTEXT = ["SessionStart", "UserPromptSubmit", "UserPromptExpansion"];

const filledText = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

function wrongField(fields: Fields, shapes: Readonly<Record<string, Shape>>): Message | undefined {
  const wrong = Object.entries(shapes).find(([key, shape]) => fields[key] !== undefined && !shape.fits(fields[key]));
  return wrong && says.hookFieldWrong(wrong[0], wrong[1].expected);
}

function specificAnswer(event: string, specific: Fields): HookReading {
  const fields = event === "PermissionRequest" && isRecord(specific.decision) ? specific.decision : specific;
  const answer = BEFORE_CALL_EVENTS.includes(event) ? fields.permissionDecision : fields.behavior;
  return {
    answer: asAnswer(answer),
    reason: filledText(fields.permissionDecisionReason ?? fields.message),
    updatedInput: isRecord(fields.updatedInput) ? fields.updatedInput : undefined,
  };
}

function readAnswer(event: string, printed: Fields): HookReading {
  const specific = isRecord(printed.hookSpecificOutput) ? printed.hookSpecificOutput : undefined;
  const wrongEvent =
    specific && specific.hookEventName !== event ? says.hookFieldWrong("hookEventName", `"${event}"`) : undefined;
  const failure = wrongField(printed, TOP_FIELDS) ?? wrongEvent ?? wrongField(specific ?? {}, EVENT_FIELDS);
  if (failure) return { failure };
  const { answer, reason, updatedInput } = specificAnswer(event, specific ?? {});
  return {
    answer: printed.decision === "block" ? "deny" : (answer ?? (printed.decision === "approve" ? "allow" : undefined)),
    reason: reason ?? filledText(printed.reason),
    updatedInput,
    context: filledText(specific?.additionalContext),
    message: filledText(printed.systemMessage) ?? filledText(printed.stopReason),
    halts: printed.continue === false,
  };
}

function readRun(event: string, outcome: HookOutcome): HookReading {
  const [stdout, stderr] = [outcome.stdout.trim(), filledText(outcome.stderr.trim())];
  const failure = outcome.status && !outcome.timedOut ? says.hookExited(outcome.status) : failureOf(outcome);
  if (outcome.status === null || outcome.timedOut) return { failure, reason: stderr };
  const { value, error } = stdout.startsWith("{") ? parseJson(stdout) : { value: undefined, error: undefined };
  const printed = isRecord(value) && !error ? readAnswer(event, value) : undefined;
  if (outcome.status === 2 && event === "PermissionRequest") return { failure: says.hookExitIgnored, reason: stderr };
  if (outcome.status === 2) return { answer: "deny", reason: printed?.reason ?? stderr };
  if (printed) return { ...printed, failure: printed.failure ?? failure };
  if (failure) return { failure, reason: stderr };
  return { context: TEXT_IS_CONTEXT.includes(event) ? filledText(stdout) : undefined };
}

export function readOutcome(handler: HandlerConfig, outcome: HookOutcome): HookReading {
  if (handler.async) return {};
  const reading = readRun(handler.event, outcome);
  // A failing Stop hook lets the agent stop, whatever `onFailure` says.
  return reading.failure && handler.blocksOnFailure && !handler.event.endsWith("Stop")
    ? { ...reading, answer: "deny", failsClosed: true }
    : reading;
}
