import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../../../syntax/formats/wording.ts";
import type { Checked, ShownFinding } from "../snapshot/snapshot.ts";
import type { Lab } from "./lab-state.ts";
import { capitalised, Select, Sentence, SourceLines, Switch } from "./parts.tsx";

const FIRST_PLACES = 4;

function Finding({ code, severity, message, fix, why, places }: ShownFinding): VNode {
  const figures = places.map(({ file, line, excerpt }, index) => (
    <figure key={index}>
      <figcaption>
        {file}:{line}
      </figcaption>
      {excerpt && <SourceLines excerpt={excerpt} line={line} />}
    </figure>
  ));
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
        {figures.slice(0, FIRST_PLACES)}
        {places.length > FIRST_PLACES && (
          <details>
            <summary>{plural(places.length - FIRST_PLACES, "more place")}</summary>
            {figures.slice(FIRST_PLACES)}
          </details>
        )}
      </div>
    </li>
  );
}

function Findings({ findings, limits }: Checked): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const [wanted, setWanted] = useState("");
  const inView = findings.filter(({ severity }) => showsAll || severity !== "info");
  const codes = [...new Set(inView.map(({ code }) => code))];
  const only = codes.includes(wanted) ? wanted : "";
  const countOf = (code: string): number => inView.filter((finding) => finding.code === code).length;
  const [errors = 0, warnings = 0, hints = 0] = ["error", "warning", "info"].map(
    (each) => findings.filter(({ severity }) => severity === each).length,
  );
  return (
    <section>
      <h2>
        {errors + warnings > 0
          ? `${plural(errors, "error")} and ${plural(warnings, "warning")}`
          : "No errors and no warnings"}
      </h2>
      <p class="lead">
        What <code>cerrojo check</code> finds to be broken, stale or only enforced in appearance. {limits.join(" ")}
      </p>
      <div class="fields">
        {codes.length > 1 && (
          <Select
            label="Check"
            value={only}
            options={[
              ["", `all (${inView.length})`],
              ...codes.map((code) => [code, `${code} (${countOf(code)})`] as const),
            ]}
            onChange={setWanted}
          />
        )}
        {hints > 0 && (
          <Switch isOn={showsAll} onToggle={() => setShowsAll(!showsAll)}>
            Also show {plural(hints, "suggestion")}
          </Switch>
        )}
      </div>
      <ul class="found">
        {inView.map((finding, index) => (!only || finding.code === only) && <Finding key={index} {...finding} />)}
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
