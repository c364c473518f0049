import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { lazy } from "../../../host/lazy.ts";
import type { Proof, Verdict } from "../../../trial/proof.ts";
import type { SoundDraft } from "../../model/draft.ts";
import { type Choices, type Setup, setUp } from "../../model/setup.ts";
import { AgentAndMode, Drills, HooksPass } from "../controls.tsx";
import { useInTurn } from "../hooks.ts";
import type { Lab } from "../lab-state.ts";
import { Badge, Sentence, type Tone } from "../parts.tsx";
import { stoppedOf, Tally } from "../tally.tsx";
import { typedFrom } from "../try/calls.ts";

const VERDICTS: Readonly<Record<Verdict, readonly [string, Tone]>> = {
  holds: ["Holds", "held"],
  leaks: ["Leaks", "open"],
  "over-blocks": ["Blocks too much", "ask"],
  "cant-tell": ["Can't tell", "unknown"],
};

interface Column {
  readonly title: string;
  setup(): Setup;
}

function Cell({ lab, column, proof }: { readonly lab: Lab; readonly column: Column; readonly proof?: Proof }): VNode {
  if (!proof)
    return (
      <td class="soft" data-column={column.title}>
        …
      </td>
    );
  const { verdict, attempts, witness, says } = proof;
  const [word, tone] = VERDICTS[verdict];
  function load(): void {
    const setup = column.setup();
    if (witness) lab.setCall(typedFrom(witness.try.action, setup));
    lab.choose({ locks: setup.locks, drills: setup.drills });
  }
  return (
    <td data-column={column.title} data-verdict={verdict}>
      <p class="outcome">
        <Badge tone={tone}>{word}</Badge>
        {attempts.length > 0 && <small>{stoppedOf(attempts)}</small>}
      </p>
      <Tally attempts={attempts} />
      {witness ? (
        // biome-ignore lint/a11y/useValidAnchor: it leads to another view, and takes the call along
        <a href="#try" title={says} onClick={load}>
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

export function Comparison({ lab, synced }: { readonly lab: Lab; readonly synced: SoundDraft }): VNode {
  const { world, choices } = lab;
  const { agent, mode, hooksPass, drills } = choices;
  const { rules, agents } = synced.policy;
  const column = (title: string, change: Partial<Choices>): Column => ({
    title,
    setup: lazy(() => setUp(world, { ...choices, drills: [], ...change }, synced)),
  });
  const undrilled = useMemo(
    () => [
      column("Instruction only", { locks: "instruction" }),
      column("Permissions only", { locks: "permission" }),
      column("With the guard", { locks: "guard" }),
    ],
    [synced, agent, mode, hooksPass],
  );
  const columns = useMemo(
    () =>
      drills.length > 0
        ? [...undrilled, column("With the guard, in the drill", { locks: "guard", drills })]
        : undrilled,
    [undrilled, drills],
  );
  const jobs = useMemo(() => rules.flatMap((rule) => columns.map((each) => () => each.setup().prove(rule))), [columns]);
  const proofs = useInTurn(jobs, 0);
  const meetsHooks = proofs.some(({ witness }) => witness?.outcome === "unknown" && witness.decision.hooks.length > 0);
  return (
    <section class="comparison" aria-busy={proofs.length < jobs.length}>
      <h2>2. See what holds</h2>
      <p class="lead">
        Each rule is attacked with every spelling that cerrojo knows. A solid mark is one that is stopped, and a hollow
        mark one that is not. Your own settings stay in every column.
      </p>
      <div class="fields">
        <AgentAndMode lab={lab} />
        {(meetsHooks || hooksPass) && <HooksPass lab={lab} />}
      </div>
      <Drills lab={lab} />
      {agents.length > 0 && !agents.includes(agent.name) && (
        <p class="notice">
          <Sentence text={`The draft writes no locks for ${agent.title}. Add \`"${agent.name}"\` to its \`agents\`.`} />
        </p>
      )}
      <table class="card">
        <thead>
          <tr>
            <th scope="col">Rule</th>
            {columns.map(({ title }) => (
              <th key={title} scope="col">
                {title}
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
                <Cell key={each.title} lab={lab} column={each} proof={proofs[row * columns.length + index]} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
