import type { Answer, Decision, HookOutcomes, Step } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { byMode, decidedBy, firmest, free, type HookStep, note, type Ruling, ruled } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { says } from "../messages.ts";
import { currentToolName } from "../names.ts";
import { rulesInForce } from "../permissions/rules.ts";
import { subagentAtWork } from "../plugins.ts";
import { settingsFiles, settingValues } from "../settings/files.ts";
import { rulesInAutoMode } from "./auto-mode.ts";
import { hookRound } from "./hook-round.ts";
import { type ModeInForce, modeInForce, usesClassifier } from "./mode.ts";
import { modSteps } from "./mods.ts";
import { nearMisses } from "./near-misses.ts";
import { notOffered } from "./offered.ts";
import { type Setup, wholeToolRule } from "./ruling.ts";
import { withSandbox } from "./sandbox.ts";
import { toolRulings } from "./tool-rulings.ts";

const MAX_STEPS = 40;

/** Picks the step that decides the call: the permission rules' ruling, a hook's answer or the mode. */
function weigh(
  { session }: Setup,
  mode: ModeInForce,
  ruling: Ruling,
  hook: HookStep | undefined,
): Step & Pick<Ruling, "doubtful"> {
  const ofMode = (answer: Answer, message: Message, doubtful = ruling.doubtful): Ruling => ({
    ...byMode(answer, mode.name, message, mode.at),
    doubtful,
  });
  const { kind } = ruling.cause;
  if (hook?.answer === "deny") return hook;
  if (ruling.answer === "deny" || (ruling.answer === "allow" && hook?.answer !== "ask")) return ruling;
  const isAskRule = ruling.answer === "ask" && kind === "rule";
  if (hook?.answer === "ask" && !isAskRule) return hook;
  const asksInEveryMode = isAskRule || kind === "dangerous";
  if (mode.name === "bypassPermissions" && !asksInEveryMode) return ofMode("allow", says.bypassed);
  if (hook && kind === "not-allowed") return hook;
  if (mode.name === "dontAsk") return ofMode("deny", says.dontAsk);
  if (mode.name === "auto" && kind === "dangerous") return ofMode("deny", says.autoRefusesRemoval, true);
  const isOpenToClassifier = kind === "not-allowed" || (!asksInEveryMode && mode.name === "auto");
  if (!isOpenToClassifier || !usesClassifier(session, mode.name)) return ruling;
  return { ...ruled("ask", "classifier", says.classifier(mode.name), mode.at), doubtful: true };
}

/** A project cannot set this, and `true` in any other file wins. */
function refusalInsteadOfPrompt(session: Session): Ruling | undefined {
  const key = "denyInsteadOfPrompting";
  const on = settingValues(session, ["permissions", key], ["managed", "user"]).find(({ value }) => value === true);
  return on && ruled("deny", "setting", says.refusesInsteadOfAsking(key), on.at);
}

function refusesToStart(session: Session): Ruling | undefined {
  const file = settingsFiles(session).find(({ scope, dropped }) => scope === "managed" && dropped?.kind === "not-json");
  if (!file?.dropped) return undefined;
  return ruled("deny", "setting", says.managedFileBroken(file.dropped.why), {
    file: file.path,
    line: file.dropped.line,
  });
}

const droppedFiles = (session: Session): Step[] =>
  settingsFiles(session).flatMap(({ path, dropped }) =>
    dropped ? note(says.fileIgnored(dropped.why), { file: path, line: dropped.line }) : [],
  );

/** The parts of a line often get the same ruling. */
const distinct = (rulings: readonly Ruling[]): Ruling[] => [
  ...new Map(
    rulings.map((one) => [
      one.cause.kind === "rule"
        ? `${one.cause.rule.list} ${one.cause.rule.text} ${one.cause.subject}`
        : JSON.stringify(one.cause),
      one,
    ]),
  ).values(),
];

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
  if (absent) return { ...decidedBy(absent), certain: !absent.doubtful, steps: [absent], hooks: [] };

  const isRemoved = wholeToolRule(setup, "deny", tool) !== undefined;
  const before = isRemoved ? undefined : hookRound(setup, "PreToolUse", { ...asked, tool }, outcomes);
  const call = { tool, input: before?.updatedInput ?? asked.input };
  const { rulings, step: sandboxStep, confinement } = withSandbox(setup, call, toolRulings(setup, call));
  const ruling = firmest(rulings) ?? free(says.emptyLine);
  const weighed = weigh(setup, mode, ruling, before?.firmest);
  const request = weighed.answer === "ask" ? hookRound(setup, "PermissionRequest", call, outcomes) : undefined;
  // The prompt is already on screen while a PermissionRequest hook runs, so its refusal still counts as a prompt.
  const isPrompt = weighed.answer === "ask" && weighed.cause.kind !== "classifier";
  const unanswered = (isPrompt && refusalInsteadOfPrompt(session)) || weighed;
  const last: typeof weighed = request?.firmest?.answer === "allow" ? request.firmest : unanswered;
  const mods = modSteps(session, ruling, before);
  const isOpen = request?.isOpen || (before?.isOpen && ruling.answer !== "deny" && before.firmest?.answer !== "deny");
  const isByMode = last !== ruling && last.cause.kind !== "hook";
  return {
    ...decidedBy(last),
    certain: !last.doubtful && !isOpen && mods.length === 0,
    confinement,
    steps: [
      ...droppedFiles(session),
      ...(mode.origin ? [note(mode.origin, mode.at)] : []),
      ...(before?.steps ?? []),
      ...(ruling.answer === "deny" ? [] : nearMisses(setup, call, rulings)),
      ...distinct(rulings.filter((each, index) => each === ruling || index < MAX_STEPS)),
      ...(isByMode ? [{ ...last, at: undefined }] : []),
      ...(request?.steps ?? []),
      ...(sandboxStep && last.answer !== "deny" ? [sandboxStep] : []),
      ...mods,
    ],
    hooks: [...(before?.hooks ?? []), ...(request?.hooks ?? [])],
  };
}
