import type { VNode } from "preact";
import { readText } from "../../../../host/host.ts";
import { shortPath } from "../../../../host/paths.ts";
import type { Rung } from "../../../../knowledge/agents/decision.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { ShownAnswer, Tone } from "../../model/answer.ts";
import type { RungState, ShownRung } from "../../model/rungs.ts";
import type { Setup } from "../../model/setup.ts";
import { excerptOf } from "../../snapshot/excerpt.ts";
import { Sentence } from "../parts.tsx";

const NAMES: Readonly<Record<Rung, string>> = {
  instruction: "Instruction",
  "scoped-rule": "Scoped rule",
  permission: "Permission",
  hook: "Hook",
  guard: "Guard",
  sandbox: "Sandbox",
  "git-hook": "Git hook",
  ci: "Test in CI",
};

const STATES: Readonly<Record<RungState, readonly [string, Tone]>> = {
  stops: ["stops it", "held"],
  asks: ["asks a person", "ask"],
  prompts: ["asks by default", "ask"],
  passes: ["lets it by", "plain"],
  told: ["only words", "plain"],
  later: ["objects later", "ask"],
  unknown: ["can't tell", "unknown"],
  absent: ["", "plain"],
};

const MAX_STEPS = 3;

function Line({
  at,
  setup,
  isQuoted,
}: {
  readonly at: Place;
  readonly setup: Setup;
  readonly isQuoted: boolean;
}): VNode {
  const { host } = setup.conditions.session;
  const lines = excerptOf(readText(host, at.file), at.line + 1, 1)?.lines.map((line) => line.trim()) ?? [];
  // A table or an object is known by what follows its opening.
  const text = /^(\[\[rule\]\]|\{|---)$/.test(lines[0] ?? "") ? lines[1] : lines[0];
  return (
    <span class="place">
      <span>
        {shortPath(at.file, setup.world.snapshot.cwd, host.home)}:{at.line}
      </span>
      {text && !isQuoted && <code>{text}</code>}
    </span>
  );
}

function Steps({ rung, steps, setup }: Omit<ShownRung, "state"> & { readonly setup: Setup }): VNode {
  const all = steps.map(({ says, at }, position) => (
    <p key={position}>
      <Sentence text={says} />
      {at && <Line at={at} setup={setup} isQuoted={rung === "hook"} />}
    </p>
  ));
  const shown = all.length > MAX_STEPS + 1 ? MAX_STEPS : all.length;
  return (
    <div class="steps">
      {all.slice(0, shown)}
      {all.length > shown && (
        <details>
          <summary>{all.length - shown} more</summary>
          <div class="steps">{all.slice(shown)}</div>
        </details>
      )}
    </div>
  );
}

/** The call drops from the softest rung towards the firmest, until one holds it. */
export function Ladder({ setup, answer }: { readonly setup: Setup; readonly answer?: ShownAnswer }): VNode {
  const order = Object.keys(NAMES) as Rung[];
  const end = !answer ? -1 : answer.endsAt ? order.indexOf(answer.endsAt) : order.length;
  return (
    <ol class={`ladder call-${answer?.tone ?? "plain"}`}>
      {order.map((rung, index) => {
        const { state = "absent", steps = [] } = answer?.rungs.find((each) => each.rung === rung) ?? {};
        const [word, tone] = STATES[state];
        const reach = index < end ? "through" : index === end ? "end" : "beyond";
        return (
          <li key={rung} class={`${tone} ${reach}`} data-rung={rung} data-state={state} style={{ "--firmness": index }}>
            <span class="rail" aria-hidden="true">
              <i class="bar" />
              <i class="trace" />
            </span>
            <div class="name">
              <h3>{NAMES[rung]}</h3>
              {word && <span>{state === "stops" && reach !== "end" ? "stops it too" : word}</span>}
            </div>
            <Steps rung={rung} steps={steps} setup={setup} />
          </li>
        );
      })}
    </ol>
  );
}
