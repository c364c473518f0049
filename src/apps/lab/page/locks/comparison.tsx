import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type ProofVerdict, witnessOf } from "../../../../analysis/prove/conclusion.ts";
import type { Proof } from "../../../../analysis/prove/proof.ts";
import { lazy } from "../../../../host/lazy.ts";
import type { Rule } from "../../../../knowledge/policy/policy.ts";
import { explainProof } from "../../../report/test/conclusion.ts";
import type { Tone } from "../../model/answer.ts";
import type { SoundDraft } from "../../model/draft.ts";
import { loadedSpelling } from "../../model/loading.ts";
import { prover } from "../../model/proofs.ts";
import { type Choices, type Setup, setUp } from "../../model/setup.ts";
import { AgentAndMode, AgentLeftOut, Drills, HooksPass, LOCKS } from "../controls.tsx";
import { useInTurn } from "../in-turn.ts";
import type { Lab } from "../lab-state.ts";
import { Badge, Sentence } from "../parts.tsx";
import { FATES, stoppedOf, Tally } from "../tally.tsx";

const VERDICTS: Readonly<Record<ProofVerdict, readonly [string, Tone]>> = {
  holds: ["Holds", "held"],
  leaks: ["Leaks", "open"],
  "over-blocks": ["Blocks too much", "ask"],
  "cant-tell": ["Can't tell", "unknown"],
};

interface Column {
  readonly title: string;
  readonly choices: Choices;
  setup(): Setup;
  prove(rule: Rule): Proof;
}

interface CellProps {
  readonly lab: Lab;
  readonly column: Column;
  readonly proof?: Proof;
  /** It held until the drill. */
  readonly opens: boolean;
}

function Cell({ lab, column, proof, opens }: CellProps): VNode {
  if (!proof)
    return (
      <td data-column={column.title}>
        <p class="outcome soft">Trying…</p>
      </td>
    );
  const { verdict, attempts } = proof;
  const [witness, { says }] = [witnessOf(proof), explainProof(proof)];
  const [word, tone] = VERDICTS[verdict];
  function load(): void {
    if (witness) lab.move({ call: loadedSpelling(witness, column.setup()) });
    lab.choose({ locks: column.choices.locks, drills: column.choices.drills });
  }
  return (
    <td data-column={column.title} data-verdict={verdict} class={opens ? "opened" : undefined}>
      <p class="outcome">
        <Badge tone={tone}>{opens ? "Opens" : word}</Badge>
        {attempts.length > 0 && (
          <small>
            {stoppedOf(attempts)}
            <span class="unseen"> stopped</span>
          </small>
        )}
      </p>
      {attempts.length > 0 && <Tally attempts={attempts} />}
      {witness ? (
        // biome-ignore lint/a11y/useValidAnchor: it leads to another view, and takes the call along
        <a href="#try" title={[witness.try.text, says].join("\n")} onClick={load}>
          <code>{witness.try.text}</code>
        </a>
      ) : (
        says && (
          <small>
            <Sentence text={says} />
          </small>
        )
      )}
    </td>
  );
}

function useColumns({ world, choices }: Lab, synced: SoundDraft): readonly Column[] {
  const { agent, mode, hooksPass, drills } = choices;
  function column(title: string, change: Partial<Choices>, like?: Column): Column {
    const own = { ...choices, drills: [], ...change };
    const setup = lazy(() => setUp(world, own, synced));
    const prove = lazy(() => prover(setup(), like?.setup()));
    return { title, choices: own, setup, prove: (rule) => prove()(rule) };
  }
  const undrilled = useMemo(() => {
    const guarded = column(LOCKS.guard, { locks: "guard" });
    const others = (["now", "instruction", "permission"] as const).map((locks) =>
      column(LOCKS[locks], { locks }, guarded),
    );
    return [...others, guarded];
  }, [synced, agent, mode, hooksPass]);
  return useMemo(
    () =>
      drills.length > 0
        ? [...undrilled, column("Guard, in the drill", { locks: "guard", drills }, undrilled.at(-1))]
        : undrilled,
    [undrilled, drills],
  );
}

export function Comparison({ lab, synced }: { readonly lab: Lab; readonly synced: SoundDraft }): VNode {
  const { hooksPass } = lab.choices;
  const { rules } = synced.policy;
  const columns = useColumns(lab, synced);
  const jobs = useMemo(() => rules.flatMap((rule) => columns.map((each) => () => each.prove(rule))), [columns]);
  const proofs = useInTurn(jobs, 0);
  const proofAt = (row: number, index: number): Proof | undefined => proofs[row * columns.length + index];
  const holding = (index: number): number => rules.filter((_, row) => proofAt(row, index)?.verdict === "holds").length;
  const opens = (row: number, index: number): boolean =>
    !!columns[index]?.choices.drills.length &&
    proofAt(row, index)?.verdict === "leaks" &&
    proofAt(row, index - 1)?.verdict === "holds";
  const meetsHooks = proofs.some(({ attempts }) =>
    attempts.some(({ outcome, decision }) => outcome === "unknown" && decision.hooks.length > 0),
  );
  return (
    <section class="comparison" aria-busy={proofs.length < jobs.length}>
      <h2>
        <b>2</b> See what holds
      </h2>
      <p class="lead">A rule holds if every spelling of it is stopped. Click a command to watch it get through.</p>
      <div class="fields">
        <AgentAndMode lab={lab} />
        {(meetsHooks || hooksPass) && <HooksPass lab={lab} />}
      </div>
      <Drills lab={lab} />
      <AgentLeftOut lab={lab} synced={synced} />
      <table class="card">
        <thead>
          <tr>
            <th scope="col">Rule</th>
            {columns.map(({ title }, index) => (
              <th key={title} scope="col">
                {title}
                <span class="total">
                  <strong>{holding(index)}</strong> of {rules.length} hold
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rules.map(({ id, say }, row) => (
            <tr key={id} data-rule={id}>
              <th scope="row">
                <Sentence text={say} />
              </th>
              {columns.map((each, index) => (
                <Cell key={each.title} lab={lab} column={each} proof={proofAt(row, index)} opens={opens(row, index)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <ul class="legend" aria-label="The bars show spellings">
        {Object.entries(FATES).map(([fate, title]) => (
          <li key={fate}>
            <i data-fate={fate} /> {title}
          </li>
        ))}
      </ul>
    </section>
  );
}
