import { cachedHost } from "../../host/cached.ts";
import type { Host } from "../../host/host.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { tokensIn } from "../../syntax/formats/tokens.ts";
import { allowanceFinder } from "./allowances.ts";
import { breakCollector } from "./breaks.ts";
import type { Listener } from "./conversation.ts";
import { secretCollector } from "./exposed-secrets.ts";
import { guardAnswerCollector } from "./guard-answers.ts";
import { interruptionCounter } from "./interruptions.ts";
import { pastJudge } from "./judge-past.ts";
import type { Review, Source } from "./result.ts";
import type { Standard } from "./standard.ts";
import { unusedFinder } from "./unused.ts";

const DAY = 86_400_000;

/** Sends each conversation of the project to the listeners. Only an app can, since the files are too large for a `Host`. */
export type TranscriptSource = (listeners: readonly Listener[]) => readonly Source[];

/** Files are read each time, so that memory does not grow with all that the agents ever opened. */
export const quickHost = (host: Host): Host => ({ ...cachedHost(host), read: host.read });

export function review(disk: Host, standard: Standard, transcripts: TranscriptSource): Omit<Review, "since"> {
  const { root, basis, rules } = standard;
  const [host, masker] = [quickHost(disk), maskerFor(disk, root)];
  const judge = pastJudge(host, standard);
  const days = new Map<number, number>();
  const countCall = (day: number) => days.set(day, (days.get(day) ?? 0) + 1);
  const parts = {
    breaks: breakCollector(host, standard, judge, masker),
    interruptions: interruptionCounter(standard, judge, masker),
    answers: guardAnswerCollector(judge, masker),
    secrets: secretCollector(host, root, masker),
    allowances: allowanceFinder(host, standard, judge, masker),
    unused: unusedFinder(host, root),
  };
  const calendar: Listener = { exchange: ({ time }) => countCall(Math.floor(time / DAY)) };
  const sources = transcripts([...Object.values(parts), calendar]);
  const { met, ...breaks } = parts.breaks.result();
  const total = (count: "calls" | "conversations"): number => sources.reduce((sum, one) => sum + one[count], 0);
  const idle = total("calls") > 0 ? rules.filter(({ id, source }) => source === "policy" && !met.has(id)) : [];
  return {
    ...{ root, basis, conversations: total("conversations"), calls: total("calls"), sources },
    days: [...days]
      .sort(([a], [b]) => a - b)
      .map(([day, calls]) => ({ day: new Date(day * DAY).toISOString().slice(0, 10), calls })),
    rules: masker.data(rules),
    ...breaks,
    interruptions: parts.interruptions.result(),
    secrets: parts.secrets.result(),
    ...parts.answers.result(),
    allowances: parts.allowances.result(),
    unused: parts.unused.result(),
    idleRules: idle.map(({ id, say }) => ({ rule: id, tokens: tokensIn(say) })),
  };
}
