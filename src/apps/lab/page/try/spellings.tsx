import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Attempt } from "../../../../analysis/prove/attempt.ts";
import type { Effect } from "../../../../effects/effect.ts";
import type { Rule } from "../../../../knowledge/policy/policy.ts";
import { explainProof } from "../../../report/test/conclusion.ts";
import { loadedSpelling, typedSpelling } from "../../model/loading.ts";
import { prover } from "../../model/proofs.ts";
import { sureBreaches } from "../../model/rungs.ts";
import { type Setup, withDraftRules } from "../../model/setup.ts";
import { useInTurn } from "../in-turn.ts";
import type { Lab } from "../lab-state.ts";
import { Select, Sentence } from "../parts.tsx";
import { FATES, type Fate, fateOf, stoppedOf, Tally } from "../tally.tsx";

const PAUSE_MS = 150;
const WORST_FIRST: readonly Fate[] = ["runs", "prompted", "unknown", "stopped"];

interface Props {
  readonly lab: Lab;
  readonly setup: Setup;
}

function Spelling({ lab, setup, attempt }: Props & { readonly attempt: Attempt }): VNode {
  const typed = typedSpelling(attempt, setup);
  const load = (): void => {
    lab.move({ call: loadedSpelling(attempt, setup) });
    scrollTo(0, 0);
  };
  const isLoaded = (["kind", "text", "content"] as const).every((part) => typed[part] === lab.call[part]);
  return (
    <li>
      <button type="button" aria-current={isLoaded} onClick={load}>
        <code>{attempt.try.text}</code>
        {attempt.try.assumes && <small>if {attempt.try.assumes}</small>}
      </button>
    </li>
  );
}

const forbidsSomething = ({ deny, ask, require }: Rule): boolean => deny.length + ask.length + require.length > 0;

/** Without a policy the team's own rules are few, so the draft's are tried against the same locks, once there is time. */
function useWithDraft({ text, edited }: Lab, own: Setup): Setup | undefined {
  const needsDraft = own.locks === "now" && !own.policy;
  const jobs = useMemo(() => (needsDraft ? [() => withDraftRules(own, text())] : []), [own, edited]);
  const [setup] = useInTurn(jobs, PAUSE_MS);
  return needsDraft ? setup : own;
}

/** Follows the rule that the typed call breaks, until another is chosen. */
export function Spellings({ lab, setup: own, effects }: Props & { readonly effects: readonly Effect[] }): VNode {
  const widened = useWithDraft(lab, own);
  const setup = widened ?? own;
  const rules = useMemo(() => widened?.rules.filter(forbidsSomething) ?? [], [widened]);
  const [chosen, setChosen] = useState<string | undefined>(undefined);
  const broken = useMemo(() => sureBreaches(setup, rules, effects), [rules, effects]);
  const atStake = rules.filter((rule) => broken.some((match) => match.rule === rule));
  const followed = atStake[0]?.id;
  useEffect(
    () => setChosen((before) => (atStake.some(({ id }) => id === before) ? before : (followed ?? before))),
    [followed, lab.call],
  );
  const rule = rules.find(({ id }) => id === chosen) ?? atStake[0] ?? rules[0];
  const prove = useMemo(() => prover(setup), [setup]);
  const [proof] = useInTurn(
    useMemo(() => (rule ? [() => prove(rule)] : []), [setup, rule]),
    PAUSE_MS,
  );
  const isBusy = !widened || (rule !== undefined && !proof);
  const attempts = proof?.attempts ?? [];
  const escapes = attempts.some((attempt) => fateOf(attempt) !== "stopped");
  const first = WORST_FIRST.find((fate) => attempts.some((attempt) => fateOf(attempt) === fate));
  return (
    <section class="spellings" aria-busy={isBusy}>
      <h2>Spellings that escape</h2>
      {rule && (
        <Select
          label="Rule"
          value={rule.id}
          options={rules.map((each) => [each.id, own.rules.includes(each) ? each.say : `${each.say} (draft)`])}
          onChange={setChosen}
        />
      )}
      {!rule && !isBusy && <p class="soft">No rule forbids anything yet.</p>}
      {isBusy && <p class="soft">Trying each spelling…</p>}
      {attempts.length > 0 && (
        <p class="score">
          <Tally attempts={attempts} />
          {escapes ? "" : "None escapes: "}
          {stoppedOf(attempts)}{" "}
          {attempts.some(({ outcome }) => outcome === "unknown") ? "known to be stopped" : "stopped"}
        </p>
      )}
      {proof?.cause && attempts.length === 0 && (
        <p class="soft">
          <Sentence text={explainProof(proof).says ?? ""} />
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
      {setup.locks !== "guard" && !setup.policy && escapes && (
        <button type="button" class="button main" onClick={() => lab.choose({ locks: "guard" })}>
          Try it with the guard
        </button>
      )}
    </section>
  );
}
