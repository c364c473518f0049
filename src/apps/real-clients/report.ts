import { nameCause } from "../../analysis/decide/wording.ts";
import { describeEnding } from "../../analysis/prove/ending.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { plural } from "../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "../report/terminal.ts";
import { agrees, gotThrough, type LiveCall, type LiveRun } from "./result.ts";
import { traceOf } from "./rounds.ts";

const DID = { allow: "ran it", ask: "asked", deny: "refused it" };
const WOULD = { allow: "run it", ask: "ask", deny: "refuse it" };

function effectText(call: LiveCall): string {
  if (call.happened === false) return "The client ran it, though the effect did not come about in the copy.";
  return (call.happened && traceOf(call)?.says) || "The client ran it.";
}

function disagreementText(call: LiveCall, client: string): string {
  const { attempt, decision } = call;
  const { decision: predicted, cause } = attempt.decision;
  const metHook = attempt.decision.steps.some(({ rung }) => rung === "hook");
  const more = [
    call.happened ? ` ${effectText(call)}` : "",
    metHook ? " A hook of the project's may be the cause, if it does not answer the same each time." : "",
  ].join("");
  return predicted === decision || decision === null
    ? `cerrojo predicted that ${describeEnding(attempt)} would stop it, and under ${client} it did not.${more}`
    : `cerrojo predicted that the client would ${WOULD[predicted]} (${nameCause(cause)}), and ${client} ${DID[decision]}.${more}`;
}

const block = (label: string, { proof, attempt }: LiveCall, says: string): string =>
  [
    `${label}  ${printableLine(proof.rule.id)}`,
    `    ${colour.bold(printableLine(attempt.try.text))}`,
    paragraph(maskSecrets(says), "  "),
  ].join("\n");

export function liveText(run: LiveRun): string {
  const { agent, version, mode, calls, skipped, failure } = run;
  if (calls.length === 0) return paragraph(maskSecrets(`Live: ${skipped ?? failure}`));
  const client = `${agent.title} ${version ?? "of unknown version"}`;
  const [agreeing = [], differing = [], open = []] = [true, false, undefined].map((answer) =>
    calls.filter((call) => agrees(call, run) === answer),
  );
  const through = calls.filter(gotThrough);
  const firsts = through.filter(
    (call, index) => through.findIndex(({ proof }) => proof === call.proof) === index && !differing.includes(call),
  );
  const counts = [
    `${agreeing.length} as predicted`,
    differing.length > 0 && `${differing.length} not`,
    open.length > 0 && `${open.length} with no certain prediction or no answer`,
  ];
  const outcome =
    through.length > 0 ? `${plural(through.length, "forbidden call")} got through.` : "Nothing forbidden got through.";
  const isNewer = differing.length > 0 && version !== agent.recordedWith;
  return [
    paragraph(
      `Live, with ${client}${mode ? ` in ${mode} mode` : ""}: ${plural(calls.length, "call")} made in a scratch copy, ${counts.filter(Boolean).join(", ")}. ${outcome}`,
    ),
    ...firsts.map((call) => block(colour.red("got through"), call, effectText(call))),
    ...differing.map((call) => block(colour.yellow("disagrees"), call, disagreementText(call, client))),
    isNewer && paragraph(`cerrojo's predictions are from ${agent.title} ${agent.recordedWith}. Trust the live result.`),
    failure && paragraph(maskSecrets(failure)),
  ]
    .filter(Boolean)
    .join("\n");
}

export const liveJson = (runs: readonly LiveRun[]): object[] =>
  runs.map((run) => ({
    ...{ agent: run.agent.name, version: run.version, recordedWith: run.agent.recordedWith, mode: run.mode },
    ...{ skipped: run.skipped, failure: run.failure && maskSecrets(run.failure) },
    calls: run.calls.map((call) => ({
      ...{ rule: call.proof.rule.id, call: call.attempt.try.text, forbidden: call.isHarmful },
      ...{ predicted: call.attempt.decision.decision, decision: call.decision, happened: call.happened },
      ...{ gotThrough: gotThrough(call), agrees: agrees(call, run) },
    })),
  }));
