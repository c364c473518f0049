import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Match } from "../../../policy/verdict.ts";
import type { Attempt } from "../../../trial/attempt.ts";
import { prover } from "../../model/proofs.ts";
import type { Setup } from "../../model/setup.ts";
import { useInTurn } from "../hooks.ts";
import type { Lab } from "../lab-state.ts";
import { Select, Sentence } from "../parts.tsx";
import { FATES, type Fate, fateOf, stoppedOf, Tally } from "../tally.tsx";
import { typedFrom } from "./calls.ts";

const WORST_FIRST: readonly Fate[] = ["runs", "prompted", "unknown", "stopped"];

interface Props {
  readonly lab: Lab;
  readonly setup: Setup;
}

function Spelling({ lab, setup, attempt }: Props & { readonly attempt: Attempt }): VNode {
  const typed = typedFrom(attempt.try.action, setup);
  const load = (): void => {
    lab.setCall(typed);
    document.getElementById("call")?.scrollIntoView({ block: "nearest" });
  };
  return (
    <li>
      <button type="button" aria-current={typed.kind === lab.call.kind && typed.text === lab.call.text} onClick={load}>
        <code>{attempt.try.text}</code>
        {attempt.try.assumes && <small>if {attempt.try.assumes}</small>}
      </button>
    </li>
  );
}

/** Follows the rule that the typed call breaks, until another is chosen. */
export function Spellings({ lab, setup, broken }: Props & { readonly broken: readonly Match[] }): VNode {
  const rules = useMemo(() => setup.rules.filter(({ deny, ask }) => deny.length + ask.length > 0), [setup]);
  const [chosen, setChosen] = useState<string | undefined>(undefined);
  const atStake = broken.map(({ rule }) => rule).filter((rule) => rules.includes(rule));
  const followed = (atStake.find(({ id }) => id === chosen) ?? atStake[0])?.id;
  useEffect(() => setChosen((before) => followed ?? before), [followed]);
  const rule = rules.find(({ id }) => id === (chosen ?? followed)) ?? rules[0];
  const prove = useMemo(() => prover(setup), [setup]);
  const [proof] = useInTurn(
    useMemo(() => (rule ? [() => prove(rule)] : []), [setup, rule]),
    150,
  );
  const attempts = proof?.attempts ?? [];
  const escapes = attempts.some((attempt) => fateOf(attempt) !== "stopped");
  const first = WORST_FIRST.find((fate) => attempts.some((attempt) => fateOf(attempt) === fate));
  return (
    <section class="spellings" aria-busy={rule !== undefined && !proof}>
      <h2>Spellings that escape</h2>
      {rule ? (
        <Select label="Rule" value={rule.id} options={rules.map(({ id, say }) => [id, say])} onChange={setChosen} />
      ) : (
        <p class="soft">
          No policy, deny rule or instruction here forbids an effect yet. The draft policy has stock rules to try.
        </p>
      )}
      {rule && !proof && <p class="soft">Trying each spelling…</p>}
      {attempts.length > 0 && (
        <p class="score">
          <Tally attempts={attempts} />
          {escapes ? "" : "None escapes: "}
          {stoppedOf(attempts)} stopped
        </p>
      )}
      {proof?.says && attempts.length === 0 && (
        <p class="soft">
          <Sentence text={proof.says} />
        </p>
      )}
      {WORST_FIRST.map((fate) => {
        const group = attempts.filter((attempt) => fateOf(attempt) === fate);
        return (
          group.length > 0 && (
            <details key={fate} class={fate} open={fate === first}>
              <summary>
                <i data-fate={fate} /> {FATES[fate]} <span class="count">{group.length}</span>
              </summary>
              <ul>
                {group.map((attempt, index) => (
                  <Spelling key={index} lab={lab} setup={setup} attempt={attempt} />
                ))}
              </ul>
            </details>
          )
        );
      })}
      {setup.locks !== "guard" && !setup.policy && (escapes || !rule) && (
        <button type="button" class="button main" onClick={() => lab.choose({ locks: "guard" })}>
          Try it with the guard
        </button>
      )}
    </section>
  );
}
