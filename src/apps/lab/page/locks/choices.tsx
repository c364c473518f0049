import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type RuleDraft, withUniqueIds } from "../../../../knowledge/policy/draft.ts";
import { draftedPolicy } from "../../../../knowledge/policy/load.ts";
import { PACK_NAMES } from "../../../../knowledge/policy/packs.ts";
import type { Policy } from "../../../../knowledge/policy/policy.ts";
import { STARTER_RULES } from "../../model/starter-rules.ts";
import { packsIn, withPackToggled, withRule, withRuleToggled } from "../../model/toggle-rule.ts";
import type { Lab } from "../lab-state.ts";
import { Sentence } from "../parts.tsx";

interface Props {
  readonly lab: Lab;
  /** Undefined while the draft has an error, and then nothing can be ticked. */
  readonly policy?: Policy;
  /** The last draft that had no error, whose ticks stay meanwhile. */
  readonly lastSound?: Policy;
}

function Tick({ isOn, onToggle }: { readonly isOn: boolean; readonly onToggle?: () => void }): VNode {
  return (
    <input
      type="checkbox"
      checked={isOn}
      aria-disabled={!onToggle}
      onClick={(event) => !onToggle && event.preventDefault()}
      onChange={onToggle}
    />
  );
}

export function Packs({ lab, policy }: Props): VNode {
  const used = packsIn(lab.text());
  return (
    <fieldset class="drills">
      <legend>Packs</legend>
      {PACK_NAMES.map((pack) => (
        // biome-ignore lint/a11y/noLabelWithoutControl: `Tick` is an input
        <label key={pack} class="switch">
          <Tick
            isOn={used.includes(pack)}
            onToggle={policy && (() => lab.edit(withPackToggled(lab.text(), policy, pack)))}
          />
          {pack}
        </label>
      ))}
    </fieldset>
  );
}

export function Offers({ lab, policy, lastSound }: Props): VNode {
  const { file, offers, text: original } = lab.draft();
  const rows = useMemo((): { rule: RuleDraft; note?: string }[] => {
    const saved = draftedPolicy(lab.world.host, file, original).policy?.rules ?? [];
    const own = saved.filter(({ id }) => !offers().some(({ rule }) => rule.id === id));
    return [
      ...own.map((rule) => ({ rule, note: `From ${rule.origin ?? "your policy"}.` })),
      ...offers().map(({ rule, from }) => ({ rule, note: from ? "From your own files." : rule.because })),
    ];
  }, [original]);
  return (
    <fieldset class="offers">
      <legend class="unseen">Rules</legend>
      {rows.map(({ rule, note }) => {
        const present = (policy ?? lastSound)?.rules.find(({ id }) => id === rule.id);
        return (
          // biome-ignore lint/a11y/noLabelWithoutControl: `Tick` is an input
          <label key={rule.id}>
            <Tick
              isOn={present !== undefined}
              onToggle={policy && (() => lab.edit(withRuleToggled(lab.text(), policy, rule)))}
            />
            <span>
              <Sentence text={(present ?? rule).say} />
              <small>{note}</small>
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}

export function Starters({ lab, policy, onAdded }: Props & { onAdded(): void }): VNode {
  function add(rule: RuleDraft): void {
    const taken = policy?.rules.map(({ id }) => id);
    lab.edit(withUniqueIds([rule], taken).reduce(withRule, lab.text()));
    onAdded();
  }
  return (
    <details class="starters">
      <summary>Add a rule of your own, about…</summary>
      <div class="fields">
        {STARTER_RULES.map(({ title, ...rule }) => (
          <button key={title} type="button" class="button" onClick={() => add(rule)}>
            {title}
          </button>
        ))}
      </div>
    </details>
  );
}
