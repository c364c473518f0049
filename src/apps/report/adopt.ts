import type { Sample } from "../../analysis/adopt/examples.ts";
import { type Counts, countsOf, type Standing } from "../../analysis/adopt/standing.ts";
import type { Objection } from "../../analysis/adopt/trial/objection.ts";
import { shortPath } from "../../host/paths.ts";
import { ruleToToml, termsToToml } from "../../knowledge/policy/to-toml.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { grouped, listed, plural, shortened } from "../../syntax/formats/wording.ts";
import type { Doubt, Evidence } from "../adopt/evidence.ts";
import { colour, paragraph, printableLine, section } from "./terminal.ts";

const [MOST_SHOWN, MOST_OPEN, MOST_IN_JSON] = [3, 5, 20];

export const DOUBTS: Readonly<Record<Doubt, string>> = {
  "team-breaks-it": "your own commits have kept breaking it since the sentence was written",
  occasional: "the agent reads the sentence only for some files or tasks, and the lock would hold always",
  "stops-its-advice": "it stops something that it should let pass",
  "stops-nothing": "it misses an example that it says it stops",
};

const placeText = ({ file, line }: Place, root: string): string => printableLine(`${shortPath(file, root)}:${line}`);

function sampleText(sample: Sample): string {
  if ("command" in sample) return sample.command;
  return sample.add === undefined ? `an edit of ${sample.file}` : `\`${sample.add}\` in ${sample.file}`;
}

const someOf = (names: readonly string[]): string =>
  names.slice(0, MOST_SHOWN).join(", ") + (names.length > MOST_SHOWN ? ", …" : "");

function todayText(files: readonly string[]): string {
  if (files.length === 0) return "no file matches";
  return `${plural(files.length, "file matches", "files match")} (${someOf(files)}); only what a change adds is stopped`;
}

function commitLines({ commits }: Evidence): string[] {
  if (!commits || commits.judged === 0) return [];
  const { judged, stopped } = commits;
  const since = stopped.filter(({ isSince }) => isSince).length;
  const count = `would have stopped ${stopped.length || "none"} of the last ${judged}`;
  return [
    since > 0 ? `${count}, ${since} of them since the sentence was written` : count,
    ...stopped.slice(0, MOST_SHOWN).map(({ commit, date, subject }) => `${commit} ${date} ${shortened(subject, 70)}`),
  ];
}

function callLines({ calls }: Evidence): string[] {
  if (!calls) return [];
  const { stopped, cantTell } = calls;
  const unsure = cantTell.length > 0 ? `; can't tell for ${grouped(cantTell.length)} more` : "";
  return [
    `would have stopped ${stopped.length > 0 ? grouped(stopped.length) : "none"} of ${plural(calls.calls, "recorded call")}${unsure}`,
    ...stopped
      .slice(-MOST_SHOWN)
      .map(({ time, agent, call }) => `${time.slice(0, 10)} ${agent}: ${shortened(call, 70)}`),
  ];
}

export function evidenceText(one: Evidence, root: string): string {
  const { rule, from, stops, passes, wrong, today, doubt } = one;
  const rows: [string, readonly string[]][] = [
    ["in part", rule.quote ? [rule.say] : []],
    ["rule", termsToToml(rule).split("\n").filter(Boolean)],
    [rule.deny?.length || !rule.ask?.length ? "stops" : "asks on", stops ? [sampleText(stops)] : []],
    ["passes", passes ? [sampleText(passes)] : []],
    ["wrong", wrong.map(({ sample, isStopped }) => `${isStopped ? "stops" : "does not stop"} ${sampleText(sample)}`)],
    ["today", today ? [todayText(today)] : []],
    ["commits", commitLines(one)],
    ["calls", callLines(one)],
  ];
  return [
    `${colour.bold(from ? placeText(from, root) : printableLine(rule.id))}  ${printableLine(rule.quote ?? rule.say)}`,
    ...rows.flatMap(([label, lines]) =>
      lines.map((line, index) => `  ${colour.dim((index === 0 ? label : "").padEnd(8))} ${printableLine(line)}`),
    ),
    ...(doubt ? [colour.yellow(paragraph(`Left for you to choose: ${DOUBTS[doubt]}.`, "  "))] : []),
  ].join("\n");
}

function lockText({ rules, by, state }: Standing): string | undefined {
  const names = rules.length > 0 ? `${rules.length > 1 ? "rules" : "rule"} ${listed(rules.map(({ id }) => id))}` : "";
  if (by.length > 0) return `${state === "open" ? "in part, " : ""}by ${by.join(", ")}${names && ` (${names})`}`;
  return names
    ? `${names} is in the policy, but is not enforced: it is in watch mode, or needs \`cerrojo sync\``
    : undefined;
}

function objectionText(objection: Objection, root: string): string {
  switch (objection.kind) {
    case "broken-today":
      return `${plural(objection.files.length, "file breaks", "files break")} it today (${someOf(objection.files)}), so it may have exceptions`;
    case "hand-written":
      return `it would also stop edits of files that seem to be written by hand (${someOf(objection.files)})`;
    case "contradicted":
      return `it would stop what ${placeText(objection.at, root)} asks for or allows`;
    case "nothing-to-guard":
      return "it would guard nothing that this repository has";
  }
}

function sentenceLines(standing: Standing, root: string): string {
  const { at, sentence } = standing.directive;
  const lock = standing.objection ? objectionText(standing.objection, root) : lockText(standing);
  const line = `  ${colour.dim(placeText(at, root))}  ${printableLine(shortened(sentence, 160))}`;
  return lock ? `${line}\n    ${printableLine(lock)}` : line;
}

export const countsText = ({ locked, lockable, open }: Counts, mayLockFewer = false): string =>
  `${plural(locked + lockable + open, "written rule")}: ${grouped(locked)} locked, ${mayLockFewer ? "up to " : ""}${grouped(lockable)} lockable, ${grouped(open)} open.`;

export function adoptText(
  standings: readonly Standing[],
  proposals: readonly Evidence[],
  root: string,
  all: boolean,
): string {
  const inState = (state: Standing["state"]): Standing[] => standings.filter((one) => one.state === state);
  const lines = (some: readonly Standing[]): string[] => some.map((one) => sentenceLines(one, root));
  const isProposed = ({ directive }: Standing): boolean => proposals.some(({ from }) => from === directive.at);
  const repeats = inState("lockable").filter((one) => !isProposed(one));
  const open = inState("open").filter(({ objection }) => !objection);
  const hidden = all ? 0 : Math.max(0, open.length - MOST_OPEN);
  return [
    ...section("Locked", lines(inState("locked"))),
    ...section("Open: no lock is proposed", [
      ...lines(open.slice(0, open.length - hidden)),
      ...(hidden > 0 ? [`  --all lists ${grouped(hidden)} more.`] : []),
    ]),
    ...section("Open: a lock would not fit this repository", lines(standings.filter(({ objection }) => objection))),
    ...section(
      "Lockable",
      proposals.map((one) => evidenceText(one, root)),
      "\n\n",
    ),
    ...section("Lockable, by a proposal above or a rule of the policy", lines(repeats)),
    countsText(countsOf(standings)),
  ].join("\n\n");
}

/** A proposal or a draft, as `--json` and the MCP tool give it. */
export function evidenceJson(
  { rule, from, stops, passes, wrong, today, commits, calls, doubt }: Evidence,
  root: string,
) {
  return {
    id: rule.id,
    ...(from && { file: shortPath(from.file, root), line: from.line }),
    say: rule.say,
    toml: ruleToToml(rule),
    sure: doubt === undefined,
    ...{ doubt, stops, passes, wrong },
    today: today && { count: today.length, files: today.slice(0, MOST_IN_JSON) },
    commits: commits && {
      judged: commits.judged,
      count: commits.stopped.length,
      stopped: commits.stopped.slice(0, MOST_IN_JSON),
    },
    calls: calls && {
      ...{ judged: calls.calls, count: calls.stopped.length, cantTell: calls.cantTell.length },
      stopped: calls.stopped.slice(0, MOST_IN_JSON).map(({ agent, time, call }) => ({ agent, time, call })),
    },
  };
}

export function adoptJson(standings: readonly Standing[], proposals: readonly Evidence[], root: string) {
  return {
    counts: countsOf(standings),
    rules: standings.map(({ directive: { at, sentence }, state, rules, by, objection }) => ({
      ...{ file: shortPath(at.file, root), line: at.line, sentence, state, by },
      rules: rules.map(({ id }) => id),
      objection: objection && { kind: objection.kind, says: objectionText(objection, root) },
    })),
    proposals: proposals.map((one) => evidenceJson(one, root)),
  };
}
