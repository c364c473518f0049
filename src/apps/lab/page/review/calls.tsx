import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { shortPath } from "../../../../host/paths.ts";
import { agents, defaultAgent } from "../../../../knowledge/agents/all.ts";
import { grouped, shortened } from "../../../../syntax/formats/wording.ts";
import { loadedRecord } from "../../model/loading.ts";
import type { ReviewEvent } from "../../model/review-events.ts";
import type { Lab } from "../lab-state.ts";
import { Badge } from "../parts.tsx";

const PAGE = 20;
const MAX_CALL = 240;
const OUTCOMES: Readonly<Record<ReviewEvent["outcome"], string>> = {
  ran: "Ran",
  refused: "Was refused",
  declined: "Was declined",
  failed: "Failed",
  unknown: "No recorded result",
};

type OneCall = readonly [ReviewEvent, ...ReviewEvent[]];

interface Props {
  readonly lab: Lab;
  /** The interruptions are those of the draft, and not of the locks as they are. */
  readonly isOfDraft: boolean;
}

function Call({ lab, isOfDraft, events }: Props & { readonly events: OneCall }): VNode {
  const [event] = events;
  const isBreak = events.some((one) => one.isBreak);
  const { time, call, outcome, subagent, transcript } = event;
  const { root, home } = lab.world.snapshot;
  const known = agents.find(({ name }) => name === event.agent);
  // `cerrojo run` has Claude Code's tools.
  const agent = known ?? defaultAgent;
  function load(): void {
    lab.choose({ agent, locks: isOfDraft ? "guard" : "now" });
    lab.move({ call: loadedRecord(event, agent, lab.world) });
  }
  const wasStopped = outcome === "refused" || outcome === "declined";
  return (
    <li>
      <p class="outcome">
        <Badge tone={wasStopped ? "held" : isBreak && outcome === "ran" ? "open" : "plain"}>{OUTCOMES[outcome]}</Badge>
        <small>
          {time.slice(0, 16).replace("T", " ")} UTC, {known?.title ?? "cerrojo run"}
          {subagent && ` (${subagent})`}
        </small>
      </p>
      {/* biome-ignore lint/a11y/useValidAnchor: it leads to another view, and takes the call along */}
      <a href="#try" onClick={load}>
        <code>{shortened(call, MAX_CALL)}</code>
      </a>
      {events.map(({ rule, what, isBreak: breaks, answer }) => (
        <p key={rule} class="soft">
          {breaks ? "Breaks" : "Meets"} <code>{rule}</code>: {what}.{" "}
          {answer && `The guard would ${answer === "ask" ? "ask first" : "refuse it"}.`}
        </p>
      ))}
      <small>
        {shortPath(transcript.file, root, home)}:{transcript.line}
      </small>
    </li>
  );
}

export function Calls({ calls, ...props }: Props & { readonly calls: readonly OneCall[] }): VNode {
  const [most, setMost] = useState(PAGE);
  return (
    <ul class="card calls">
      {calls.slice(0, most).map((events, index) => (
        <Call key={index} events={events} {...props} />
      ))}
      {calls.length > most && (
        <li>
          <button type="button" class="link" onClick={() => setMost(most + 5 * PAGE)}>
            Show more of the {grouped(calls.length - most)} earlier calls
          </button>
        </li>
      )}
    </ul>
  );
}
