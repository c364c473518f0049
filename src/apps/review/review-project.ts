import { interruptionCounter } from "../../analysis/review/interruptions.ts";
import { pastJudge } from "../../analysis/review/judge-past.ts";
import type { Interruptions, Review, Source } from "../../analysis/review/result.ts";
import { quickHost, review } from "../../analysis/review/review.ts";
import { standardFor } from "../../analysis/review/standard.ts";
import type { Host } from "../../host/host.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { readTranscripts, type Selection } from "./transcripts.ts";

/** What the agents did in the project at `root`. A `draft` takes the place of its policy. */
export function reviewProject(host: Host, root: string, selection: Selection & { draft?: Policy } = {}): Review {
  const standard = standardFor(host, root, selection.draft);
  const since = selection.since === undefined ? undefined : new Date(selection.since).toISOString();
  return { since, ...review(host, standard, (listeners) => readTranscripts(host, root, listeners, selection)) };
}

/**
 * For each draft, the recorded calls that it alone would have interrupted. The transcripts are read once for all.
 * `draftPolicy` makes a draft of rules that are in no file yet.
 */
export function wouldInterrupt(
  disk: Host,
  root: string,
  drafts: readonly Policy[],
  selection: Selection = {},
): { readonly byDraft: readonly Interruptions[]; readonly sources: readonly Source[] } {
  const [host, masker] = [quickHost(disk), maskerFor(disk, root)];
  const counters = drafts.map((draft) => {
    const standard = { root, policies: [draft], below: [], unlocked: [], rules: [] };
    return interruptionCounter(standard, pastJudge(host, standard), masker);
  });
  const sources = readTranscripts(host, root, counters, selection);
  return { byDraft: counters.map((counter) => counter.result()), sources };
}
