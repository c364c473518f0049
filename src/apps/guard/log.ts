import type { Host } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { appendFileSync, renameSync } from "../../host/machine/fs.ts";
import { dirname, join } from "../../host/paths.ts";
import { withoutMark } from "../../host/text.ts";
import { stateRootOf } from "../../knowledge/policy/binding.ts";
import type { CallVerdict } from "../../knowledge/policy/judge-call.ts";
import { stateFolder } from "../../knowledge/policy/local-state.ts";
import type { LogEntry } from "../../knowledge/policy/log-entry.ts";
import { clipped } from "../../knowledge/policy/refusal.ts";
import { jsonIn } from "../../syntax/formats/record.ts";
import { makePrivateFolder } from "./private-files.ts";

/** The log is the current file and the one before it, so it stays near twice this size. */
const MAX_FILE_BYTES = 256 * 1024;
const MAX_CHAIN_STEPS = 12;
/** More is masked than is kept, because what marks a value as secret may follow it. */
const MAX_MASKED = 4000;

export interface LoggedCall {
  readonly agent: string;
  /** The command, or the tool and what it acts on. */
  readonly call: string;
  mask(text: string): string;
}

const logFiles = (host: Host, root: string): [older: string, current: string] => {
  const folder = stateFolder(host, root);
  return [join(folder, "log.1.jsonl"), join(folder, "log.jsonl")];
};

/** Part of a call, fit to be stored. */
export const quoted = (text: string, mask: LoggedCall["mask"]): string => clipped(mask(clipped(text, MAX_MASKED)));

export function appendToLog(
  host: Host,
  root: string,
  { agent, call, mask }: LoggedCall,
  { outcome, rule, what, chain }: Pick<LogEntry, "outcome" | "rule" | "what" | "chain">,
): void {
  ifPossible(() => {
    const quote = (text: string): string => quoted(text, mask);
    const entry: LogEntry = {
      ...{ version: 1, time: new Date().toISOString(), agent, outcome, rule },
      ...{ call: quote(call), what: quote(what), chain: chain.slice(0, MAX_CHAIN_STEPS).map(quote) },
    };
    const [older, current] = logFiles(host, root);
    makePrivateFolder(dirname(current));
    if ((host.stat(current)?.size ?? 0) > MAX_FILE_BYTES) renameSync(current, older);
    appendFileSync(current, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
  });
}

/** Logs, for each policy, a refusal, what watch mode would have refused, or a call that an exception let through. */
export function logVerdict(host: Host, { byPolicy }: Pick<CallVerdict, "byPolicy">, call: LoggedCall): void {
  for (const { root, level, refusal, watched, matches } of byPolicy) {
    const match = (refusal ?? watched)?.match ?? matches.find(({ excused }) => excused === "exception");
    if (!match && !refusal) continue;
    const outcome = refusal?.answer ?? (watched ? (`would-${watched.answer}` as const) : "excepted");
    const entry = match
      ? { rule: match.rule.id, what: match.what, chain: match.effect.chain.map((step) => step.text) }
      : { rule: "cerrojo/broken-policy", what: "run under a policy that does not load", chain: [] };
    appendToLog(host, stateRootOf(host, { root, level }), call, { outcome, ...entry });
  }
}

function parseEntry(line: string): LogEntry | "later" | undefined {
  const entry = Object(jsonIn(line));
  if (entry.version > 1) return "later";
  if (entry.version !== 1 || !Array.isArray(entry.chain)) return undefined;
  const texts = [entry.time, entry.agent, entry.outcome, entry.rule, entry.call, entry.what, ...entry.chain];
  return texts.every((text) => typeof text === "string") ? entry : undefined;
}

function linesOf(host: Host, file: string): string[] {
  const content = host.read(file);
  if ("problem" in content) return [];
  // A log that was saved again as UTF-16 goes on in UTF-8, after the zero byte of its last line break.
  return `${content.utf16 ?? ""}\n${withoutMark(content.text)}`.split(/\n\0?/);
}

/** Oldest first. Lines that are cut short are left out, and those that a later release wrote are only counted. */
export function readLog(host: Host, root: string): { entries: LogEntry[]; ofLaterVersion: number } {
  const lines = logFiles(host, root).flatMap((file) => linesOf(host, file).map(parseEntry));
  return {
    entries: lines.filter((line) => typeof line === "object"),
    ofLaterVersion: lines.filter((line) => line === "later").length,
  };
}
