import type { Incident, Review } from "../../../analysis/review/result.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";

/** A call that met a rule. */
export interface ReviewEvent extends Incident {
  /** It broke the rule. */
  readonly isBreak: boolean;
  /** What the policy would have done to it. */
  readonly answer?: "ask" | "deny";
}

export interface Period {
  /** Its first day, in UTC. */
  readonly from: string;
  readonly calls: number;
  readonly events: readonly ReviewEvent[];
}

const DAY_MS = 86_400_000;
const MAX_PERIODS = 31;

/** Newest first. A call that both broke a rule and would have been stopped by it is one event. */
export function eventsOf({ broken, interruptions }: Review): ReviewEvent[] {
  const all: ReviewEvent[] = [
    ...broken.map((one) => ({ ...one, isBreak: true })),
    ...interruptions.stopped.map((one) => ({ ...one, isBreak: false })),
  ];
  return groupsOf(all, ({ rule, transcript, call }) => [rule, transcript, call])
    .map((same) => ({ ...same[0], answer: same.at(-1)?.answer }))
    .sort((a, b) => b.time.localeCompare(a.time));
}

/** The days of the review, quiet ones too, in periods of `length` days, so that there are never many. */
export function periodsOf({ days }: Review, events: readonly ReviewEvent[]): { length: number; periods: Period[] } {
  const [first, last] = [days[0], days.at(-1)].map((one) => (one ? Date.parse(one.day) : 0)) as [number, number];
  const span = (last - first) / DAY_MS + 1;
  const length = span <= MAX_PERIODS ? 1 : 7 * Math.ceil(span / 7 / MAX_PERIODS);
  const indexOf = (time: string): number => Math.floor((Date.parse(time) - first) / DAY_MS / length);
  const periods = Array.from({ length: Math.ceil(span / length) }, (_, index) => ({
    from: new Date(first + index * length * DAY_MS).toISOString().slice(0, 10),
    calls: days.reduce((sum, { day, calls }) => sum + (indexOf(day) === index ? calls : 0), 0),
    events: events.filter(({ time }) => indexOf(time) === index),
  }));
  return { length, periods };
}
