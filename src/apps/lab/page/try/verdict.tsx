import type { VNode } from "preact";
import { nameCause } from "../../../../analysis/decide/wording.ts";
import { plural } from "../../../../syntax/formats/wording.ts";
import { describeGaps } from "../../model/gaps.ts";
import type { CallTrace } from "../../model/rungs.ts";
import type { Setup } from "../../model/setup.ts";
import { HooksPass } from "../controls.tsx";
import type { Lab } from "../lab-state.ts";
import { Mark, Sentence, type Tone } from "../parts.tsx";

const OUTCOMES = { allow: "runs it without asking", ask: "asks before running it", deny: "refuses it" } as const;

export function toneOf({ isCertain, decision, broken, endsAt }: CallTrace): Tone {
  if (!isCertain) return "unknown";
  if (decision.decision === "deny" || endsAt === "git-hook") return "held";
  return decision.decision === "ask" ? "ask" : broken.length > 0 ? "open" : "plain";
}

function doubtOf({ gaps, decision }: CallTrace, { world, agent }: Setup): string {
  if (gaps.length > 0) return `${describeGaps(gaps, world)} \`cerrojo explain\` can look.`;
  if (decision.hooks.length > 0) return `${plural(decision.hooks.length, "hook")} of the team's would have to run.`;
  return agent.recordedWith
    ? "It rests on something that these files do not settle."
    : `${agent.title} is known only from its documentation.`;
}

function wordsFor(trace: CallTrace, setup: Setup): readonly [string, string] {
  const { decision, isCertain, endsAt, broken } = trace;
  const does = `${setup.agent.title} ${OUTCOMES[decision.decision]}`;
  if (!isCertain) return ["Can't tell", `${doubtOf(trace, setup)} Going by the rest, ${does}.`];
  if (endsAt === "git-hook") return ["Stopped by git", `${does}, and then git's hook refuses it.`];
  if (decision.decision === "ask" && decision.cause.kind === "not-allowed")
    return ["Asks by default", `${does}, only because nothing allows it. That is no lock: one “always allow” ends it.`];
  const title = { deny: "Refused", ask: "Asks first", allow: broken.length > 0 ? "Gets through" : "Runs" };
  const isUnavoidable =
    decision.decision === "ask" && ["always-asks", "dangerous", "mode"].includes(decision.cause.kind);
  return [
    title[decision.decision],
    `${does}${isUnavoidable ? ", whatever allows it" : ""}. Decided by: ${nameCause(decision.cause)}.`,
  ];
}

export function VerdictLine({
  lab,
  setup,
  trace,
}: {
  readonly lab: Lab;
  readonly setup: Setup;
  readonly trace: CallTrace;
}): VNode {
  const tone = toneOf(trace);
  const [title, detail] = wordsFor(trace, setup);
  return (
    <div class={`verdict ${tone}`} data-decision={trace.decision.decision} data-certain={String(trace.isCertain)}>
      <Mark tone={tone} />
      <div>
        <h2>{title}</h2>
        <p>
          <Sentence text={detail} />
        </p>
        {(setup.hooksPass || (!trace.isCertain && trace.decision.hooks.length > 0)) && <HooksPass lab={lab} />}
      </div>
    </div>
  );
}
