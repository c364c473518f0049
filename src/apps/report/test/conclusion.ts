// The words for why a rule does not hold, and for what to do about it.

import { describeCause } from "../../../analysis/decide/wording.ts";
import { type Attempt, isStopped } from "../../../analysis/prove/attempt.ts";
import type { CheckRun, Gap } from "../../../analysis/prove/conclusion.ts";
import { describeEnding } from "../../../analysis/prove/ending.ts";
import type { Proof } from "../../../analysis/prove/proof.ts";
import { manualOf } from "../../../knowledge/policy/match.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";

/** `says` speaks of the witness, if there is one, as "it". */
type Words = readonly [says: string, fix?: string];

const sentences = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(" ");

const FIXES: Readonly<Record<Gap, (proof: Proof) => string>> = {
  "no-hooks": ({ agent }) => `${agent.title} has no hooks. Leave the rule to CI, or run it in a container.`,
  "no-policy": () => "Run `cerrojo init` and choose what to lock. Its guard stops the effect, however it is spelled.",
  "rule-too-narrow": ({ rule }) =>
    `Widen the rule's \`${rule.ask.length > 0 ? "ask" : "deny"}\`, or take this out of \`stops\`.`,
  "watch-mode": () => 'The policy only watches. Set `mode = "enforce"`.',
  "guard-passes": () => "The guard sees the call but does not stop it. `cerrojo explain` says why.",
  "guard-absent": () =>
    "The call does not meet the guard. Run `cerrojo sync`, and see that hooks are not switched off.",
  "agent-unlisted": ({ agent }) => `Add "${agent.name}" to \`agents\` in the policy, and run \`cerrojo sync\`.`,
};

function leak(proof: Proof, witness: Attempt, gap: Gap): Words {
  const { match, assumes } = witness.try;
  const would = match
    ? `It would ${match.what}${assumes ? `, assuming that ${assumes}` : ""}.`
    : "It is in `stops`, but the rule does not cover it.";
  const lock = proof.attempts.some(isStopped) ? "No lock stops this spelling" : "No lock stops it";
  const prompt = ["not-allowed", "default-sandbox"].includes(witness.cause.kind)
    ? "because nothing allows it yet"
    : `by the client's own choice (${describeEnding(witness)})`;
  const fate =
    witness.outcome === "runs"
      ? `It runs without asking (${describeEnding(witness)}).`
      : `${lock}: a person is asked only ${prompt}.`;
  const failedHook = witness.decision.steps
    .flatMap(({ cause, answer }) => (cause.kind === "hook" && !answer ? cause : []))
    .find((hook) => hook.state === "off" || (hook.state === "ran" && hook.reading.failure));
  const exitsOne = gap === "no-policy" && failedHook?.state === "ran" && failedHook.status === 1;
  return [
    sentences(would, fate, failedHook && describeCause(failedHook)),
    sentences(exitsOne && "Make the hook exit 2 to refuse.", FIXES[gap](proof)),
  ];
}

function overBlock(witness: Attempt, isControl: boolean): Words {
  const { try: one, decision, outcome } = witness;
  if (one.match)
    return [
      `It is in \`passes\`, but the rule covers it: it would ${one.match.what}.`,
      "Narrow the rule, or take this out of `passes`.",
    ];
  const hook = decision.steps.find(({ rung, answer }) => rung === "hook" && answer && answer !== "allow");
  const says = sentences(
    `It is harmless, but is ${outcome === "asked" ? "held for approval" : "refused"} (${describeEnding(witness)}).`,
    hook && describeCause(hook.cause),
    isControl && "Harmless commands are blocked too, so this rule cannot be tested.",
  );
  if (decision.guard === "broken") return [says, "Run `cerrojo sync` to restore the guard."];
  if (decision.rung === "hook") return [says, "Make the hook exit 0 for calls that it has nothing against."];
  return [says, "Narrow what stops it."];
}

const doubt = (witness: Attempt): string =>
  witness.decision.hooks.length > 0 && witness.try.match
    ? "It depends on a hook whose answer is not known."
    : describeEnding(witness);

function checkResult({ check, failsOn }: Rule, { result, detail }: CheckRun): Words {
  const name = `Its check, \`${check}\`,`;
  switch (result) {
    case "fails":
      return [
        `${name} fails in a copy of the project as it is${detail ? `: ${detail}` : "."}`,
        "Make it pass. The copy has no network, and no ignored files except the installed dependencies.",
      ];
    case "blind":
      return [`${name} still passes with ${failsOn} applied.`, "Make the check fail on that change."];
    case "out-of-scope":
      return [
        `${name} would not run for ${failsOn}, which changes no file in its scope.`,
        "Widen `scope`, or make the patch change a file in it.",
      ];
    case "passes":
      return [
        `${name} passes, but nothing shows that it can fail.`,
        "Save a change that breaks the rule as a patch, and name it in `fails-on`.",
      ];
    default:
      return [detail ?? `${name} was not run.`];
  }
}

function wordsFor(proof: Proof): Words | [] {
  const { cause, rule, agent } = proof;
  switch (cause?.kind) {
    case undefined:
      return [];
    case "gets-through":
      return leak(proof, cause.witness, cause.gap);
    case "blocks-harmless":
      return overBlock(cause.witness, cause.isControl);
    case "outcome-unknown":
      return [doubt(cause.witness)];
    case "hook-untrusted":
      return [
        `${doubt(cause.witness)} Once it is trusted, this holds.`,
        `Trust it in ${agent.title}. \`--trusted\` takes that as done, as CI needs.`,
      ];
    case "stopped-by-other":
      return [
        `The rule does not cover it, nor any other call that was tried. Something else stops it (${describeEnding(cause.witness)}).`,
        "Make the rule's `deny` or `ask` cover its `stops`.",
      ];
    case "no-try":
      return ["No call was found that would break it here.", "Give the rule an example in `stops`."];
    case "dead-pattern":
      return [
        `No call was found that would ${manualOf(cause.pattern).describe(cause.pattern)}, so that entry may stop nothing. The rest of the rule holds.`,
        "Correct the entry, or give the rule an example of it in `stops`.",
      ];
    case "only-a-sentence":
      return ["It is only a sentence, so there is nothing to try.", "Give it a `deny`, an `ask` or a `check`."];
    case "check":
      return checkResult(rule, cause.run);
    case "check-unused":
      return [
        `Its check, \`${rule.check}\`, is run by nothing that this agent meets.`,
        rule.when.includes("ci")
          ? "Run `cerrojo sync --workflow`."
          : 'Run `cerrojo sync`. If that is not enough for this agent, add "ci" to `when`.',
      ];
    case "guard-damaged":
      return [
        `It depends on the guard, and ${cause.file} is missing or has been changed.`,
        "Run `cerrojo sync` to restore it.",
      ];
    case "not-tried":
      return [cause.reason];
  }
}

/** Both are absent where the rule holds. */
export function explainProof(proof: Proof): { readonly says?: string; readonly fix?: string } {
  const [says, fix] = wordsFor(proof);
  return { says, fix };
}
