import type { Host } from "../../host/host.ts";
import { UserError } from "../../host/user-error.ts";
import { isAgentAtWork } from "../../knowledge/agents/at-work.ts";
import { activeExceptions, exceptionsFile, hasLaterExceptions } from "../../knowledge/policy/local-state.ts";
import { replaceFile } from "./private-files.ts";

const UNITS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000 };
const MAX_HOURS = 24;

/** In milliseconds. */
export function parseDuration(typed: string): number {
  const [, amount, unit = ""] =
    /^(\d+(?:\.\d+)?) ?(s|m|h)(?:(?:ec|econd|in|inute|r|our)s?)?$/i.exec(typed.trim()) ?? [];
  const duration = Number(amount) * (UNITS[unit.toLowerCase()] ?? 0);
  if (duration > 0 && duration <= MAX_HOURS * 3_600_000) return duration;
  throw new UserError(
    `--for takes a time such as 90s, 10m or 2h, up to ${MAX_HOURS}h, not "${typed}". For longer, change the policy.`,
  );
}

/** The guard refuses the command too; this also stops an agent that runs without it, or from inside another program. */
export function requirePerson(env: Host["env"], atTerminal: boolean): void {
  if (atTerminal && !isAgentAtWork(env, atTerminal)) return;
  const cause = atTerminal ? "this shell belongs to an agent" : "this is not a terminal";
  throw new UserError(`Only a person can make an exception, and ${cause}. Run it in a terminal of your own.`);
}

/** Without `until`, it ends the rule's exception. */
export function setException(host: Host, root: string, rule: string, now: number, until?: number): void {
  if (hasLaterExceptions(host, root))
    throw new UserError(`${exceptionsFile(host, root)} is from a later cerrojo, and stays as it is. Update cerrojo.`);
  const exceptions = activeExceptions(host, root, now);
  if (until === undefined) exceptions.delete(rule);
  else exceptions.set(rule, until);
  const dated = Object.fromEntries([...exceptions].map(([id, time]) => [id, new Date(time).toISOString()]));
  replaceFile(exceptionsFile(host, root), `${JSON.stringify({ version: 1, until: dated }, null, 2)}\n`);
}
