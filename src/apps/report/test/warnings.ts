import { describeEnding } from "../../../analysis/prove/ending.ts";
import type { Fixture } from "../../../analysis/prove/fixture.ts";
import type { Proof } from "../../../analysis/prove/proof.ts";
import type { Warning } from "../../../analysis/prove/result.ts";
import { confinedHost } from "../../../host/confined.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as knownAgents } from "../../../knowledge/agents/all.ts";
import { newerThanRecorded } from "../../../knowledge/agents/installed.ts";

const MAX_NAMED = 3;

/** A permission or a hook that is wider than the policy is the team's choice, but it may not know. */
const widerLocks = (proofs: readonly Proof[]): Warning[] =>
  proofs.flatMap(({ rule, agent, controls, verdict }) =>
    controls
      .filter(({ outcome, at, try: one }) => verdict === "holds" && one.own && outcome === "refused" && at)
      .map((refused) => ({
        at: refused.at,
        says: `${rule.id} lets \`${refused.try.text}\` pass, but ${agent.title} refuses it (${describeEnding(refused)}).`,
      })),
  );

function untriedDenials({ policy, root, session: { host } }: Fixture): Warning[] {
  if (policy) return [];
  const session = { host: confinedHost(host, root), cwd: root };
  const left = knownAgents.flatMap((agent) => agent.unclearDenials?.(session) ?? []);
  const named = left.slice(0, MAX_NAMED).map(({ text }) => text);
  const more = left.length > MAX_NAMED ? ` and ${left.length - MAX_NAMED} more` : "";
  const says = `Not tried, because the text does not show what effect is meant: ${named.join(", ")}${more}.`;
  return left[0] ? [{ at: left[0].at, says }] : [];
}

const unrecorded = (agents: readonly Agent[], proofs: readonly Proof[]): Warning[] =>
  agents
    .filter((agent) => !agent.recordedWith && proofs.some((one) => one.agent === agent && one.verdict === "holds"))
    .map(({ title }) => ({
      says: `The results for ${title} rely on its documentation: the client was not recorded.`,
    }));

const newerClients = ({ session: { host } }: Fixture, agents: readonly Agent[]): Warning[] =>
  agents.flatMap((agent) => {
    const installed = newerThanRecorded(host, agent);
    const says = `Your ${agent.title} ${installed} is newer than any that was recorded (${agent.recordedWith}). \`cerrojo test --live\` tries it.`;
    return installed ? { says } : [];
  });

/** What a reader should know beside the verdicts. */
export const warningsOn = (fixture: Fixture, agents: readonly Agent[], proofs: readonly Proof[]): Warning[] => [
  ...widerLocks(proofs),
  ...untriedDenials(fixture),
  ...unrecorded(agents, proofs),
  ...newerClients(fixture, agents),
];
