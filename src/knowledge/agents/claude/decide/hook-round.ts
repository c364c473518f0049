import type { Answer, Hook, HookOutcomes, Step } from "../../decision.ts";
import type { ToolCall } from "../../session.ts";
import type { Handler } from "../hooks/handlers.ts";
import { hookOf, hookPayload, refusedLaunch, toolFields } from "../hooks/launch.ts";
import { type HookReading, readOutcome } from "../hooks/outcome.ts";
import { handlersFor } from "../hooks/session-hooks.ts";
import { anchorPattern, patternCovers } from "../permissions/paths.ts";
import { namesTool, parseRule } from "../permissions/rule.ts";
import { commandMatches } from "../permissions/wildcard.ts";
import { readLine } from "./bash/line.ts";
import { afterXargs } from "./bash/wrappers.ts";
import { quoted, type Setup } from "./ruling.ts";
import { pathOf, textInput } from "./tool-rulings.ts";

/** What the hooks of one event make of a call. */
export interface HookRound {
  readonly hooks: readonly Hook[];
  readonly steps: readonly Step[];
  /** The firmest answer, and who gave it. */
  readonly verdict?: { readonly answer: Answer; readonly handler: Handler };
  readonly updatedInput?: ToolCall["input"];
  /** A hook that could answer was not run. */
  readonly isOpen: boolean;
}

/** Whether a handler's `if` lets it see the call. */
export function conditionHolds(setup: Setup, condition: string, call: ToolCall): boolean {
  const rule = parseRule(condition, "allow");
  const { tool, pattern } = rule;
  if (!namesTool(tool, call.tool)) return false;
  if (pattern === undefined) return true;
  const path = pathOf(setup, call);
  if (path !== undefined) return patternCovers(anchorPattern(setup.session, rule, "project"), path);
  if (tool !== "Bash") return false;
  const { parts, opaque, knowsPrograms } = readLine(textInput(call, "command") ?? "", setup.session);
  const texts = parts.flatMap(({ words }) => afterXargs(words.map(({ value }) => value).join(" ")));
  // Where the client cannot tell whether the pattern matches, it runs the hook.
  const namesOnlyProgram = /^[^\s*:]+[ :]?\*$/.test(pattern);
  const cannotTell = opaque !== undefined && !(knowsPrograms && namesOnlyProgram);
  return cannotTell || texts.some((text) => commandMatches(pattern, text));
}

function outcomeClause(handler: Handler, { answer, failure, reason, updatedInput }: HookReading): string {
  const said = reason ? `: ${quoted(reason)}` : "";
  if (failure && handler.blocksOnFailure) return `fails (${failure}), and \`onFailure\` blocks the call${said}`;
  if (failure && !answer) return `does not stop the call: ${failure}${reason ? `. It printed ${quoted(reason)}` : ""}`;
  const rewrites = updatedInput ? "rewrites the input, and " : "";
  return answer ? `${rewrites}answers ${answer}${said}` : `${rewrites}has no objection`;
}

export function hookRound(setup: Setup, event: string, call: ToolCall, outcomes?: HookOutcomes): HookRound {
  const { session, mode } = setup;
  const payload = hookPayload(session, event, { permission_mode: mode, ...toolFields(call) });
  const [hooks, steps]: [Hook[], Step[]] = [[], []];
  const readings: (HookReading & { handler: Handler })[] = [];
  let isOpen = false;
  for (const handler of handlersFor(session, event, call.tool)) {
    const note = (clause: string, answer?: Answer): number =>
      steps.push({
        rung: "hook",
        says: `The ${event} hook ${quoted(handler.command)} ${clause}.`,
        answer,
        at: handler.at,
      });
    if (handler.off) note(`does not run: ${handler.off.why}`);
    else if (handler.if && !conditionHolds(setup, handler.if, call)) note(`is skipped: ${handler.if} does not match`);
    else if (handler.async) note("runs in the background, so it cannot stop the call");
    else {
      const refused = refusedLaunch(handler);
      if (!refused) hooks.push(hookOf(session, handler, payload));
      const outcome = refused ?? outcomes?.get(handler.id);
      const reading = outcome && readOutcome(handler, outcome);
      if (reading) readings.push({ ...reading, handler });
      else isOpen = true;
      note(reading ? outcomeClause(handler, reading) : "would see the call, and was not run", reading?.answer);
    }
  }
  const [verdict] = (["deny", "ask", "allow"] as const).flatMap((answer) =>
    readings.filter((reading) => reading.answer === answer).map(({ handler }) => ({ answer, handler })),
  );
  return { hooks, steps, verdict, isOpen, updatedInput: readings.findLast((each) => each.updatedInput)?.updatedInput };
}
