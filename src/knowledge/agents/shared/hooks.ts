// How clients find, start and read a hook.

import type { Host } from "../../../host/host.ts";
import { isRecord } from "../../../syntax/formats/json.ts";
import type { Hook, HookLaunch, HookOutcome, HookReading } from "../decision.ts";
import { type FileHandler, whyDropped } from "./handlers.ts";
import { commandOn, hookSystemOf, inHookShell, lacksCommandOn, SYSTEM_TITLES } from "./hook-systems.ts";
import type { Message } from "./message.ts";
import { common } from "./messages.ts";
import type { Fields } from "./payload.ts";

export interface ToolHook extends Hook {
  read(outcome: HookOutcome): HookReading;
  /** Why it does not run. */
  readonly off?: Message;
  /** Why it may not run. */
  readonly doubt?: Message;
}

export const PLACEHOLDER_ID = "00000000-0000-4000-8000-000000000000";
export const PLACEHOLDER_TIME = "2000-01-01T00:00:00.000Z";

/** Whether a regular expression risks catastrophic backtracking, as `(a+)+` does. */
export const mayNeverFinish = (pattern: string): boolean => pattern.length > 2048 || /[*+}]\)[*+{]/.test(pattern);

/** Undefined for a pattern that is invalid, or that may never finish. */
export function userRegex(pattern: string): RegExp | undefined {
  try {
    return mayNeverFinish(pattern) ? undefined : new RegExp(pattern);
  } catch {
    return undefined;
  }
}

/** Whether a matcher selects one of a tool's names. `whole`: it must cover the name from end to end. */
export function matcherSelects(matcher: string | undefined, names: readonly string[], whole = false): boolean {
  if (!matcher || matcher === "*") return true;
  const regex = userRegex(whole ? `^(?:${matcher})$` : matcher);
  return names.some((name) => regex?.test(name));
}

export const envOf = (value: unknown): Record<string, string> =>
  Object.fromEntries(Object.entries(isRecord(value) ? value : {}).map(([name, text]) => [name, String(text)]));

/** How a client would run one handler. One with no command, such as a prompt or a URL, is listed without a launch. */
interface HookRun extends Pick<HookLaunch, "cwd" | "env" | "timeoutMs">, Pick<ToolHook, "read" | "off" | "doubt"> {
  readonly host: Host;
  /** What the client puts into the command before a shell sees it. */
  fillIn?(command: string): string;
  readonly payload: Fields;
}

export function hookFrom(
  handler: FileHandler,
  { host, fillIn, payload, read, off, doubt, ...launch }: HookRun,
): ToolHook {
  const { id, at, fields } = handler;
  const system = hookSystemOf(host);
  const command = commandOn(handler, system);
  const notHere = lacksCommandOn(handler, system) ? common.noCommandOn(SYSTEM_TITLES[system]) : undefined;
  const hook = { id, at, read, doubt, off: whyDropped(handler) ?? notHere ?? off };
  if (command === undefined)
    return { ...hook, command: String(fields.url ?? fields.prompt ?? fields.type ?? "(none)") };
  const argv = inHookShell(host, fillIn?.(command) ?? command);
  return { ...hook, command, launch: { argv, stdin: JSON.stringify(payload), ...launch } };
}

export function failureOf({ status, timedOut }: HookOutcome): Message | undefined {
  if (timedOut) return common.timedOut;
  if (status === null) return common.notStarted;
  return status === 0 ? undefined : common.exited(status);
}
