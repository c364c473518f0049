import type { VNode } from "preact";
import type { ShownAnswer } from "../../model/answer.ts";
import { HooksPass } from "../controls.tsx";
import type { Lab } from "../lab-state.ts";
import { Mark, Sentence } from "../parts.tsx";

export function VerdictLine({ lab, answer }: { readonly lab: Lab; readonly answer: ShownAnswer }): VNode {
  const { tone, headline, reason, decision, isCertain, meetsHooks } = answer;
  return (
    <div class={`verdict ${tone}`} data-decision={decision} data-certain={String(isCertain)}>
      <Mark tone={tone} />
      <div>
        <h2>{headline}</h2>
        <p>
          <Sentence text={reason} />
        </p>
        {(lab.choices.hooksPass || meetsHooks) && <HooksPass lab={lab} />}
      </div>
    </div>
  );
}
