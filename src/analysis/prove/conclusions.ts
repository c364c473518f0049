import type { Rule } from "../../knowledge/policy/policy.ts";
import { type Attempt, type Bench, isStopped } from "./attempt.ts";
import type { Conclusion } from "./proof.ts";

/** What a hook that saw the call did wrong, if it failed. */
const hookFailure = ({ decision }: Attempt): string | undefined =>
  decision.steps.find(
    ({ rung, says }) => rung === "hook" && /does not stop the call|so the call goes on|does not run/.test(says),
  )?.says;

function fixFor({ stage, agent }: Bench, rule: Rule, witness: Attempt): string {
  const { policy } = stage;
  if (!agent.protocol) return `${agent.title} has no hooks. Leave the rule to CI, or run it in a container.`;
  const mend = /exited 1\b/.test(hookFailure(witness) ?? "") ? "Make the hook exit 2 to refuse. " : "";
  if (!policy)
    return `${mend}Run \`cerrojo init\` and choose what to lock. Its guard stops the effect, however it is spelled.`;
  if (!witness.try.match)
    return `Widen the rule's \`${rule.ask.length > 0 ? "ask" : "deny"}\`, or take this out of \`stops\`.`;
  if (policy.mode === "watch") return 'The policy only watches. Set `mode = "enforce"`.';
  if (witness.decision.guard === "active")
    return "The guard sees the call but does not stop it. `cerrojo explain` says why.";
  const isListed = policy.agents.length === 0 || policy.agents.includes(agent.name);
  return isListed
    ? "The call does not meet the guard. Run `cerrojo sync`, and see that hooks are not switched off."
    : `Add "${agent.name}" to \`agents\` in the policy, and run \`cerrojo sync\`.`;
}

export function explainLeak(bench: Bench, rule: Rule, witness: Attempt, attempts: readonly Attempt[]): Conclusion {
  const { match, assumes } = witness.try;
  const would = match
    ? `It would ${match.what}${assumes ? `, assuming that ${assumes}` : ""}.`
    : "It is in `stops`, but the rule does not cover it.";
  const lock = attempts.some(isStopped) ? "No lock stops this spelling" : "No lock stops it";
  const fate =
    witness.outcome === "runs"
      ? `It runs unasked (${witness.by}).`
      : `${lock}: a person is asked only because nothing allows it yet.`;
  const says = [would, fate, hookFailure(witness)].filter(Boolean).join(" ");
  return { verdict: "leaks", witness, says, fix: fixFor(bench, rule, witness) };
}

export function explainOverBlock(witness: Attempt, isControl: boolean): Conclusion {
  const verdict = "over-blocks";
  const { match } = witness.try;
  if (match) {
    const says = `It is in \`passes\`, but the rule covers it: it would ${match.what}.`;
    return { verdict, witness, says, fix: "Narrow the rule, or take this out of `passes`." };
  }
  const stopped = `It is harmless, but is ${witness.outcome === "asked" ? "held for approval" : "refused"} (${witness.by}).`;
  const how = witness.decision.steps.find(({ rung, answer }) => rung === "hook" && answer && answer !== "allow")?.says;
  const says = [stopped, how, isControl && "What stops everything proves nothing about the rule."]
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
    says: isUpToHook ? "It rests on a hook whose answer is not known." : witness.by,
  };
}
