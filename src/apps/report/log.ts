import type { LogEntry } from "../../knowledge/policy/log-entry.ts";
import { plural } from "../../syntax/formats/wording.ts";
import { colour, printableLine } from "./terminal.ts";

interface LogView {
  readonly entries: readonly LogEntry[];
  readonly earlier: number;
  /** How many entries are of another rule or agent than the one asked for. */
  readonly others: number;
  /** When each rule's exception ends, and when each agent last called, in milliseconds. */
  readonly exceptions: ReadonlyMap<string, number>;
  readonly calls: ReadonlyMap<string, number>;
  readonly now: number;
}

const OUTCOMES: Readonly<Record<LogEntry["outcome"], string>> = {
  deny: colour.red("refused"),
  ask: colour.yellow("asked"),
  found: colour.yellow("found after"),
  "would-deny": colour.cyan("would refuse"),
  "would-ask": colour.cyan("would ask"),
  excepted: colour.green("let through by an exception"),
};

/** In this machine's time zone. Swedish is the locale that writes 2026-03-02 10:00. */
export const localTime = (time: number | string): string =>
  new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

function ago(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 2) return "just now";
  if (minutes < 120) return `${minutes} minutes ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} hours ago` : `${Math.floor(minutes / 1440)} days ago`;
}

function entryLines({ time, agent, outcome, rule, call, what, chain }: LogEntry): string {
  const head = [colour.dim(localTime(time)), printableLine(agent), OUTCOMES[outcome], colour.bold(printableLine(rule))];
  const details = [call, `Effect: ${what}`, ...(chain.length > 1 ? [`Through: ${chain.join(" → ")}`] : [])];
  return [head.join("  "), ...details.map((line) => `  ${printableLine(line)}`)].join("\n");
}

export function logReport({ entries, earlier, others, exceptions, calls, now }: LogView): string {
  const nothing =
    others > 0
      ? `Nothing matches. The log has ${plural(others, "other entry", "other entries")}.`
      : "Nothing is in the log.";
  const callers = [...calls].map(([agent, time]) => `${agent} ${ago(now - time)}`);
  const footer = [
    ...(entries.length === 0 ? [nothing] : []),
    ...(earlier > 0 ? [`${plural(earlier, "earlier entry", "earlier entries")}: --last shows more.`] : []),
    ...[...exceptions].map(([rule, end]) => `Exception: ${printableLine(rule)}, until ${localTime(end)}.`),
    callers.length > 0
      ? `The guard was last called by ${callers.join(", ")}.`
      : "No agent has called the guard in this clone yet. If one has worked here, `cerrojo test` shows why.",
    ...(entries.some(({ outcome }) => outcome === "deny")
      ? ["If a rule was in the way, `cerrojo allow RULE` makes an exception for a while."]
      : []),
  ];
  return [...entries.map(entryLines), footer.join("\n")].join("\n\n");
}
