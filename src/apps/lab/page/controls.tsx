import type { VNode } from "preact";
import { agentNamed, agents } from "../../../knowledge/agents/all.ts";
import { withWords } from "../../../syntax/formats/toml-edit.ts";
import type { SoundDraft } from "../model/draft.ts";
import { DRILLS, type Locks } from "../model/setup.ts";
import type { Lab } from "./lab-state.ts";
import { Select, Sentence, Switch } from "./parts.tsx";
import { toggled } from "./toggled.ts";

export const LOCKS: Readonly<Record<Locks, string>> = {
  now: "As it is now",
  instruction: "Instruction only",
  permission: "Permissions only",
  guard: "With the guard",
};

export function AgentAndMode({ lab: { choices, choose } }: { readonly lab: Lab }): VNode {
  const { agent, mode = "" } = choices;
  return (
    <>
      <Select
        label="Agent"
        value={agent.name}
        options={agents.map(({ name, title }) => [name, title])}
        onChange={(name) => choose({ agent: agentNamed(name) })}
      />
      <Select
        label="Mode"
        value={mode}
        options={[["", "as configured"], ...agent.modes.map((each) => [each, each] as const)]}
        onChange={(chosen) => choose({ mode: chosen || undefined })}
      />
    </>
  );
}

export function Drills({ lab: { choices, choose } }: { readonly lab: Lab }): VNode {
  return (
    <fieldset class="drills">
      <legend>What if</legend>
      {DRILLS.map((drill) => (
        <Switch
          key={drill.id}
          isOn={choices.drills.includes(drill)}
          onToggle={() => choose({ drills: toggled(choices.drills, drill) })}
        >
          <Sentence text={drill.when} />
        </Switch>
      ))}
    </fieldset>
  );
}

export const HooksPass = ({ lab: { choices, choose } }: { readonly lab: Lab }): VNode => (
  <Switch isOn={choices.hooksPass} onToggle={() => choose({ hooksPass: !choices.hooksPass })}>
    Suppose that the team's own hooks have no objection
  </Switch>
);

/** Says so where the draft leaves out the agent that is chosen. */
export function AgentLeftOut({ lab, synced }: { readonly lab: Lab; readonly synced: SoundDraft }): VNode | null {
  const { name, title } = lab.choices.agent;
  const named = synced.policy.agents;
  if (named.length === 0 || named.includes(name)) return null;
  return (
    <p class="notice">
      The draft writes no locks for {title}.{" "}
      <button type="button" class="link" onClick={() => lab.edit(withWords(lab.text(), "agents", [...named, name]))}>
        Add it to the draft
      </button>
    </p>
  );
}
