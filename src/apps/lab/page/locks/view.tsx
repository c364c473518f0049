import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { isFile } from "../../../../host/host.ts";
import { draftedPolicy } from "../../../../knowledge/policy/load.ts";
import { POLICY_FILE } from "../../../../knowledge/policy/policy.ts";
import { withRuleToggled } from "../../model/toggle-rule.ts";
import { useInTurn } from "../in-turn.ts";
import type { Lab } from "../lab-state.ts";
import { Sentence } from "../parts.tsx";
import { Changes } from "./changes.tsx";
import { Comparison } from "./comparison.tsx";
import { Editor } from "./editor.tsx";
import { Saving } from "./saving.tsx";

export function LocksView({ lab }: { readonly lab: Lab }): VNode {
  const { file, offers, text: original } = lab.draft();
  const text = lab.edited ?? original;
  const { policy, errors } = useMemo(() => draftedPolicy(lab.world.host, file, text), [text]);
  const [fresh] = useInTurn(
    useMemo(() => [lab.synced], [lab.synced]),
    lab.edited === undefined ? 0 : 250,
  );
  // What the last sound policy gave stays on the page while the next is being typed.
  const lastSound = useRef(fresh);
  if (fresh?.policy) lastSound.current = fresh;
  const shown = lastSound.current?.policy && lastSound.current;
  const problems = errors ?? fresh?.errors ?? [];
  return (
    <>
      <section aria-busy={!fresh}>
        <h2>
          <b>1</b> Choose the rules
        </h2>
        <p class="lead">
          {isFile(lab.world.host, file)
            ? "This draft starts from your policy."
            : "There is no policy yet, so this draft starts from the stock rules."}{" "}
          Tick a rule, or edit the text.
        </p>
        <div class="drafting">
          <fieldset class="offers">
            <legend class="unseen">Rules</legend>
            {offers.map(({ rule, from }) => {
              const present = policy?.rules.find(({ id }) => id === rule.id);
              return (
                <label key={rule.id}>
                  <input
                    type="checkbox"
                    checked={policy ? present !== undefined : text.includes(`"${rule.id}"`)}
                    aria-disabled={!policy}
                    onClick={(event) => !policy && event.preventDefault()}
                    onChange={() => lab.edit(withRuleToggled(text, policy, rule))}
                  />
                  <span>
                    <Sentence text={rule.say} />
                    <small>{from ? "From your own files." : rule.because}</small>
                  </span>
                </label>
              );
            })}
          </fieldset>
          <div class="card">
            <div class="bar-of-tools">
              <code>{POLICY_FILE}</code>
              {lab.edited !== undefined && (
                <button type="button" class="button" onClick={() => lab.edit(undefined)}>
                  Start again
                </button>
              )}
              <Saving name={POLICY_FILE} what="the policy" text={() => text} />
            </div>
            <Editor text={text} errors={problems} onEdit={lab.edit} />
          </div>
        </div>
      </section>
      {shown && problems.length > 0 && <p class="notice">What follows is of the last draft that had no error.</p>}
      {shown && <Comparison lab={lab} synced={shown} />}
      {shown && <Changes world={lab.world} synced={shown} />}
    </>
  );
}
