import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { climb } from "../../model/rungs.ts";
import { type Locks, setUp } from "../../model/setup.ts";
import { AgentAndMode, Drills } from "../controls.tsx";
import type { CallKind, Lab } from "../lab-state.ts";
import { counted, Select } from "../parts.tsx";
import { actionOf, CALL_KINDS } from "./calls.ts";
import { Effects } from "./effects.tsx";
import { Ladder } from "./ladder.tsx";
import { Spellings } from "./spellings.tsx";
import { VerdictLine } from "./verdict.tsx";

const LOCKS: readonly (readonly [Locks, string])[] = [
  ["now", "as they are now"],
  ["instruction", "draft, instruction only"],
  ["permission", "draft, permissions only"],
  ["guard", "draft, with the guard"],
];

function CallBox({ lab }: { readonly lab: Lab }): VNode {
  const { call, setCall, choices, choose } = lab;
  return (
    <section class="call" aria-label="The call">
      <div class="line">
        <select
          aria-label="Kind of call"
          value={call.kind}
          onChange={({ currentTarget }) => {
            const kind = currentTarget.value as CallKind;
            setCall({ kind, text: CALL_KINDS[kind].example });
          }}
        >
          {Object.entries(CALL_KINDS).map(([kind, { title }]) => (
            <option key={kind} value={kind}>
              {title}
            </option>
          ))}
        </select>
        <textarea
          id="call"
          aria-label={CALL_KINDS[call.kind].label}
          placeholder={CALL_KINDS[call.kind].label}
          rows={Math.min(8, call.text.split("\n").length)}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          value={call.text}
          onInput={({ currentTarget }) => setCall({ ...call, text: currentTarget.value })}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && event.preventDefault()}
        />
      </div>
      <div class="fields">
        <AgentAndMode lab={lab} />
        <Select label="Locks" value={choices.locks} options={LOCKS} onChange={(locks) => choose({ locks })} />
        <details>
          <summary>{choices.drills.length > 0 ? `${counted(choices.drills.length, "drill")} on` : "Drills"}</summary>
          <Drills lab={lab} />
        </details>
      </div>
    </section>
  );
}

export function TryView({ lab }: { readonly lab: Lab }): VNode {
  const { world, choices, call } = lab;
  const synced = choices.locks === "now" ? undefined : lab.synced();
  const setup = useMemo(() => setUp(world, choices, synced), [choices, synced]);
  const result = useMemo(() => {
    const action = actionOf(call, world.snapshot.home);
    const made = call.text.trim() === "" ? undefined : setup.agent.callFor(action, setup.conditions.session.cwd);
    return made && climb(setup, action, made);
  }, [setup, call]);
  const idle =
    call.text.trim() === ""
      ? "Type a call, and watch which rung stops it."
      : `${setup.agent.title} has no tool for that.`;
  if (synced?.errors) {
    return (
      <>
        <CallBox lab={lab} />
        <p class="notice" role="status">
          The draft policy has an error. <a href="#locks">Repair it</a>, or choose the locks as they are now.
        </p>
      </>
    );
  }
  return (
    <>
      <CallBox lab={lab} />
      <div class="columns">
        <section class="card" aria-label="The ladder">
          <div role="status">
            {result ? <VerdictLine lab={lab} setup={setup} climb={result} /> : <p class="verdict plain">{idle}</p>}
          </div>
          <Ladder setup={setup} climb={result} />
        </section>
        <div class="side">
          {result && <Effects effects={result.effects} />}
          <Spellings lab={lab} setup={setup} broken={result?.broken ?? []} />
        </div>
      </div>
    </>
  );
}
