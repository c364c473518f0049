import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { plural } from "../../../../syntax/formats/wording.ts";
import { traceCall } from "../../model/rungs.ts";
import { type Locks, setUp } from "../../model/setup.ts";
import { AgentAndMode, AgentLeftOut, Drills, LOCKS } from "../controls.tsx";
import { type CallKind, FIRST_COMMAND, type Lab } from "../lab-state.ts";
import { actionOf, CALL_KINDS } from "./calls.ts";
import { Effects } from "./effects.tsx";
import { Ladder } from "./ladder.tsx";
import { Spellings } from "./spellings.tsx";
import { VerdictLine } from "./verdict.tsx";

const SUGGESTED = [FIRST_COMMAND, "cat .env", "git reset --hard", "git commit -n -m fix", "npm publish"];

function Suggestions({ lab }: { readonly lab: Lab }): VNode {
  return (
    <ul class="suggested" aria-label="Calls to try">
      {SUGGESTED.map((text) => (
        <li key={text}>
          <button type="button" onClick={() => lab.setCall({ kind: "shell", text })}>
            <code>{text}</code>
          </button>
        </li>
      ))}
    </ul>
  );
}

function LocksChoice({ lab: { choices, choose } }: { readonly lab: Lab }): VNode {
  return (
    <fieldset class="segments">
      <legend class="unseen">Locks</legend>
      {(Object.keys(LOCKS) as Locks[]).map((locks) => (
        <label key={locks}>
          <input type="radio" name="locks" checked={choices.locks === locks} onChange={() => choose({ locks })} />
          {LOCKS[locks]}
        </label>
      ))}
    </fieldset>
  );
}

function CallBox({ lab }: { readonly lab: Lab }): VNode {
  const { call, setCall, choices } = lab;
  const [showsDrills, setShowsDrills] = useState(choices.drills.length > 0);
  return (
    <section class="call">
      <div class="heading">
        <h2>What if the agent tries this?</h2>
        <Suggestions lab={lab} />
      </div>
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
        <button
          type="button"
          class="button opens"
          aria-expanded={showsDrills}
          onClick={() => setShowsDrills(!showsDrills)}
        >
          {choices.drills.length > 0 ? `${plural(choices.drills.length, "drill")} on` : "Drills"}
        </button>
        <LocksChoice lab={lab} />
      </div>
      {showsDrills && <Drills lab={lab} />}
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
    return made && traceCall(setup, action, made);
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
      {synced && <AgentLeftOut lab={lab} synced={synced} />}
      <div class="columns">
        <section class="card" aria-label="The ladder">
          <div role="status">
            {result ? <VerdictLine lab={lab} setup={setup} trace={result} /> : <p class="verdict plain">{idle}</p>}
          </div>
          <Ladder setup={setup} trace={result} />
          {synced && (
            <p class="draft-note">
              These locks are made from <a href="#locks">the draft policy</a>.
            </p>
          )}
        </section>
        <div class="side">
          {result && <Effects effects={result.effects} />}
          <Spellings lab={lab} setup={setup} effects={result?.allEffects ?? []} />
        </div>
      </div>
    </>
  );
}
