import type { Answer, Decision, HookOutcomes, Step } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { currentToolName } from "../names.ts";
import { rulesInForce } from "../permissions/rules.ts";
import { subagentAtWork } from "../plugins.ts";
import { settingsFiles } from "../settings/files.ts";
import { rulesInAutoMode } from "./auto-mode.ts";
import { type HookRound, hookRound } from "./hook-round.ts";
import { type ModeInForce, modeInForce, usesClassifier } from "./mode.ts";
import { modSteps } from "./mods.ts";
import { nearMisses } from "./near-misses.ts";
import { notOffered } from "./offered.ts";
import { firmest, free, type Ruling, type Setup, wholeToolRule } from "./ruling.ts";
import { withSandbox } from "./sandbox.ts";
import { toolRulings } from "./tool-rulings.ts";

/** Who has the last word. `says` is a step that no ruling or hook has told yet. */
type Verdict = Pick<Decision, "decision" | "by" | "rung" | "at" | "certain"> & { readonly says?: string };

const MAX_STEPS = 40;
const answerOf = ({ kind }: Ruling): Answer => (kind === "deny" || kind === "allow" ? kind : "ask");

const stepOf = (ruling: Ruling): Step => ({
  rung: ruling.rung ?? "permission",
  says: ruling.says,
  answer: answerOf(ruling),
  at: ruling.at,
});

function ofRuling(ruling: Ruling): Verdict {
  const { by, at, rung = "permission", doubtful } = ruling;
  return { decision: answerOf(ruling), by, rung, at, certain: !doubtful };
}

const ofHook = ({ answer, handler }: NonNullable<HookRound["verdict"]>): Verdict => ({
  decision: answer,
  by: `${handler.event} hook`,
  rung: "hook",
  at: handler.at,
  certain: true,
});

function weigh({ session }: Setup, mode: ModeInForce, ruling: Ruling, hook: HookRound["verdict"]): Verdict {
  const byMode = (decision: Answer, says: string): Verdict => ({
    ...{ decision, says, by: `${mode.name} mode`, at: mode.at },
    ...{ rung: "permission", certain: !ruling.doubtful },
  });
  if (hook?.answer === "deny") return ofHook(hook);
  if (ruling.kind === "deny") return ofRuling(ruling);
  if (hook?.answer === "ask" && ruling.kind !== "ask") return ofHook(hook);
  if (ruling.kind === "allow") return ofRuling(ruling);
  const isFirm = ruling.kind === "ask" || ruling.kind === "critical";
  if (mode.name === "bypassPermissions" && !isFirm)
    return byMode("allow", "bypassPermissions mode skips the question.");
  if (hook && ruling.kind === "unmatched") return ofHook(hook);
  if (mode.name === "dontAsk") return byMode("deny", "dontAsk mode refuses what it would have asked.");
  if (mode.name === "auto" && ruling.kind === "critical")
    return { ...byMode("deny", "Auto mode was seen to refuse such a removal where it cannot ask."), certain: false };
  const isOpenToClassifier = ruling.kind === "unmatched" || (ruling.kind === "protected" && mode.name === "auto");
  if (!isOpenToClassifier || !usesClassifier(session, mode.name)) return ofRuling(ruling);
  const says = `In ${mode.name} mode a classifier may answer in place of a person, and may let it run.`;
  return { ...byMode("ask", says), by: "a classifier", certain: false };
}

function refusesToStart(session: Session): Ruling | undefined {
  const file = settingsFiles(session).find(({ scope, dropped }) => scope === "managed" && dropped?.kind === "not-json");
  if (!file?.dropped) return undefined;
  const says = `Claude Code makes no call with a managed file that is not JSON: ${file.dropped.why}.`;
  return { kind: "deny", by: "broken managed settings", says, at: { file: file.path, line: file.dropped.line } };
}

const droppedFiles = (session: Session): Step[] =>
  settingsFiles(session).flatMap(({ path, dropped }): Step | [] => {
    const says = `Claude Code ignores this whole file, with its rules and hooks: ${dropped?.why}.`;
    return dropped ? { rung: "permission", says, at: { file: path, line: dropped.line } } : [];
  });

export function setupOf(session: Session): Setup {
  const { name: mode } = modeInForce(session, subagentAtWork(session));
  return { session, mode, rules: (mode === "auto" ? rulesInAutoMode : rulesInForce)(session) };
}

/** Whether the model is told of this tool. */
export function offersTool(session: Session, tool: string): boolean {
  const setup = setupOf(session);
  return !notOffered(setup, subagentAtWork(session), tool) && !wholeToolRule(setup, "deny", tool);
}

export function claudeDecide(session: Session, asked: ToolCall, outcomes?: HookOutcomes): Decision {
  const subagent = subagentAtWork(session);
  const mode = modeInForce(session, subagent);
  const setup = setupOf(session);
  const tool = currentToolName(asked.tool);
  const absent = refusesToStart(session) ?? notOffered(setup, subagent, tool);
  if (absent) return { ...ofRuling(absent), steps: [stepOf(absent)], hooks: [] };

  const isRemoved = wholeToolRule(setup, "deny", tool) !== undefined;
  const before = isRemoved ? undefined : hookRound(setup, "PreToolUse", { ...asked, tool }, outcomes);
  const call = { tool, input: before?.updatedInput ?? asked.input };
  const { rulings, step: sandboxStep, confinement } = withSandbox(setup, call, toolRulings(setup, call));
  const ruling = firmest(rulings) ?? free("no command", "The line runs nothing.");
  const weighed = weigh(setup, mode, ruling, before?.verdict);
  const request = weighed.decision === "ask" ? hookRound(setup, "PermissionRequest", call, outcomes) : undefined;
  // The question is put while this hook runs, so its refusal ends a question that was still asked.
  const { says, ...verdict } = request?.verdict?.answer === "allow" ? ofHook(request.verdict) : weighed;
  const mods = modSteps(session, ruling, before?.verdict);
  const isOpen = request?.isOpen || (before?.isOpen && ruling.kind !== "deny" && before.verdict?.answer !== "deny");
  const told = rulings.filter((each, index) => each === ruling || index < MAX_STEPS);
  return {
    ...verdict,
    certain: verdict.certain && !isOpen && mods.length === 0,
    confinement,
    steps: [
      ...droppedFiles(session),
      ...(mode.says ? [{ rung: "permission" as const, says: mode.says, at: mode.at }] : []),
      ...(before?.steps ?? []),
      ...(ruling.kind === "deny" ? [] : nearMisses(setup, call, rulings)),
      ...[...new Map(told.map((each) => [each.says, stepOf(each)])).values()],
      ...(says ? [{ rung: verdict.rung, says, answer: verdict.decision }] : []),
      ...(request?.steps ?? []),
      ...(sandboxStep && verdict.decision !== "deny" ? [sandboxStep] : []),
      ...mods,
    ],
    hooks: [...(before?.hooks ?? []), ...(request?.hooks ?? [])],
  };
}
