import type { VNode } from "preact";
import type { CallTrace } from "../../model/rungs.ts";
import { Sentence } from "../parts.tsx";

const MAX_EFFECTS = 8;

export function Effects({ effects }: Pick<CallTrace, "effects">): VNode {
  const shown = effects.toSorted((a, b) => Number(!a.breaks) - Number(!b.breaks)).slice(0, MAX_EFFECTS);
  return (
    <section class="effects">
      <h2>It would</h2>
      {effects.length === 0 && <p class="soft">Touch no file, branch or host that cerrojo can see.</p>}
      <ul>
        {shown.map(({ does, chain, breaks }, index) => (
          <li key={index}>
            <strong>{does}</strong>
            {chain.length > 1 && (
              <ol class="chain" aria-label="Through">
                {chain.map((link, position) => (
                  <li key={position}>
                    <code>{link}</code>
                  </li>
                ))}
              </ol>
            )}
            {breaks && (
              <p class="soft">
                Against the rule “<Sentence text={breaks} />”
              </p>
            )}
          </li>
        ))}
      </ul>
      {effects.length > MAX_EFFECTS && <p class="soft">And {effects.length - MAX_EFFECTS} more.</p>}
    </section>
  );
}
