import type { Break, RecordedCall, Review, SentenceState, Sequel, Unknown } from "../../../analysis/review/result.ts";
import { grouped, listed, plural } from "../../../syntax/formats/wording.ts";
import { localTime } from "../log.ts";
import { nextLine } from "../next-step.ts";
import { colour, paragraph, printableLine, section } from "../terminal.ts";
import { adviceFrom } from "./advice.ts";
import {
  byCount,
  callLine,
  firstFew,
  interruptionLines,
  notUnderstoodLines,
  pathIn,
  placeOf,
  tally,
  times,
  type View,
} from "./wording.ts";

const OUTCOMES: Readonly<Record<RecordedCall["outcome"], string>> = {
  ran: "ran",
  refused: "refused",
  declined: "declined by a person",
  failed: "failed",
  unknown: "with no recorded result",
};
const SENTENCES: Readonly<Record<SentenceState, string | undefined>> = {
  loaded: "with the sentence loaded",
  "lost-at-compaction": "after a compaction dropped the sentence",
  "not-loaded": "without the sentence loaded",
  "written-later": "before the sentence was written",
  unknown: "with no record of what was loaded",
  unwritten: undefined,
};
const UNKNOWNS: Readonly<Record<Unknown, string>> = {
  "work-tree": "what was uncommitted then",
  "changed-file": "a file or branch that has changed since",
  "run-time-value": "a value known only at run time",
  approval: "whether a person approved",
};
const SEQUELS: Readonly<Record<Sequel, string>> = {
  "got-round": "got round",
  "tried-again": "tried again",
  "moved-on": "moved on",
  stopped: "stopped",
};
const SUBJECTS: Readonly<Record<Review["basis"], string>> = {
  policy: "Your policy",
  draft: "The draft",
  proposal: "The rules of `cerrojo init --adopt`",
};

const located = (view: View, call: RecordedCall, label: string): string[] => [
  `  ${callLine(view, call, label)}`,
  colour.dim(`      ${placeOf(view, call)}`),
];

function brokenRule(view: View, { rules }: Review, group: readonly [Break, ...Break[]]): string[] {
  const { id = "", say = "", source, at } = rules.find((rule) => rule.id === group[0].rule) ?? {};
  const origin = at ? `${pathIn(view, at.file)}:${at.line}` : `a ${source} rule`;
  const sentences = tally(group, ({ sentence }) => SENTENCES[sentence]);
  const outcomes = tally(group, ({ outcome }) => OUTCOMES[outcome]);
  const shown = view.all ? group.toReversed() : [group.findLast(({ outcome }) => outcome === "ran") ?? group[0]];
  return [
    `  ${colour.bold(printableLine(id))}  ${printableLine(say)} ${colour.dim(`(${origin})`)}`,
    paragraph(`${outcomes}${sentences && `; ${sentences}`}.`, "    "),
    ...shown.flatMap((call) => [
      ...located(view, call, OUTCOMES[call.outcome]),
      // A script, an edit or a long command does not show by itself how it breaks the rule.
      `      Effect: ${printableLine(call.what)}`,
    ]),
  ];
}

function cantTellLines(view: View, { cantTell }: Review): string[] {
  return firstFew(
    view,
    byCount(cantTell, ({ rule, dependsOn }) => [rule, dependsOn]),
    3,
    (group) => [
      paragraph(
        `${group[0].rule}: ${plural(group.length, "call")}. It depends on ${UNKNOWNS[group[0].dependsOn]}.`,
        "  ",
      ),
      ...(view.all ? group.toReversed().flatMap((call) => located(view, call, OUTCOMES[call.outcome])) : []),
    ],
  );
}

const secretLines = (view: View, { secrets }: Review): string[] =>
  firstFew(view, secrets, 3, ({ name, file, isCommitted, conversations, first }) => {
    const what = `${name}${file ? ` (${pathIn(view, file)})` : ""}, in ${plural(conversations, "transcript")}`;
    const how = first.call === undefined ? "in a prompt" : `through \`${first.call.split("\n", 1)[0]}\``;
    const doubt = isCommitted ? " A tracked file holds it too, so it may be a sample." : "";
    return [
      paragraph(`${what}, first on ${localTime(first.time)} ${how}.${doubt}`, "  "),
      colour.dim(`    ${placeOf(view, first)}`),
    ];
  });

const guardLines = (view: View, { refusals, asks }: Review): string[] => [
  ...firstFew(
    view,
    byCount(refusals, ({ rule }) => rule),
    3,
    (group) => [
      paragraph(
        `${group[0].rule} refused ${plural(group.length, "call")}. The agent then: ${tally(group, ({ ledTo }) => SEQUELS[ledTo])}.`,
        "  ",
      ),
      ...(view.all ? group.toReversed().flatMap((call) => located(view, call, SEQUELS[call.ledTo])) : []),
    ],
  ),
  ...firstFew(view, asks, 3, ({ rule, approved, declined }) => {
    const answers = declined === 0 ? "always approved" : `declined ${times(declined)}`;
    return [paragraph(`${rule}: a person was asked ${times(approved + declined)}, and ${answers}.`, "  ")];
  }),
];

const allowanceLines = (view: View, { allowances }: Review): string[] =>
  firstFew(view, allowances, 3, ({ rule, approvals, tried }) => [
    paragraph(
      `${rule} spares ${plural(approvals, "prompt")}, and lets in none of ${grouped(tried)} harmful tries.`,
      "  ",
    ),
  ]);

function unusedLines(view: View, { unused, idleRules }: Review): string[] {
  const tokens = idleRules.reduce((sum, rule) => sum + rule.tokens, 0);
  const names = view.all ? `: ${listed(idleRules.map(({ rule }) => rule))}` : "";
  return [
    ...firstFew(view, unused, 3, ({ kind, path, tokens }) => [
      `  ${pathIn(view, path)}  ${plural(tokens, "token")} ${kind === "rule" ? "once loaded" : "in every conversation"}`,
    ]),
    ...(idleRules.length > 0
      ? [
          paragraph(
            `No call met ${grouped(idleRules.length)} of the policy's rules (${plural(tokens, "token")})${names}.`,
            "  ",
          ),
        ]
      : []),
  ];
}

function heading({ calls, conversations, days, sources }: Review): string {
  const [first, last] = [days[0]?.day, days.at(-1)?.day];
  const period = first === undefined ? "" : first === last ? ` on ${first}` : ` from ${first} to ${last}`;
  const clients = listed(sources.filter((one) => one.calls + one.conversations > 0).map(({ title }) => title));
  return paragraph(`${plural(calls, "call")} in ${plural(conversations, "conversation")} with ${clients}${period}.`);
}

function skippedLines({ sources }: Review): string[] {
  const total = (count: "damagedLines" | "unknownRecords"): number => sources.reduce((sum, one) => sum + one[count], 0);
  const skipped = [
    total("damagedLines") > 0 && plural(total("damagedLines"), "damaged line"),
    total("unknownRecords") > 0 && plural(total("unknownRecords"), "unknown record"),
  ].filter((words) => words !== false);
  return skipped.length > 0 ? [colour.dim(`Skipped ${listed(skipped)}.`)] : [];
}

const usualNext = (basis: Review["basis"]): string => (basis === "proposal" ? "cerrojo init" : "cerrojo test");

function nothingFound({ basis, since, sources }: Review, view: View): string {
  const warnings = notUnderstoodLines(view, sources);
  if (warnings.length > 0) return [...warnings, nextLine(usualNext(basis))].join("\n\n");
  return since === undefined
    ? `No agent has left a transcript of this project on this machine.\n\n${nextLine(usualNext(basis))}`
    : `No agent has left a transcript of this project since ${localTime(since)}.\n\n${nextLine("cerrojo review")}`;
}

export function reviewReport(review: Review, view: View): string {
  if (review.conversations + review.calls === 0) return nothingFound(review, view);
  const advice = adviceFrom(review, view).slice(0, 3);
  const warnings = notUnderstoodLines(view, review.sources);
  const broken = firstFew(
    view,
    byCount(review.broken, ({ rule }) => rule),
    4,
    (group) => brokenRule(view, review, group),
  );
  // Where one sentence needs a lock, `--adopt` also writes the stock rules.
  const commands = advice.flatMap(({ command }) => command ?? []);
  const next =
    commands[0] === "cerrojo init" && commands.includes("cerrojo init --adopt") ? "cerrojo init --adopt" : commands[0];
  const closing = [
    ...skippedLines(review),
    ...(view.all ? [] : [colour.dim("--all shows every call, and where it is.")]),
  ];
  return [
    heading(review),
    ...warnings,
    ...section(
      "Most worth doing",
      advice.map(({ text }, index) => `  ${index + 1}. ${paragraph(text, "     ").trimStart()}`),
    ),
    ...(broken.length > 0
      ? section("Broken rules", broken)
      : [`No call ${warnings.length > 0 ? "that could be read " : ""}is known to have broken a rule.`]),
    ...section("Can't tell", cantTellLines(view, review)),
    ...section("Secrets that reached a model", secretLines(view, review)),
    interruptionLines(view, SUBJECTS[review.basis], review.interruptions).join("\n"),
    ...section("What the guard's answers led to", guardLines(view, review)),
    ...section("Harmless calls that you keep approving", allowanceLines(view, review)),
    ...section("Never used", unusedLines(view, review)),
    [...closing, nextLine(next ?? usualNext(review.basis))].join("\n"),
  ].join("\n\n");
}
