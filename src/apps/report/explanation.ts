import type { CallDecision } from "../../analysis/decide/decide-call.ts";
import { describeCause, nameCause, OUTCOMES } from "../../analysis/decide/wording.ts";
import { describeChain, describeEffect } from "../../effects/describe.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Step } from "../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../knowledge/agents/session.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { firstOf, plural, shortened } from "../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "./terminal.ts";
import { versionHint } from "./version-hint.ts";
import { shownPath } from "./viewpoint.ts";
import { isWorthTelling } from "./worth-telling.ts";

const MAX_EFFECTS = 20;
const MAX_CALL_CHARACTERS = 200;
const PAINT = { allow: colour.green, ask: colour.yellow, deny: colour.red };

function effectsOf({ judgement }: CallDecision, { cwd, host }: Session): { does: string; chain: string }[] {
  const matched = new Set(judgement?.matches.map(({ effect }) => effect));
  return (judgement?.effects ?? [])
    .filter((effect) => matched.has(effect) || isWorthTelling(effect))
    .map((effect) => ({
      does: maskSecrets(describeEffect(effect, cwd, host.home)),
      chain: effect.chain.length > 1 ? maskSecrets(describeChain(effect)) : "",
    }));
}

export function explanationJson(decision: CallDecision, session: Session): unknown {
  const { rung, at, certain, steps, hooks, guard } = decision;
  return {
    ...{ decision: decision.decision, by: maskSecrets(nameCause(decision.cause)), rung, at, certain },
    steps: steps.map(({ rung, cause, answer, at }) => ({ rung, says: maskSecrets(describeCause(cause)), answer, at })),
    hooks: hooks.map((hook) => ({ command: maskSecrets(hook.command), at: hook.at })),
    guard,
    effects: effectsOf(decision, session),
  };
}

function callLine({ tool, input }: ToolCall): string {
  const subject = input.command ?? input.cmd ?? input.file_path ?? input.path ?? input.url;
  const text = printableLine(maskSecrets(typeof subject === "string" ? subject : JSON.stringify(input)));
  return `${colour.bold(printableLine(tool))}  ${shortened(text, MAX_CALL_CHARACTERS)}`;
}

interface Explained {
  readonly agent: Agent;
  readonly session: Session;
  readonly call: ToolCall;
  readonly decision: CallDecision;
  readonly ranHooks: boolean;
}

export function explanationText({ agent, session, call, decision, ranHooks }: Explained): string {
  const where = (at: Place | undefined): string => (at ? `${shownPath(at.file, session)}:${at.line}` : "");
  const stepLines = ({ rung, answer, at, cause }: Step, index: number): string[] => [
    [`${String(index + 1).padStart(2)}. ${rung}`, answer && PAINT[answer](answer), at && colour.dim(where(at))]
      .filter(Boolean)
      .join("  "),
    paragraph(maskSecrets(describeCause(cause)), "    "),
  ];
  const effects = effectsOf(decision, session);
  const described = effects.map(({ does, chain }) => (chain ? `${does}, through ${chain}` : does));
  const effectLines = firstOf(described, MAX_EFFECTS, (count) => `and ${count} more`).map((line) =>
    paragraph(line, "    "),
  );
  const runnable = ranHooks ? 0 : decision.hooks.filter(({ launch }) => launch).length;
  const doubt = runnable
    ? `Not certain: ${plural(runnable, "hook")} may say otherwise. Add --run-hooks to run ${runnable === 1 ? "it" : "them"}.`
    : "Not certain: it depends on something that these files do not show. See the steps.";
  return [
    callLine(call),
    ...(effects.length > 0 ? ["", "It would", ...effectLines] : []),
    "",
    ...decision.steps.flatMap(stepLines),
    "",
    `${colour.bold(PAINT[decision.decision](decision.decision))}  ${agent.title} ${OUTCOMES[decision.decision]}.`,
    paragraph(`Decided by: ${maskSecrets(nameCause(decision.cause))}${decision.at ? ` (${where(decision.at)})` : ""}`),
    ...(decision.certain ? [] : [paragraph(doubt)]),
    ...versionHint(session, agent),
  ].join("\n");
}
