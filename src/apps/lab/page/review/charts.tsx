import type { VNode } from "preact";
import type { Review } from "../../../../analysis/review/result.ts";
import { groupsOf } from "../../../../syntax/formats/groups.ts";
import { grouped, plural } from "../../../../syntax/formats/wording.ts";
import type { Period, ReviewEvent } from "../../model/review-events.ts";
import { Sentence } from "../parts.tsx";

const countsOf = (events: readonly ReviewEvent[]): readonly [breaks: number, interruptions: number] => [
  events.filter(({ isBreak }) => isBreak).length,
  events.filter(({ answer }) => answer).length,
];

function described(events: readonly ReviewEvent[]): string {
  const [breaks, interruptions] = countsOf(events);
  return `${plural(breaks, "break")}, ${plural(interruptions, "interruption")}`;
}

const mostOf = (groups: readonly (readonly ReviewEvent[])[]): number => Math.max(1, ...groups.flatMap(countsOf));

const Bars = ({ events, most }: { readonly events: readonly ReviewEvent[]; readonly most: number }): VNode => (
  <span class="bars" aria-hidden="true">
    {countsOf(events).map((count, index) => (
      <i
        key={index}
        class={index === 0 ? "break" : "interruption"}
        hidden={count === 0}
        style={{ "--share": count / most }}
      />
    ))}
  </span>
);

interface Choosing {
  readonly chosen?: string;
  onChoose(chosen: string | undefined): void;
}

interface TimelineProps extends Choosing {
  readonly periods: readonly Period[];
  /** Of each period, in days. */
  readonly length: number;
}

export function Timeline({ periods, length, chosen, onChoose }: TimelineProps): VNode {
  const most = mostOf(periods.map(({ events }) => events));
  return (
    <section class="card timeline" aria-label="Over time">
      <p class="axis">
        <strong>{length === 1 ? "Each day" : `Each ${length} days`}</strong>
        <small>The tallest bar is {plural(most, "call")}.</small>
      </p>
      <div class="periods">
        {periods.map(({ from, calls, events }) => {
          const label = `${length === 1 ? "" : "From "}${from}: ${described(events)} in ${plural(calls, "call")}`;
          return (
            <button
              key={from}
              type="button"
              {...{ title: label, "aria-label": label, "aria-pressed": from === chosen }}
              disabled={events.length === 0}
              onClick={() => onChoose(from === chosen ? undefined : from)}
            >
              <Bars events={events} most={most} />
            </button>
          );
        })}
      </div>
      <p class="axis soft">
        <span>{periods[0]?.from}</span> <span>{periods.length > 1 && periods.at(-1)?.from}</span>
      </p>
      <ul class="legend">
        <li>
          <i class="break" /> Broke a rule
        </li>
        <li>
          <i class="interruption" /> Would be interrupted
        </li>
      </ul>
    </section>
  );
}

interface RulesProps extends Choosing {
  readonly rules: Review["rules"];
  readonly events: readonly ReviewEvent[];
}

export function ByRule({ rules, events, chosen, onChoose }: RulesProps): VNode {
  const groups = groupsOf(events, ({ rule }) => rule).sort((a, b) => b.length - a.length);
  const most = mostOf(groups);
  return (
    <section class="by-rule">
      <h3>By rule ({grouped(groups.length)})</h3>
      <div class="card">
        {groups.map((group) => {
          const [{ rule }] = group;
          return (
            <button
              key={rule}
              type="button"
              aria-pressed={rule === chosen}
              onClick={() => onChoose(rule === chosen ? undefined : rule)}
            >
              <span>
                <Sentence text={rules.find(({ id }) => id === rule)?.say ?? `\`${rule}\``} />
              </span>
              <Bars events={group} most={most} />
              <small>{described(group)}</small>
            </button>
          );
        })}
      </div>
    </section>
  );
}
