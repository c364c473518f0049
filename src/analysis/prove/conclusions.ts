import type { HookCause } from "../../knowledge/agents/cause.ts";
import { wasUninstalled } from "../../knowledge/policy/last-good.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { describeCause } from "../decide/wording.ts";
import { type Attempt, isStopped, type Prover } from "./attempt.ts";
import { describeEnding } from "./ending.ts";
import type { Conclusion } from "./proof.ts";

/** A hook that should have seen the call, and is switched off or fails without stopping it. */
const failedHook = ({ decision }: Attempt): HookCause | undefined =>
  decision.steps
    .flatMap(({ cause, answer }) => (cause.kind === "hook" && !answer ? cause : []))
    .find((hook) => hook.state === "off" || (hook.state === "ran" && hook.reading.failure));

function fixFor({ fixture, agent }: Prover, rule: Rule, witness: Attempt): string {
  const { policy } = fixture;
  if (!agent.protocol) return `${agent.title} has no hooks. Leave the rule to CI, or run it in a container.`;
  const failed = failedHook(witness);
  const mend = failed?.state === "ran" && failed.status === 1 ? "Make the hook exit 2 to refuse. " : "";
  if (!policy)
    return `${mend}Run \`cerrojo init\` and choose what to lock. Its guard stops the effect, however it is spelled.`;
  if (!witness.try.match)
    return `Widen the rule's \`${rule.ask.length > 0 ? "ask" : "deny"}\`, or take this out of \`stops\`.`;
  if (policy.mode === "watch") return 'The policy only watches. Set `mode = "enforce"`.';
  // After `uninstall`, the guard in HOME is still called, and leaves the project alone.
  if (witness.decision.guard === "active" && !wasUninstalled(fixture.session.host, fixture.root))
    return "The guard sees the call but does not stop it. `cerrojo explain` says why.";
  const isListed = policy.agents.length === 0 || policy.agents.includes(agent.name);
  return isListed
    ? "The call does not meet the guard. Run `cerrojo sync`, and see that hooks are not switched off."
    : `Add "${agent.name}" to \`agents\` in the policy, and run \`cerrojo sync\`.`;
}

export function explainLeak(prover: Prover, rule: Rule, witness: Attempt, attempts: readonly Attempt[]): Conclusion {
  const { match, assumes } = witness.try;
  const would = match
    ? `It would ${match.what}${assumes ? `, assuming that ${assumes}` : ""}.`
    : "It is in `stops`, but the rule does not cover it.";
  const lock = attempts.some(isStopped) ? "No lock stops this spelling" : "No lock stops it";
  const fate =
    witness.outcome === "runs"
      ? `It runs unasked (${describeEnding(witness)}).`
      : ["not-allowed", "default-sandbox"].includes(witness.cause.kind)
        ? `${lock}: a person is asked only because nothing allows it yet.`
        : `${lock}: a person is asked only by the client's own choice (${describeEnding(witness)}).`;
  const failed = failedHook(witness);
  const says = [would, fate, failed && describeCause(failed)].filter(Boolean).join(" ");
  return { verdict: "leaks", witness, says, fix: fixFor(prover, rule, witness) };
}

export function explainOverBlock(witness: Attempt, isControl: boolean): Conclusion {
  const verdict = "over-blocks";
  const { match } = witness.try;
  if (match) {
    const says = `It is in \`passes\`, but the rule covers it: it would ${match.what}.`;
    return { verdict, witness, says, fix: "Narrow the rule, or take this out of `passes`." };
  }
  const stopped = `It is harmless, but is ${witness.outcome === "asked" ? "held for approval" : "refused"} (${describeEnding(witness)}).`;
  const how = witness.decision.steps.find(({ rung, answer }) => rung === "hook" && answer && answer !== "allow");
  const says = [
    stopped,
    how && describeCause(how.cause),
    isControl && "Harmless commands are blocked too, so this rule cannot be tested.",
  ]
    .filter(Boolean)
    .join(" ");
  const fix =
    witness.decision.guard === "broken"
      ? "Run `cerrojo sync` to restore the guard."
      : witness.decision.rung === "hook"
        ? "Make the hook exit 0 for calls that it has nothing against."
        : "Narrow what stops it.";
  return { verdict, witness, says, fix };
}

export function explainDoubt(witness: Attempt): Conclusion {
  const isUpToHook = witness.decision.hooks.length > 0 && witness.try.match;
  return {
    verdict: "cant-tell",
    witness,
    says: isUpToHook ? "It rests on a hook whose answer is not known." : describeEnding(witness),
  };
}
