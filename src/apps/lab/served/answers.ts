import { type Host, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { dirname } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { describeErrors, draftedPolicy } from "../../../knowledge/policy/load.ts";
import { maskerFor } from "../../../syntax/formats/secrets.ts";
import { adviceFrom } from "../../report/review/advice.ts";
import { reviewProject } from "../../review/review-project.ts";
import { answerFrom, traceTyped } from "../model/answer.ts";
import { draftFile, withPolicy } from "../model/draft.ts";
import type { CallQuestion, Questions } from "../model/questions.ts";
import { drillsNamed, type Setup, setUp } from "../model/setup.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import { diskWorld } from "./disk-world.ts";
import { keepDraft } from "./kept-draft.ts";
import { unmasked } from "./unmask.ts";

const DAY_MS = 86_400_000;

/** Answers the page that was given `snapshot`. Nothing is run but git, and nothing is written but the draft. */
export function answersFor(disk: Host, snapshot: Snapshot): Questions {
  const masker = maskerFor(disk, snapshot.cwd);
  const world = lazy(() => diskWorld(disk, snapshot));
  const file = draftFile(disk, snapshot);
  const saved = readText(disk, file) ?? "";
  const masked = lazy(() => masker.file(saved, file));
  const withValues = (draft: string): string => unmasked(draft, saved, masked());

  function setupFor({ agent, drills, draft, ...rest }: CallQuestion): Setup {
    const synced = rest.locks === "now" ? undefined : withPolicy(world().host, file, withValues(draft));
    if (synced?.errors) throw new UserError(masker.text(describeErrors(synced.errors)));
    return setUp(world(), { ...rest, agent: agentNamed(agent), drills: drillsNamed(drills) }, synced);
  }
  // While a person types, only the call changes.
  let last: { readonly key: string; readonly setup: Setup } | undefined;

  return {
    call(question) {
      const key = JSON.stringify({ ...question, call: undefined });
      if (last?.key !== key) last = { key, setup: setupFor(question) };
      const trace = traceTyped(last.setup, question.call);
      return typeof trace === "string" ? null : masker.data(answerFrom(trace, last.setup));
    },
    keep: (draft) =>
      keepDraft(disk, snapshot.cwd, { ...draft, edited: draft.edited && masker.file(draft.edited, file) }),
    policy: ({ draft }) => withValues(draft),
    review({ days, draft }) {
      const drafted = draft === undefined ? undefined : draftedPolicy(disk, file, withValues(draft));
      if (drafted?.errors) throw new UserError(masker.text(describeErrors(drafted.errors)));
      const [root, since] = [dirname(file), days === undefined ? undefined : Date.now() - days * DAY_MS];
      const review = reviewProject(disk, root, { since, draft: drafted?.policy });
      return masker.data({ review, advice: adviceFrom(review, { root, home: disk.home }) });
    },
  };
}
