import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { shortPath } from "../../../../host/paths.ts";
import { loadPolicy } from "../../../../knowledge/policy/load.ts";
import type { PolicyError } from "../../../../knowledge/policy/policy.ts";
import { answerFrom, traceTyped } from "../../model/answer.ts";
import type { CallQuestion } from "../../model/questions.ts";
import { inAssumedState, setUp } from "../../model/setup.ts";
import { AgentLeftOut } from "../controls.tsx";
import { isServed } from "../data.ts";
import type { Lab } from "../lab-state.ts";
import { Sentence } from "../parts.tsx";
import { useReply } from "../server.ts";
import { CallBox } from "./call-box.tsx";
import { Effects } from "./effects.tsx";
import { Ladder } from "./ladder.tsx";
import { Spellings } from "./spellings.tsx";
import { VerdictLine } from "./verdict.tsx";

const PAUSE_MS = 120;

function questionOf({ choices, call, text }: Lab): CallQuestion {
  const draft = choices.locks === "now" ? "" : text();
  return { ...choices, agent: choices.agent.name, drills: choices.drills.map(({ id }) => id), draft, call };
}

interface BrokenProps {
  readonly lab: Lab;
  readonly whose: string;
  readonly error: PolicyError;
}

const Broken = ({ lab, whose, error: { at, message } }: BrokenProps): VNode => (
  <p class="notice" role="status">
    <strong>{whose} has an error.</strong> {shortPath(at.file, lab.world.snapshot.cwd)}:{at.line}:{" "}
    <Sentence text={message} /> <a href="#locks">Repair it</a>.
  </p>
);

export function TryView({ lab }: { readonly lab: Lab }): VNode {
  const { world, choices, call } = lab;
  const synced = choices.locks === "now" ? undefined : lab.synced();
  const setup = useMemo(() => setUp(world, choices, synced), [choices, synced]);
  const tried = useMemo(
    () => (call.isAssumed ? inAssumedState(setup, lab.text()) : setup),
    [setup, call.isAssumed, lab.edited],
  );
  const traced = useMemo(() => traceTyped(tried, call), [tried, call]);
  const savedError = useMemo(() => loadPolicy(world.host, world.snapshot.cwd)?.errors?.[0], [world]);
  const trace = typeof traced === "string" ? undefined : traced;
  // The snapshot's answer is shown at once. The server's, which has the disk, then takes its place,
  // except in an assumed state, which is not the disk's.
  const isAsked = isServed() && trace !== undefined && !synced?.errors && !call.isAssumed;
  const reply = useReply("call", isAsked ? questionOf(lab) : undefined, PAUSE_MS);
  const isWaiting = isAsked && !reply;
  const own = trace && answerFrom(trace, tried);
  const isLooking = isWaiting && trace.gaps.length > 0;
  const answer = reply?.answer ?? (own && isLooking ? { ...own, headline: "Looking…", reason: "" } : own);
  const idle = {
    empty: "Type a call, and watch which rung stops it.",
    "not-json": 'The input must be a JSON object, such as {"number": 1}.',
    "no-tool": `${setup.agent.title} has no tool for that.`,
  };
  if (synced?.errors) {
    return (
      <>
        <CallBox lab={lab} />
        {synced.errors[0] && <Broken lab={lab} whose="The draft policy" error={synced.errors[0]} />}
      </>
    );
  }
  return (
    <>
      <CallBox lab={lab} answer={answer} />
      {synced && <AgentLeftOut lab={lab} synced={synced} />}
      {!synced && savedError && <Broken lab={lab} whose="The saved policy" error={savedError} />}
      <div class="columns">
        <section class="card" aria-label="The ladder">
          <div role="status" aria-busy={isWaiting}>
            {answer && <VerdictLine lab={lab} answer={answer} />}
            {typeof traced === "string" && <p class="verdict plain">{idle[traced]}</p>}
          </div>
          <Ladder setup={tried} answer={answer} />
          {reply?.error && (
            <p class="draft-note">
              <Sentence text={reply.error} /> This answer is from the snapshot alone.
            </p>
          )}
          {synced && (
            <p class="draft-note">
              These locks are made from <a href="#locks">the draft policy</a>.
            </p>
          )}
        </section>
        <div class="side">
          {answer && <Effects effects={answer.effects} />}
          {(synced || !savedError) && <Spellings lab={lab} setup={setup} effects={trace?.allEffects ?? []} />}
        </div>
      </div>
    </>
  );
}
