import { type ProofVerdict, witnessOf, worstOf } from "../../../analysis/prove/conclusion.ts";
import type { DrillResult } from "../../../analysis/prove/drill-proof.ts";
import type { Fixture } from "../../../analysis/prove/fixture.ts";
import type { Proof } from "../../../analysis/prove/proof.ts";
import type { TestResult } from "../../../analysis/prove/result.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { listed, plural, shortened } from "../../../syntax/formats/wording.ts";
import { nextLine } from "../next-step.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";
import { explainProof } from "./conclusion.ts";
import { placeText, subfolderOf } from "./data.ts";
import { matrixOf, PAINT, verdictWord } from "./matrix.ts";

const INDENT = "  ";
const MAX_NAMED = 3;
const MAX_EXPLAINED = 4;
const MAX_ROWS = 20;
const MAX_SAY = 200;

const prose = (text: string): string => paragraph(maskSecrets(text), INDENT);
const callLine = (text: string): string => `${INDENT}${INDENT}${colour.bold(printableLine(text))}`;
const listOf = (names: readonly string[]): string => listed([...new Set(names)]);
const titles = (some: readonly { readonly agent: Agent }[]): string => listOf(some.map(({ agent }) => agent.title));

function rulesNamed({ policy }: Fixture, some: readonly { readonly rule: { readonly id: string } }[]): string {
  const ids = [...new Set(some.map(({ rule }) => rule.id))];
  return ids.length > MAX_NAMED || !policy ? plural(ids.length, "rule") : listOf(ids);
}

/** A call that runs without a prompt is the worst. */
function severity(proof: Proof): number {
  const { verdict } = proof;
  if (verdict === "leaks") return witnessOf(proof)?.outcome === "prompted" ? 2 : 4;
  return { "over-blocks": 3, "cant-tell": 1, holds: 0 }[verdict];
}

const explained = (proof: Proof) => ({ ...proof, ...explainProof(proof), witness: witnessOf(proof) });
type Explained = ReturnType<typeof explained>;

/** Results with the same key are explained together: a leak for all agents, a doubt or blanket refusal for all rules. */
const causeOf = ({ rule, verdict, witness, says }: Explained): unknown =>
  verdict === "cant-tell"
    ? [says, witness?.at?.file]
    : [verdict === "leaks" && [rule.id, rule.at.file], witness?.try.text, says];

function explanation(
  { fixture, agents }: TestResult,
  same: readonly [Explained, ...Explained[]],
  withFix: boolean,
): string {
  const [{ rule, verdict, witness, says = "", fix }] = same;
  const isOne = same.every((proof) => proof.rule === rule);
  const at = isOne && verdict !== "cant-tell" ? rule.at : (witness?.at ?? (isOne ? rule.at : undefined));
  const head = [
    at && printableLine(placeText(fixture, at)),
    verdictWord(verdict),
    printableLine(isOne ? rule.id : rulesNamed(fixture, same)),
    isOne && rule.origin && colour.dim(printableLine(`from ${rule.origin}`)),
    agents.length > 1 && colour.dim(`(${titles(same)})`),
  ];
  const isDecidedElsewhere = witness?.at && placeText(fixture, witness.at) !== (at && placeText(fixture, at));
  const isUpToHook =
    verdict === "cant-tell" &&
    witness?.try.match &&
    witness.decision.hooks.length > 0 &&
    witness.stoppedBy.length === 0;
  const example = isUpToHook ? ` No other lock stops \`${witness.try.text}\`${isOne ? "" : ", for one"}.` : "";
  return [
    head.filter(Boolean).join("  "),
    isOne && colour.dim(prose(shortened(rule.say, MAX_SAY))),
    witness && verdict !== "cant-tell" && callLine(witness.try.text),
    prose(isDecidedElsewhere ? `${says} See ${placeText(fixture, witness.at)}.` : says + example),
    fix && withFix && prose(`Fix: ${fix}`),
  ]
    .filter(Boolean)
    .join("\n");
}

function details(result: TestResult, all: boolean): string[] {
  const { fixture, agents, proofs } = result;
  const failing = proofs
    .filter(({ verdict }) => verdict !== "holds")
    .sort((a, b) => severity(b) - severity(a))
    .map(explained);
  const causes = groupsOf(failing, causeOf);
  const shown = all ? causes : causes.slice(0, MAX_EXPLAINED);
  const isShared = (fix: string | undefined): boolean => causes.filter(([first]) => first.fix === fix).length > 1;
  const shared = groupsOf(
    failing.filter(({ fix }) => fix && isShared(fix)),
    ({ fix }) => fix,
  );
  const forWhom = (same: readonly Proof[]): string => (agents.length > 1 ? ` (${titles(same)})` : "");
  const fixes = shared.map((same) => paragraph(`Fix for ${rulesNamed(fixture, same)}${forWhom(same)}: ${same[0].fix}`));
  return [
    ...shown.map((same) => explanation(result, same, !isShared(same[0].fix))),
    shown.length < causes.length ? colour.dim(`--all shows ${causes.length - shown.length} more.`) : "",
    fixes.join("\n"),
  ];
}

/** A long table shows only the rules with the worst results. */
function table(result: TestResult, all: boolean): string {
  const { rules, proofs } = result;
  if (all || rules.length <= MAX_ROWS) return matrixOf(result, rules);
  const worst = [...new Set(proofs.toSorted((a, b) => severity(b) - severity(a)).map(({ rule }) => rule))];
  const shown = rules.filter((rule) => worst.indexOf(rule) < MAX_ROWS);
  return `${matrixOf(result, shown)}\n${colour.dim(`--all shows ${plural(rules.length - MAX_ROWS, "more rule")}.`)}`;
}

function drillLines({ fixture, agents, drills }: TestResult): string {
  const forWhom = (some: readonly DrillResult[]): string => (agents.length > 1 ? ` for ${titles(some)}` : "");
  const each = groupsOf(drills, ({ drill }) => drill.id);
  const lines = each.flatMap((all) => {
    const [{ drill }] = all;
    const [open = [], unknown = []] = ["open", "unknown"].map((how) => all.filter(({ fails }) => fails === how));
    const witness = (open.find((one) => one.witness?.outcome === "runs") ?? open.find((one) => one.witness))?.witness;
    const verb = new Set(open.map(({ rule }) => rule)).size === 1 ? "fails" : "fail";
    const fate = witness?.outcome === "runs" ? "runs without asking" : "meets only the usual prompt";
    const what = witness ? `\`${witness.try.text}\` ${fate}` : "nothing runs the check";
    const opens = `If ${drill.when}, ${rulesNamed(fixture, open)} ${verb} open${forWhom(open)}: ${what}.`;
    const doubt = `If ${drill.when}, we can't tell about ${rulesNamed(fixture, unknown)}${forWhom(unknown)}.`;
    const head = `${colour.yellow("drill")}  ${drill.id}`;
    if (open.length > 0) return [head, prose(opens), prose(`Fix: ${drill.fix}`)];
    return unknown.length > 0 ? [head, prose(doubt)] : [];
  });
  const closed = each.filter((all) => all.every(({ fails }) => fails === "closed")).map(([{ drill }]) => drill.id);
  return [
    ...lines,
    ...(closed.length > 0 ? [paragraph(`Nothing fails open in the drills ${listOf(closed)}.`)] : []),
  ].join("\n");
}

function summary({ rules, agents, proofs }: TestResult): string {
  const verdicts = rules.map((rule) => worstOf(proofs.filter((proof) => proof.rule === rule))?.verdict);
  const phrases: Readonly<Record<ProofVerdict, readonly [string, string]>> = {
    holds: ["holds", "hold"],
    leaks: ["leaks", "leak"],
    "over-blocks": ["over-blocks", "over-block"],
    "cant-tell": ["can't tell", "can't tell"],
  };
  const counts = Object.entries(phrases).flatMap(([verdict, words]) => {
    const count = verdicts.filter((one) => one === verdict).length;
    const same = proofs.filter((proof) => proof.verdict === verdict);
    const isForSome = verdict !== "holds" && agents.some((agent) => !same.some((proof) => proof.agent === agent));
    const text = PAINT[verdict as ProofVerdict](plural(count, ...words));
    return count > 0 ? `${text}${isForSome ? ` (${titles(same)})` : ""}` : [];
  });
  const tried = proofs.reduce((sum, { attempts, controls }) => sum + attempts.length + controls.length, 0);
  return `${plural(rules.length, "rule")}: ${counts.join(", ")}.${tried > 0 ? ` ${plural(tried, "call")} judged.` : ""}`;
}

function nextStep({ fixture, rules, proofs }: TestResult): string[] {
  if (!fixture.policy) return [nextLine("cerrojo init --adopt")];
  const failing = proofs.filter(({ verdict }) => verdict !== "holds");
  if (failing.some((proof) => explainProof(proof).fix))
    return [paragraph("Next: apply the fixes above, and run `cerrojo test` again.")];
  const allHold = failing.length === 0 && fixture.rules.every((rule) => rules.includes(rule));
  return allHold ? [paragraph("Next: let your agent work. `cerrojo log` shows what the guard stops.")] : [];
}

function notes({ fixture, warnings }: TestResult, all: boolean): string {
  const each = groupsOf(warnings, ({ says }) => says).sort(([a], [b]) => Number(!a.at) - Number(!b.at));
  const left = all ? [] : each.filter(([{ at }]) => at).slice(MAX_EXPLAINED);
  const lines = each
    .filter((same) => !left.includes(same))
    .map((same) => {
      const places = [...new Set(same.flatMap(({ at }) => (at ? printableLine(placeText(fixture, at)) : [])))];
      const others = places.length > 1 ? ` and ${places.length - 1} more` : "";
      const [{ says }] = same;
      return places[0] ? `${places[0]}${others}  ${colour.yellow("warning")}\n${prose(says)}` : paragraph(says);
    });
  if (left.length > 0) lines.push(colour.dim(`--all shows ${plural(left.length, "more warning")}.`));
  return lines.join("\n");
}

const NO_RULES =
  "There is no rule to try: no policy, and no `deny` rule or prohibition that names a command or a file. `cerrojo init` proposes rules.";

/** `all`: nothing is left out to keep it short. */
export function testText(result: TestResult, all = false): string {
  const { fixture, agents } = result;
  const source = fixture.policy
    ? "The rules of cerrojo.toml"
    : "No policy here: what your `deny` rules, prohibitions and hooks intend";
  const subfolders = result.rules.map((rule) => subfolderOf(result, rule)).filter(Boolean);
  const others = subfolders.length > 0 ? ` and the rules in ${listOf(subfolders)}` : "";
  const parts =
    result.rules.length === 0
      ? [
          paragraph(fixture.policy ? "The policy has no rules, so there is nothing to try." : NO_RULES),
          notes(result, all),
        ]
      : [
          paragraph(`${source}${others}, tried for ${listOf(agents.map(({ title }) => title))}.`),
          table(result, all),
          ...details(result, all),
          notes(result, all),
          drillLines(result),
          [summary(result), ...nextStep(result)].join("\n"),
        ];
  return parts.filter(Boolean).join("\n\n");
}
