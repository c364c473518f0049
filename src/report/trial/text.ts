import type { Agent } from "../../agents/agent.ts";
import { maskSecrets } from "../../formats/secrets.ts";
import type { DrillResult } from "../../trial/drill-proof.ts";
import type { Proof, Verdict } from "../../trial/proof.ts";
import { worstOf } from "../../trial/proof.ts";
import type { TrialResult } from "../../trial/result.ts";
import { colour, paragraph, plural, printableLine } from "../terminal.ts";
import { placeText } from "./data.ts";
import { matrixOf, VERDICTS } from "./matrix.ts";

const INDENT = "  ";
const MAX_NAMED = 3;

const prose = (text: string): string => paragraph(maskSecrets(text), INDENT);
const callLine = (text: string): string => `${INDENT}${INDENT}${colour.bold(printableLine(text))}`;
const listOf = (names: readonly string[]): string => new Intl.ListFormat("en-GB").format([...new Set(names)]);
const titles = (some: readonly { readonly agent: Agent }[]): string => listOf(some.map(({ agent }) => agent.title));

function groups<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const found = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!found.get(key)?.push(item)) found.set(key, [item]);
  }
  return [...found.values()];
}

function rulesNamed(some: readonly { readonly rule: { readonly id: string } }[]): string {
  const ids = [...new Set(some.map(({ rule }) => rule.id))];
  return ids.length > MAX_NAMED ? plural(ids.length, "rule") : listOf(ids);
}

/** One cause is told once: a leak for all the agents that share it, a doubt or a blanket refusal for all its rules. */
function details({ stage, agents, proofs }: TrialResult): string[] {
  const unheld = proofs.filter(({ verdict }) => verdict !== "holds");
  const causeOf = ({ rule, verdict, witness, says }: Proof): unknown =>
    verdict === "cant-tell" ? [says, witness?.at] : [verdict === "leaks" && rule.id, witness?.try.text, says];
  const isShared = (fix: string | undefined): boolean =>
    groups(
      unheld.filter((proof) => proof.fix === fix),
      causeOf,
    ).length > 1;
  const told = groups(unheld, causeOf).map((same) => {
    const [{ rule, verdict, witness, says = "", fix }] = same;
    const isOne = same.every((proof) => proof.rule === rule);
    const at = isOne && verdict !== "cant-tell" ? rule.at : (witness?.at ?? (isOne ? rule.at : undefined));
    const head = [
      at && printableLine(placeText(stage, at)),
      VERDICTS[verdict].paint(VERDICTS[verdict].text),
      printableLine(rulesNamed(same)),
      agents.length > 1 && colour.dim(`(${titles(same)})`),
    ];
    const isDecidedElsewhere = witness?.at && placeText(stage, witness.at) !== (at && placeText(stage, at));
    return [
      head.filter(Boolean).join("  "),
      isOne && colour.dim(prose(rule.say)),
      witness && verdict !== "cant-tell" && callLine(witness.try.text),
      prose(isDecidedElsewhere ? `${says} See ${placeText(stage, witness.at)}.` : says),
      fix && !isShared(fix) && prose(`Fix: ${fix}`),
    ]
      .filter(Boolean)
      .join("\n");
  });
  const shared = groups(
    unheld.filter(({ fix }) => fix && isShared(fix)),
    ({ fix }) => fix,
  );
  const forWhom = (same: readonly Proof[]): string => (agents.length > 1 ? ` (${titles(same)})` : "");
  const fixes = shared.map((same) => paragraph(`Fix for ${rulesNamed(same)}${forWhom(same)}: ${same[0].fix}`));
  return [...told, fixes.join("\n")];
}

function drillLines({ agents, drills }: TrialResult): string {
  const forWhom = (some: readonly DrillResult[]): string => (agents.length > 1 ? ` for ${titles(some)}` : "");
  const each = groups(drills, ({ drill }) => drill.id);
  const lines = each.flatMap((all) => {
    const [{ drill }] = all;
    const [open = [], unknown = []] = ["open", "unknown"].map((how) => all.filter(({ fails }) => fails === how));
    const witness = (open.find((one) => one.witness?.outcome === "runs") ?? open[0])?.witness;
    const verb = new Set(open.map(({ rule }) => rule)).size === 1 ? "fails" : "fail";
    const fate = witness?.outcome === "runs" ? "runs unasked" : "meets only the usual prompt";
    const opens = `If ${drill.when}, ${rulesNamed(open)} ${verb} open${forWhom(open)}: \`${witness?.try.text}\` ${fate}.`;
    const doubt = `If ${drill.when}, we can't tell about ${rulesNamed(unknown)}${forWhom(unknown)}.`;
    if (witness) return [`${colour.yellow("warning")}  ${drill.id}`, prose(opens), prose(`Fix: ${drill.fix}`)];
    return unknown.length > 0 ? [`${colour.yellow("warning")}  ${drill.id}`, prose(doubt)] : [];
  });
  const closed = each.filter((all) => all.every(({ fails }) => fails === "closed")).map(([{ drill }]) => drill.id);
  return [
    ...lines,
    ...(closed.length > 0 ? [paragraph(`Nothing fails open in the drills ${listOf(closed)}.`)] : []),
  ].join("\n");
}

function summary({ rules, proofs }: TrialResult): string {
  const verdicts = rules.map((rule) => worstOf(proofs.filter((proof) => proof.rule === rule))?.verdict);
  const phrases: Readonly<Record<Verdict, readonly [string, string]>> = {
    holds: ["holds", "hold"],
    leaks: ["leaks", "leak"],
    "over-blocks": ["over-blocks", "over-block"],
    "cant-tell": ["can't be told", "can't be told"],
  };
  const counts = Object.entries(phrases).flatMap(([verdict, words]) => {
    const count = verdicts.filter((one) => one === verdict).length;
    return count > 0 ? VERDICTS[verdict as Verdict].paint(plural(count, ...words)) : [];
  });
  const tried = proofs.reduce((sum, { attempts, controls }) => sum + attempts.length + controls.length, 0);
  return `${plural(rules.length, "rule")}: ${counts.join(", ")}.${tried > 0 ? ` ${plural(tried, "call")} judged, none run.` : ""}`;
}

export function trialText(result: TrialResult): string {
  const { stage, agents, warnings } = result;
  if (stage.rules.length === 0)
    return paragraph(
      stage.policy
        ? "The policy has no rules, so there is nothing to try."
        : "There is nothing to try: no policy, no `deny` rule, and no prohibition that names a command or a file. `cerrojo init` proposes rules.",
    );
  const source = stage.policy
    ? "The rules of cerrojo.toml"
    : "No policy here: what the `deny` rules and prohibitions intend";
  const notes = warnings.map(({ says, at }) =>
    at ? `${printableLine(placeText(stage, at))}  ${colour.yellow("warning")}\n${prose(says)}` : paragraph(says),
  );
  return [
    paragraph(`${source}, tried for ${listOf(agents.map(({ title }) => title))}.`),
    matrixOf(result),
    ...details(result),
    notes.join("\n"),
    drillLines(result),
    summary(result),
  ]
    .filter(Boolean)
    .join("\n\n");
}
