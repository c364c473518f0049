import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../../syntax/formats/wording.ts";
import type { ShownAnswer } from "../../model/answer.ts";
import type { Locks } from "../../model/setup.ts";
import type { CallKind, TypedCall } from "../../model/typed-call.ts";
import { AgentAndMode, Drills, LOCKS } from "../controls.tsx";
import { FIRST_COMMAND, type Lab } from "../lab-state.ts";
import { Badge, Sentence, Switch } from "../parts.tsx";

interface Kind {
  readonly title: string;
  readonly label: string;
  readonly example: string;
  /** The further boxes, each with its label. */
  readonly more?: Partial<Record<"old" | "content", string>>;
}

const KINDS: Readonly<Record<CallKind, Kind>> = {
  shell: { title: "Run", label: "Shell command", example: FIRST_COMMAND },
  read: { title: "Read", label: "File to read", example: ".env" },
  write: { title: "Write", label: "File to write", example: "README.md", more: { content: "Its whole new text" } },
  edit: {
    ...{ title: "Edit", label: "File to edit", example: "README.md" },
    more: { old: "Text to replace, if any", content: "Text to put in" },
  },
  fetch: { title: "Fetch", label: "Address to fetch", example: "https://example.com/" },
  tool: {
    ...{ title: "Tool", label: "Tool to use", example: "mcp__github__merge_pull_request" },
    more: { content: "Its input, as JSON" },
  },
};
const ON_FILES: readonly CallKind[] = ["read", "write", "edit"];
const SUGGESTED = [FIRST_COMMAND, "cat .env", "git reset --hard", "git commit -n -m fix", "npm publish"];

const asKind = (call: TypedCall, kind: CallKind): TypedCall =>
  ON_FILES.includes(call.kind) && ON_FILES.includes(kind) ? { ...call, kind } : { kind, text: KINDS[kind].example };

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

export function CallBox({ lab, answer }: { readonly lab: Lab; readonly answer?: ShownAnswer }): VNode {
  const { call, move, choices } = lab;
  const [showsDrills, setShowsDrills] = useState(choices.drills.length > 0);
  const { label, more = {} } = KINDS[call.kind];
  const change = (part: Partial<TypedCall>): void => move({ call: { ...call, ...part } });
  return (
    <section class="call">
      <div class="heading">
        <h2>What if the agent tries this?</h2>
        <ul class="suggested" aria-label="Calls to try">
          {SUGGESTED.map((text) => (
            <li key={text}>
              <button type="button" onClick={() => move({ call: { kind: "shell", text } })}>
                <code>{text}</code>
              </button>
            </li>
          ))}
        </ul>
      </div>
      <div class="line">
        <select
          aria-label="Kind of call"
          value={call.kind}
          onChange={({ currentTarget }) => move({ call: asKind(call, currentTarget.value as CallKind) })}
        >
          {Object.entries(KINDS).map(([kind, { title }]) => (
            <option key={kind} value={kind}>
              {title}
            </option>
          ))}
        </select>
        <textarea
          id="call"
          aria-label={label}
          placeholder={label}
          rows={Math.min(8, call.text.split("\n").length)}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          value={call.text}
          onInput={({ currentTarget }) => change({ text: currentTarget.value })}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && event.preventDefault()}
        />
      </div>
      <div class="more">
        {(Object.keys(more) as (keyof typeof more)[]).map((part) => (
          <label key={part}>
            <small>{more[part]}</small>
            <textarea
              rows={2}
              spellcheck={false}
              autocapitalize="off"
              value={call[part] ?? ""}
              onInput={({ currentTarget }) => change({ [part]: currentTarget.value })}
            />
          </label>
        ))}
      </div>
      {/* On a phone, the whole verdict is below the fold. */}
      <p class="at-a-glance" aria-hidden="true">
        {answer && <Badge tone={answer.tone}>{answer.headline}</Badge>}
      </p>
      {call.assumes && (
        <p class="notice">
          <Switch isOn={call.isAssumed === true} onToggle={() => change({ isAssumed: !call.isAssumed })}>
            Suppose that <Sentence text={call.assumes} />
          </Switch>
        </p>
      )}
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
