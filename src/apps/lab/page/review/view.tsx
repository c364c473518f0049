import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Review } from "../../../../analysis/review/result.ts";
import { groupsOf } from "../../../../syntax/formats/groups.ts";
import { grouped, listed, plural } from "../../../../syntax/formats/wording.ts";
import type { ShownReview } from "../../model/questions.ts";
import { eventsOf, periodsOf } from "../../model/review-events.ts";
import type { Lab } from "../lab-state.ts";
import { Select, Sentence, Switch } from "../parts.tsx";
import { useReply } from "../server.ts";
import { Calls } from "./calls.tsx";
import { ByRule, Timeline } from "./charts.tsx";

const SUBJECTS: Readonly<Record<Review["basis"], string>> = {
  policy: "Your policy",
  draft: "The draft",
  proposal: "The rules of `cerrojo init --adopt`",
};

function summaryOf({ calls, conversations, sources, basis, broken, interruptions }: Review): string {
  const { stopped, cantTell } = interruptions;
  const clients = listed(sources.filter((one) => one.calls > 0).map(({ title }) => title));
  return [
    `${plural(calls, "call")} in ${plural(conversations, "conversation")} with ${clients}, and ${plural(broken.length, "break")} of a rule.`,
    `${SUBJECTS[basis]} would have interrupted ${plural(stopped.length, "call")}.`,
    cantTell.length > 0
      ? `For ${grouped(cantTell.length)} more, we can't tell, since it depends on how things stood then.`
      : "",
  ].join(" ");
}

function Found({ lab, review, advice }: ShownReview & { readonly lab: Lab }): VNode {
  const all = useMemo(() => eventsOf(review), [review]);
  const choose = (change: Lab["review"]): void => lab.move({ review: { ...lab.review, ...change } });
  const rule = all.find((event) => event.rule === lab.review.rule)?.rule;
  const ofRule = all.filter((event) => !rule || event.rule === rule);
  const { periods, length } = periodsOf(review, ofRule);
  const period = periods.find(({ from, events }) => from === lab.review.from && events.length > 0);
  // One call can meet several rules.
  const shown = groupsOf(period?.events ?? ofRule, ({ transcript, call }) => [transcript, call]);
  return (
    <>
      <section class="summary">
        <p>
          <Sentence text={summaryOf(review)} />
        </p>
        <ol aria-label="Most worth doing">
          {advice.slice(0, 3).map(({ text, command }) => (
            <li key={text}>
              <Sentence text={text} /> {command && <code>{command}</code>}
            </li>
          ))}
        </ol>
      </section>
      {all.length > 0 && (
        <>
          <Timeline periods={periods} length={length} chosen={period?.from} onChoose={(from) => choose({ from })} />
          <div class="columns">
            <ByRule rules={review.rules} events={all} chosen={rule} onChoose={(id) => choose({ rule: id })} />
            <section>
              <h3 aria-live="polite">
                {plural(shown.length, "call")}
                {rule && ` under ${rule}`}
                {period && ` ${length === 1 ? "on" : `in ${length} days from`} ${period.from}`}. Click one to try it.
              </h3>
              <Calls lab={lab} calls={shown} isOfDraft={review.basis !== "policy"} />
            </section>
          </div>
        </>
      )}
    </>
  );
}

export function ReviewView({ lab }: { readonly lab: Lab }): VNode {
  const { days, byDraft = false } = lab.review;
  const reply = useReply("review", { days, draft: byDraft ? lab.text() : undefined }, 0);
  const review = reply?.answer?.review;
  const unread = review?.sources.filter(({ notUnderstood }) => notUnderstood.length > 0) ?? [];
  const nothing = `No agent has left a transcript of this project on this machine${days ? " in that time" : ""}.`;
  const notice = !reply
    ? "Reading the transcripts…"
    : (reply.error ?? (review?.calls === 0 && unread.length === 0 && nothing));
  return (
    <>
      <section>
        <h2>What the agents did</h2>
        <p class="lead">
          From this project's transcripts on this machine, with secrets masked. It is never in an export.
        </p>
        <div class="fields">
          <Select
            label="Period"
            value={String(days ?? "")}
            options={[
              ["", "all that is kept"],
              ...[1, 7, 30].map((count) => [String(count), `the last ${plural(count, "day")}`] as const),
            ]}
            onChange={(chosen) => lab.move({ review: { ...lab.review, days: Number(chosen) || undefined } })}
          />
          <Switch isOn={byDraft} onToggle={() => lab.move({ review: { ...lab.review, byDraft: !byDraft } })}>
            Judge by the draft policy
          </Switch>
        </div>
      </section>
      {notice && (
        <p class="notice" role="status" aria-busy={!reply}>
          <Sentence text={notice} />
        </p>
      )}
      {unread.map(({ title, notUnderstood }) => (
        <p key={title} class="notice">
          {plural(notUnderstood.length, "transcript")} of {title} could not be understood, so calls are missing here.
          Its format may have changed: update cerrojo.
        </p>
      ))}
      {reply?.answer && reply.answer.review.calls > 0 && <Found lab={lab} {...reply.answer} />}
    </>
  );
}
