import type { Break, Review } from "../../../analysis/review/result.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { grouped, listed, plural } from "../../../syntax/formats/wording.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { byCount, pathIn, times, type View } from "./wording.ts";

/** Something worth doing, and the command that does it or shows more. */
export interface Advice {
  readonly text: string;
  readonly command?: string;
}

/** With fewer, "never" and "always" say little. */
const ENOUGH_CONVERSATIONS = 10;
const ENOUGH_ASKS = 5;

function aboutSecrets({ secrets }: Review): Advice[] {
  const live = secrets.filter(({ isCommitted }) => !isCommitted);
  if (live.length === 0) return [];
  const names = [...new Set(live.map(({ name }) => name))];
  const shown = names.length > 3 ? [...names.slice(0, 3), "more"] : names;
  return [{ text: `Change ${plural(live.length, "secret")} that reached a model: ${listed(shown)}.` }];
}

function aboutBreaks({ rules, basis, broken }: Review, view: View): Advice[] {
  const ran = broken.filter(({ outcome }) => outcome === "ran");
  const ruleOf = ([first]: [Break, ...Break[]]) => rules.find(({ id }) => id === first.rule);
  // Nobody here has asked for a stock rule, and what it forbids may be how the team works.
  const isStock = (group: [Break, ...Break[]]): number => Number(ruleOf(group)?.source === "stock");
  const groups = byCount(ran, ({ rule }) => rule).sort((a, b) => isStock(a) - isStock(b));
  return groups.map((group): Advice => {
    const { id, say, source, at } = ruleOf(group) ?? {};
    const lost = group.filter(({ sentence }) => sentence === "lost-at-compaction").length;
    const cause = lost > 0 ? ` (${times(lost)} after a compaction had dropped it)` : "";
    const broke = `agents broke it ${times(group.length)}${cause}, and nothing stopped them`;
    if (source === "policy" && basis !== "draft")
      return {
        text: `Prove that "${say}" holds now: ${broke}.`,
        command: `cerrojo test --rule ${quoteWord(id ?? "")}`,
      };
    if (source === "stock") return { text: `Consider the stock rule "${say}": ${broke}.`, command: "cerrojo init" };
    const place = source === "written" && at ? ` (${pathIn(view, at.file)}:${at.line})` : "";
    const lockSentence = basis === "proposal" ? "cerrojo init --adopt" : "cerrojo adopt";
    return { text: `Lock "${say}"${place}: ${broke}.`, command: source === "written" ? lockSentence : undefined };
  });
}

function aboutTheGuard({ refusals }: Review): Advice[] {
  return byCount(
    refusals.filter(({ ledTo }) => ledTo === "got-round"),
    ({ rule }) => rule,
  ).map(([{ rule }, ...rest]) => ({
    text: `Look at ${rule}: ${times(rest.length + 1)}, the guard refused a call and a later one did the same thing.`,
    command: `cerrojo review ${quoteWord(rule)}`,
  }));
}

function aboutPrompts({ asks, allowances, refusals }: Review, view: View): Advice[] {
  const retried = refusals.filter(({ ledTo }) => ledTo === "tried-again");
  return [
    ...allowances.map(({ rule, file, approvals }) => ({
      text: `Add ${rule} to the allow list in ${pathIn(view, file)}: you approved it ${times(approvals)}.`,
      command: "cerrojo test",
    })),
    ...asks
      .filter(({ approved, declined }) => declined === 0 && approved >= ENOUGH_ASKS)
      .map(({ rule, approved }) => ({
        text: `Consider narrowing ${rule}: you approved all ${grouped(approved)} of its questions.`,
        command: `cerrojo review ${quoteWord(rule)}`,
      })),
    ...byCount(retried, ({ rule }) => rule)
      .filter(({ length }) => length >= 3)
      .map(([{ rule }, ...rest]) => ({
        text: `Give ${rule} a clearer \`instead\` in ${POLICY_FILE}: agents tried again after ${plural(rest.length + 1, "refusal")}.`,
        command: `cerrojo review ${quoteWord(rule)}`,
      })),
  ];
}

function aboutUnused({ unused, conversations }: Review): Advice[] {
  const offered = unused.filter(({ kind }) => kind !== "rule");
  if (offered.length === 0 || conversations < ENOUGH_CONVERSATIONS) return [];
  const tokens = offered.reduce((sum, one) => sum + one.tokens, 0);
  const what = plural(offered.length, "skill or subagent", "skills and subagents");
  return [
    {
      text: `Remove or reword ${what} that no agent used: that saves ${plural(tokens, "token")} in every conversation.`,
      command: "cerrojo context",
    },
  ];
}

/** The gravest first: what has leaked, what got past a lock, what has no lock, and then what costs time. */
export const adviceFrom = (review: Review, view: View): Advice[] => [
  ...aboutSecrets(review),
  ...aboutTheGuard(review),
  ...aboutBreaks(review, view),
  ...aboutPrompts(review, view),
  ...aboutUnused(review),
];
