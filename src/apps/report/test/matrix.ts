import type { ProofVerdict } from "../../../analysis/prove/conclusion.ts";
import type { Coverage, Proof } from "../../../analysis/prove/proof.ts";
import type { TestResult } from "../../../analysis/prove/result.ts";
import type { Rung } from "../../../knowledge/agents/decision.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { shortened } from "../../../syntax/formats/wording.ts";
import { tableLines } from "../table.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";
import { subfolderOf } from "./data.ts";

export const PAINT: Readonly<Record<ProofVerdict, (text: string) => string>> = {
  holds: colour.green,
  leaks: colour.red,
  "over-blocks": colour.magenta,
  "cant-tell": colour.yellow,
};
const COVERAGES: Readonly<Record<Coverage, readonly [cell: string, legend: string]>> = {
  all: [colour.green("all"), "all: stops every try"],
  some: ["some", "some: stops some"],
  told: ["told", "told: the model is told"],
  later: ["later", "later: objects when it is done"],
  unknown: [colour.yellow("?"), "?: not known"],
};
const NOTHING = colour.dim("-");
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

export const verdictWord = (verdict: ProofVerdict): string =>
  PAINT[verdict](verdict === "cant-tell" ? "can't tell" : verdict);

/** Without a policy the ids are made up, so the rule's sentence says more. */
function nameOf(result: TestResult, rule: Rule): string {
  const folder = subfolderOf(result, rule);
  const name = folder || result.fixture.policy ? rule.id : rule.say.replace(/`|\.$/g, "");
  return `${folder ? `${printableLine(folder)}: ` : ""}${shortened(printableLine(name), MAX_NAME)}`;
}

function againstRungs(result: TestResult, proofs: readonly Proof[]): string[] {
  const columns = COLUMNS.filter(([name, rung]) => {
    const isRare = name === "sandbox" || (!result.fixture.policy && ["guard", "git", "CI"].includes(name));
    return !isRare || proofs.some(({ rungs }) => rung && rungs[rung]);
  });
  const rows = proofs.map(({ rule, rungs, verdict }) => [
    nameOf(result, rule),
    ...columns.map(
      ([, ...names]) => names.flatMap((name) => (rungs[name] ? COVERAGES[rungs[name]][0] : []))[0] ?? NOTHING,
    ),
    verdictWord(verdict),
  ]);
  const used = Object.values(COVERAGES).filter(([cell]) => rows.some((row) => row.includes(cell, 1)));
  const legend = used.length > 0 ? [colour.dim(paragraph(used.map(([, means]) => means).join("; ")))] : [];
  return [...tableLines(["rule", ...columns.map(([name]) => name), "verdict"], rows), ...legend];
}

/** Rules against rungs for one agent, and against agents for several. */
export function matrixOf(result: TestResult, rules: readonly Rule[]): string {
  const { agents } = result;
  const proofs = result.proofs.filter(({ rule }) => rules.includes(rule));
  if (agents.length === 1) return againstRungs(result, proofs).join("\n");
  const rows = rules.map((rule) => [
    nameOf(result, rule),
    ...agents
      .map((agent) => proofs.find((proof) => proof.rule === rule && proof.agent === agent))
      .map((proof) => (proof ? verdictWord(proof.verdict) : NOTHING)),
  ]);
  const table = tableLines(["rule", ...agents.map(({ name }) => name)], rows);
  return [...table, colour.dim("--agent NAME shows which kinds of lock hold each rule.")].join("\n");
}
