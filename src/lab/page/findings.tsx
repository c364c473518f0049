import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Checked, ShownFinding } from "../snapshot/snapshot.ts";
import type { Lab } from "./lab-state.ts";
import { capitalised, counted, Sentence, SourceLines, Switch } from "./parts.tsx";

const MAX_PLACES = 8;

function Finding({ code, severity, message, fix, why, places }: ShownFinding): VNode {
  return (
    <li class={`card ${severity}`}>
      <div>
        <p class="kind">
          <strong>{capitalised(severity)}</strong> <code>{code}</code>
        </p>
        <h3>
          <Sentence text={message} />
        </h3>
        <p>
          <strong>Fix:</strong> <Sentence text={fix} />
        </p>
        <details>
          <summary>Why it matters</summary>
          <p class="soft">
            <Sentence text={why} />
          </p>
        </details>
      </div>
      <div class="places">
        {places.slice(0, MAX_PLACES).map(({ file, line, excerpt }, index) => (
          <figure key={index}>
            <figcaption>
              {file}:{line}
            </figcaption>
            {excerpt && <SourceLines excerpt={excerpt} line={line} />}
          </figure>
        ))}
        {places.length > MAX_PLACES && <p class="soft">And {counted(places.length - MAX_PLACES, "more place")}.</p>}
      </div>
    </li>
  );
}

function Findings({ findings, limits }: Checked): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const [errors = 0, warnings = 0, hints = 0] = ["error", "warning", "info"].map(
    (wanted) => findings.filter(({ severity }) => severity === wanted).length,
  );
  return (
    <section>
      <h2>
        {errors + warnings > 0
          ? `${counted(errors, "error")} and ${counted(warnings, "warning")}`
          : "No errors and no warnings"}
      </h2>
      <p class="lead">
        What <code>cerrojo check</code> finds to be broken, stale or only enforced in appearance. {limits.join(" ")}
      </p>
      {hints > 0 && (
        <Switch isOn={showsAll} onToggle={() => setShowsAll(!showsAll)}>
          Also show {counted(hints, "suggestion")}
        </Switch>
      )}
      <ul class="found">
        {findings.map(
          (finding, index) => (showsAll || finding.severity !== "info") && <Finding key={index} {...finding} />,
        )}
      </ul>
    </section>
  );
}

export function FindingsView({ lab: { checked } }: { readonly lab: Lab }): VNode {
  if (checked) return <Findings {...checked} />;
  return (
    <p class="notice" role="status" aria-busy={checked === undefined}>
      <Sentence text={checked === null ? "The checks did not finish. `cerrojo check` says why." : "Checking…"} />
    </p>
  );
}
