import type { Coverage, Proof, ProofVerdict } from "../../../analysis/prove/proof.ts";
import type { TestResult } from "../../../analysis/prove/result.ts";
import type { Rung } from "../../../knowledge/agents/decision.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { shortened } from "../../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";

export interface Cell {
  readonly text: string;
  paint?(text: string): string;
}

export const VERDICTS: Readonly<Record<ProofVerdict, Required<Cell>>> = {
  holds: { text: "holds", paint: colour.green },
  leaks: { text: "leaks", paint: colour.red },
  "over-blocks": { text: "over-blocks", paint: colour.magenta },
  "cant-tell": { text: "can't tell", paint: colour.yellow },
};
const COVERAGES: Readonly<Record<Coverage, Cell & { readonly means: string }>> = {
  all: { text: "all", paint: colour.green, means: "stops every try" },
  some: { text: "some", means: "stops some" },
  told: { text: "told", means: "the model is told" },
  later: { text: "later", means: "objects when it is done" },
  unknown: { text: "?", paint: colour.yellow, means: "not known" },
};
const NOTHING: Cell = { text: "-", paint: colour.dim };
const COLUMNS: readonly (readonly [string, ...Rung[]])[] = [
  ["prose", "instruction", "scoped-rule"],
  ["perms", "permission"],
  ["hook", "hook"],
  ["guard", "guard"],
  ["sandbox", "sandbox"],
  ["git", "git-hook"],
  ["CI", "ci"],
];
const MAX_NAME = 34;

function table(head: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const all = [head.map((text): Cell => ({ text, paint: colour.bold })), ...rows];
  const widths = head.map((_, column) => Math.max(...all.map((row) => row[column]?.text.length ?? 0)));
  const padded = ({ text, paint }: Cell, column: number): string =>
    (paint?.(text) ?? text) + " ".repeat((widths[column] ?? 0) - text.length);
  return all.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

/** An id that the team never wrote says less than the rule's sentence. */
function nameCell({ id, say }: Rule, hasPolicy: boolean): Cell {
  const name = printableLine(hasPolicy ? id : maskSecrets(say).replace(/`|, as a hook .*|\.$/g, ""));
  return { text: shortened(name, MAX_NAME) };
}

function againstRungs(proofs: readonly Proof[], hasPolicy: boolean): string {
  const columns = COLUMNS.filter(([name, rung]) => {
    const isRare = name === "sandbox" || (!hasPolicy && ["guard", "git", "CI"].includes(name));
    return !isRare || proofs.some(({ rungs }) => rung && rungs[rung]);
  });
  const rows = proofs.map(({ rule, rungs, verdict }) => [
    nameCell(rule, hasPolicy),
    ...columns.map(
      ([, ...names]) => names.flatMap((name) => rungs[name] ?? []).map((coverage) => COVERAGES[coverage])[0] ?? NOTHING,
    ),
    VERDICTS[verdict],
  ]);
  const used = Object.values(COVERAGES).filter((coverage) => rows.some((row) => row.includes(coverage)));
  const legend = paragraph(used.map(({ text, means }) => `${text}: ${means}`).join("; "));
  return [table(["rule", ...columns.map(([name]) => name), "verdict"], rows), legend && colour.dim(legend)]
    .filter(Boolean)
    .join("\n");
}

/** Rules against rungs for one agent, and against agents for several. */
export function matrixOf({ fixture, agents, proofs }: TestResult, rules: readonly Rule[]): string {
  const shown = proofs.filter(({ rule }) => rules.includes(rule));
  if (agents.length === 1) return againstRungs(shown, !!fixture.policy);
  const rows = rules.map((rule) => [
    nameCell(rule, !!fixture.policy),
    ...shown.filter((proof) => proof.rule === rule).map(({ verdict }) => VERDICTS[verdict]),
  ]);
  return `${table(["rule", ...agents.map(({ name }) => name)], rows)}\n${colour.dim("--agent NAME shows one agent's rungs.")}`;
}
