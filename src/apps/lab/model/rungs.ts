import { isAboutGuard } from "../../../analysis/decide/decide-call.ts";
import { describeCause } from "../../../analysis/decide/wording.ts";
import { attempt } from "../../../analysis/prove/attempt.ts";
import { rungsThatLock } from "../../../analysis/prove/installed-locks.ts";
import { breaches } from "../../../analysis/prove/rules.ts";
import type { Action } from "../../../effects/action.ts";
import { describeEffect } from "../../../effects/describe.ts";
import type { Effect } from "../../../effects/effect.ts";
import { effectsOf } from "../../../effects/effects-of.ts";
import { memoize } from "../../../host/lazy.ts";
import { resolve } from "../../../host/paths.ts";
import type { Rung } from "../../../knowledge/agents/decision.ts";
import type { ToolCall } from "../../../knowledge/agents/session.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import type { Match } from "../../../knowledge/policy/verdict.ts";
import { type Place, startOf } from "../../../syntax/formats/place.ts";
import { isWorthTelling } from "../../report/worth-telling.ts";
import { type Prediction, predict } from "./prediction.ts";
import { sentencesOf } from "./sentences.ts";
import { leavesOutHooks, type Setup } from "./setup.ts";

/** `prompts`: a person is asked only because nothing allows the call. `later`: it objects when the thing is done. */
export type RungState = "stops" | "asks" | "prompts" | "passes" | "told" | "later" | "unknown" | "absent";

export interface ShownRung {
  readonly rung: Rung;
  readonly state: RungState;
  readonly steps: readonly { readonly says: string; readonly at?: Place }[];
}

export interface CallTrace extends Prediction {
  readonly rungs: readonly ShownRung[];
  /** The rung that stops the call, or whose answer is unknown. */
  readonly endsAt?: Rung;
  readonly allEffects: readonly Effect[];
  readonly effects: readonly { readonly does: string; readonly chain: readonly string[]; readonly breaks?: string }[];
  /** The rules that the call breaks, whether or not anything stops it. */
  readonly broken: readonly Match[];
}

const plain = (rung: Rung, state: RungState, says: string): ShownRung => ({ rung, state, steps: [{ says }] });

export const sureBreaches = (
  { root, conditions }: Setup,
  rules: readonly Rule[],
  effects: readonly Effect[],
): Match[] => breaches(conditions.session, root, rules, effects).filter(({ doubt }) => !doubt);

function instructionRung(setup: Setup, told: readonly Match[]): ShownRung {
  const steps = told.map(({ rule }) => ({ says: "The model is told not to. Nothing makes it obey.", at: rule.at }));
  if (steps[0]) return { rung: "instruction", state: "told", steps: [steps[0]] };
  const isLoaded = sentencesOf(setup).start().length > 0;
  return plain(
    "instruction",
    "absent",
    isLoaded ? "No loaded sentence was found to forbid it." : "No instructions load.",
  );
}

function scopedRung({ agent, conditions: { session } }: Setup, action: Action): ShownRung {
  const arriving =
    "path" in action ? agent.context(session, { touch: [resolve(session.cwd, action.path)] }).onDemand : [];
  const steps = arriving.map(({ path }) => ({
    says: "This arrives once the agent reads the file.",
    at: startOf(path),
  }));
  return steps.length > 0
    ? { rung: "scoped-rule", state: "told", steps }
    : plain("scoped-rule", "absent", "None comes with this call.");
}

/** The rungs of the client, and the guard's among them. */
function clientRungs({ locks }: Setup, { decision, gaps }: Prediction): ShownRung[] {
  const idle = {
    permission: "The call does not get as far as the permissions.",
    hook: "No hook of the team's sees this call.",
    guard: "cerrojo's guard is not installed.",
    sandbox: "No sandbox has a say in this call.",
  };
  return (["permission", "hook", "guard", "sandbox"] as const).map((rung): ShownRung => {
    if ((rung === "guard" || rung === "hook") && leavesOutHooks(locks))
      return plain(rung, "absent", "Left out of these locks.");
    const steps = decision.steps.filter((step) => (isAboutGuard(step) ? "guard" : step.rung) === rung);
    if (steps.length === 0) return plain(rung, "absent", idle[rung]);
    const asks = steps.filter(({ answer }) => answer === "ask");
    const isLast = decision.rung === rung;
    const states: [RungState, boolean][] = [
      ["absent", rung === "guard" && decision.guard === "absent"],
      ["unknown", rung === "guard" && gaps.length > 0],
      ["stops", steps.some(({ answer }) => answer === "deny")],
      [
        "unknown",
        (rung === "hook" && steps.some(({ cause }) => cause.kind === "hook" && cause.state === "not-run")) ||
          (isLast && !decision.certain && decision.hooks.length === 0),
      ],
      ["unknown", rung === "sandbox" && decision.sandboxStops.length > 0],
      [
        "asks",
        asks.some(({ cause }) => cause.kind !== "not-allowed" && cause.kind !== "classifier") &&
          decision.decision !== "allow",
      ],
      ["prompts", decision.decision === "ask" ? isLast : decision.decision === "deny" && asks.length > 0],
    ];
    const state = states.find(([, holds]) => holds)?.[0] ?? "passes";
    // Of many steps only the first few are shown, so those that stop the call go first.
    const stoppingFirst = steps.toSorted((a, b) => Number(b.answer === "deny") - Number(a.answer === "deny"));
    const shown = state === "absent" ? steps.slice(-1) : stoppingFirst;
    return { rung, state, steps: shown.map(({ cause, at }) => ({ says: describeCause(cause), at })) };
  });
}

const lockingRungs = memoize(({ policy, agent, conditions }: Setup) =>
  memoize((rule: Rule) => (policy ? rungsThatLock(rule, policy, agent, conditions.session) : [])),
);

function laterRungs(setup: Setup, action: Action, effects: readonly Effect[], broken: readonly Match[]): ShownRung[] {
  const { agent, conditions, results } = setup;
  const lockedBy = (rung: Rung): Match | undefined =>
    broken.find(({ rule, effect }) => effect.kind !== "push" && lockingRungs(setup)(rule).includes(rung));
  const inGit = broken
    .filter(({ effect }) => effect.kind === "commit" || effect.kind === "push")
    .find((match) => {
      const prover = { fixture: setup.fixture(), agent, conditions, results };
      const tried = attempt(prover, match.rule, { action, effects, match, text: "", everyday: true });
      return tried?.stoppedBy.includes("git-hook");
    });
  const [atCommit, inCi] = [lockedBy("git-hook"), lockedBy("ci")];
  const isGits = effects.some(({ kind }) => kind === "commit" || kind === "push");
  const gitHook = inGit
    ? plain("git-hook", "stops", `Git's hook refuses the ${inGit.effect.kind}, by the rule ${inGit.rule.id}.`)
    : atCommit && !isGits
      ? plain("git-hook", "later", `Git would refuse to commit the result, by the rule ${atCommit.rule.id}.`)
      : plain("git-hook", "absent", isGits ? "No git hook of cerrojo's refuses it." : "It neither commits nor pushes.");
  const ci = inCi
    ? plain("ci", "later", `A pull request with this change fails, by the rule ${inCi.rule.id}.`)
    : plain("ci", "absent", "No workflow of cerrojo's would see it.");
  return [gitHook, ci];
}

/** One call on all eight rungs, from the softest to the firmest. */
export function traceCall(setup: Setup, action: Action, call: ToolCall): CallTrace {
  const { host, cwd } = setup.conditions.session;
  const prediction = predict(setup, call);
  const { decision } = prediction;
  const effects =
    decision.judgement?.effects ??
    effectsOf(host, cwd, setup.agent.protocol?.actions(call) ?? [action], setup.policy?.programs);
  const [locked, told] = [
    sureBreaches(setup, setup.rules, effects),
    sureBreaches(setup, sentencesOf(setup).told(), effects),
  ];
  const rungs = [
    instructionRung(setup, told),
    scopedRung(setup, action),
    ...clientRungs(setup, prediction),
    ...laterRungs(setup, action, effects, locked),
  ];
  const holding = rungs.filter(({ state }) => state === "stops" || state === "asks" || state === "prompts");
  const doubted = prediction.isCertain ? undefined : rungs.find(({ state }) => state === "unknown");
  const refusing = decision.decision === "deny" ? holding.find(({ state }) => state === "stops") : undefined;
  const last = doubted ?? refusing ?? holding.find(({ rung }) => rung === decision.rung) ?? holding[0];
  const broken = [...locked, ...told];
  const shown = effects.flatMap((effect) => {
    const breaks = (told.find((match) => match.effect === effect) ?? locked.find((match) => match.effect === effect))
      ?.rule.say;
    if (!isWorthTelling(effect) && !breaks) return [];
    return { does: describeEffect(effect, cwd, host.home), chain: effect.chain.map(({ text }) => text), breaks };
  });
  return { ...prediction, rungs, endsAt: last?.rung, allEffects: effects, effects: shown, broken };
}
