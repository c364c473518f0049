import { agentNamed } from "../../../knowledge/agents/all.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { firstOf, grouped, listed, plural } from "../../../syntax/formats/wording.ts";
import { describeRemark, type Quote } from "./remarks.ts";
import { type DiffReport, hasDoubt } from "./report.ts";

interface Item {
  readonly text: string;
  readonly details: readonly string[];
}

export interface Section {
  readonly title: string;
  readonly tone: "bad" | "doubt" | "good" | "plain";
  readonly items: readonly Item[];
}

interface Placed {
  readonly file?: string;
  readonly line?: number;
}

const MAX_ITEMS = 25;
/** Good news needs no review, and one `init` brings dozens of items. */
const MAX_GOOD_ITEMS = 5;
const ANSWERS = { allow: "runs without asking", ask: "is asked about", deny: "is refused" };
const PAST_ANSWERS = { allow: "ran without asking", ask: "was asked about", deny: "was refused" };
const VERDICTS = { holds: "holds", leaks: "leaks", "over-blocks": "stops harmless calls", "cant-tell": "may not hold" };
const LOADS = { start: "at the start", listed: "as a description", "on-demand": "on demand" };

const signed = (value: number): string => `${value < 0 ? "-" : "+"}${grouped(Math.abs(value))}`;
const titles = (names: readonly string[]): string => names.map((name) => agentNamed(name).title).join(", ");

const capped = (items: readonly Item[], most = MAX_ITEMS): Item[] =>
  firstOf(items, most, (count) => ({ text: `And ${count} more, which --json lists.`, details: [] }));
const named = (names: readonly string[]): string => listed(firstOf(names, MAX_ITEMS, (count) => `${count} more`));

function contextSection({ tokens, files, agents }: DiffReport["context"][number], quote: Quote): Section {
  const growth = ({ before, after }: (typeof files)[number]): number => (after?.tokens ?? 0) - (before?.tokens ?? 0);
  const rank = (file: (typeof files)[number]): number =>
    Number([file.before, file.after].some((load) => load?.loads === "start"));
  const items = files
    .toSorted((a, b) => rank(b) - rank(a) || Math.abs(growth(b)) - Math.abs(growth(a)))
    .map((file): Item => {
      const { path, before, after, why } = file;
      const [was, is] = [before && LOADS[before.loads], after && LOADS[after.loads]];
      const how = !was
        ? `enters, ${is}`
        : !is
          ? `leaves; it loaded ${was}`
          : was === is
            ? `changes; it loads ${is}`
            : `loads ${is}, no longer ${was}`;
      return { text: `${quote(path)} ${how} (${signed(growth(file))})`, details: why ? [quote(why)] : [] };
    });
  const total = `${grouped(tokens.before)} → ${grouped(tokens.after)} tokens at the start (${signed(tokens.after - tokens.before)})`;
  return { title: `Context of ${titles(agents)}: ${total}`, tone: "plain", items };
}

/** What a reviewer should see, the most serious first. Empty sections are left out. */
export function sectionsOf(report: DiffReport, quote: Quote): Section[] {
  const where = ({ file, line }: Placed): string => (file ? ` (${quote(`${file}:${line}`)})` : "");
  const whom = (agents: readonly string[]): string =>
    agents.length < report.agents.length ? `${titles(agents)}: ` : "";
  const call = ({ agents, witness, before, after, mode, subagent, certain }: DiffReport["looser"][number]): Item => {
    const when = mode ? ` in ${mode} mode` : subagent ? ` for the subagent ${quote(subagent)}` : "";
    const causes = [
      before.file && `Before: ${quote(before.by)}${where(before)}`,
      after.file && `Now: ${quote(after.by)}${where(after)}`,
    ];
    const text = `${whom(agents)}${quote(witness)} ${ANSWERS[after.decision]}${when}; it ${PAST_ANSWERS[before.decision]}.${certain ? "" : " †"}`;
    return { text, details: causes.flatMap((cause) => cause || []) };
  };
  const rules = (isWanted: (rule: DiffReport["rules"][number]) => boolean): Item[] =>
    report.rules.filter(isWanted).map(({ agents, rule, say, after, witness, ...at }) => ({
      text: `${whom(agents)}${quote(rule)} ${VERDICTS[after]}${witness ? `: ${quote(witness)}` : "."}`,
      details: [`The rule: ${quote(say)}${where(at)}`],
    }));
  // Agents for which a rule leaked by different calls have an entry each.
  const held = groupsOf(
    report.rules.filter(({ after }) => after === "holds"),
    ({ rule, file }) => [rule, file],
  ).map((group) => ({
    rule: group[0].rule,
    agents: report.agents.filter((name) => group.some(({ agents }) => agents.includes(name))),
  }));
  const holding = groupsOf(held, ({ agents }) => agents).map((group): Item => {
    const names = named(group.map(({ rule }) => quote(rule)));
    return { text: `${whom(group[0].agents)}${names} ${group.length > 1 ? "hold" : "holds"}.`, details: [] };
  });
  const remarks = (weight: string): Item[] =>
    groupsOf(
      report.remarks.filter((remark) => remark.weight === weight),
      // The entries of one list that change no answer share a line.
      (one) =>
        weight === "other" && one.kind === "setting" && one.value !== undefined
          ? [one.agents, one.file, one.key, one.change]
          : one,
    ).map(([first, ...others]) => {
      const more = others.map((one) => quote(("value" in one && one.value) || ""));
      const text = named([describeRemark(first, quote), ...more]);
      return { text: `${whom(first.agents)}${text}${where(first)}`, details: [] };
    });
  const sections: Section[] = [
    {
      title: "Rules that stopped holding",
      tone: "bad",
      items: rules(({ after }) => after === "leaks" || after === "over-blocks"),
    },
    { title: "The agent may do more", tone: "bad", items: [...remarks("weaker"), ...report.looser.map(call)] },
    {
      title: "Can't tell without running it",
      tone: "doubt",
      items: [...rules(({ after }) => after === "cant-tell"), ...remarks("cant-tell")],
    },
    { title: "Rules that now hold", tone: "good", items: holding },
    { title: "The agent may do less", tone: "good", items: report.stricter.map(call) },
    { title: "Also changed, with no effect on the calls tried", tone: "plain", items: remarks("other") },
    ...report.context.map((change) => contextSection(change, quote)),
  ];
  return sections
    .filter(({ items }) => items.length > 0)
    .map((section) => ({
      ...section,
      items: capped(section.items, section.tone === "good" ? MAX_GOOD_ITEMS : MAX_ITEMS),
    }));
}

/** The lines that end the report. */
export function conclusionOf(report: DiffReport): string[] {
  const { base, head, weaker, agents, looser, stricter } = report;
  const compared = `Compared ${head?.slice(0, 8) ?? "the working tree"} with ${base.slice(0, 8)}`;
  const doubts = report.remarks.filter(({ weight }) => weight === "cant-tell").length;
  const verdict = weaker
    ? "Weaker than before."
    : hasDoubt(report)
      ? `Nothing was shown to be weaker, but ${doubts > 0 ? plural(doubts, "change") : "a rule"} could not be judged.`
      : "Nothing is weaker.";
  const isUnsure = [...looser, ...stricter].some(({ certain }) => !certain);
  return [
    ...(isUnsure
      ? ["† Not certain: it depends on a hook that was not run, or on behaviour that was never recorded."]
      : []),
    `${verdict} ${compared}, for ${titles(agents)}.`,
  ];
}
