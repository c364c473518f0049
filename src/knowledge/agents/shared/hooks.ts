// How clients find, start and read a hook.

import { isRecord, valueAt } from "../../../syntax/formats/json.ts";
import type { KeyPath, Place } from "../../../syntax/formats/place.ts";
import type { Hook, HookLaunch, HookOutcome, HookReading } from "../decision.ts";
import { type ConfigFile, placeIn } from "./config-file.ts";
import type { Message } from "./message.ts";
import { common } from "./messages.ts";
import { type Fields, textOf } from "./payload.ts";

export interface ToolHook extends Hook {
  read(outcome: HookOutcome): HookReading;
  /** Why it does not run. */
  readonly off?: Message;
  /** Why it may not run. */
  readonly doubt?: Message;
}

/** One handler of an event, as it is written in a client's configuration. */
export interface Handler {
  readonly id: string;
  /** The line that it stands on, or that of its command. */
  readonly at: Place;
  /** From the `hooks` value down to the handler. It starts with the event. */
  readonly path: KeyPath;
  readonly matcher?: string;
  readonly fields: Fields;
}

export type FileHandler = Handler & { readonly file: ConfigFile };

export const PLACEHOLDER_ID = "00000000-0000-4000-8000-000000000000";
export const PLACEHOLDER_TIME = "2000-01-01T00:00:00.000Z";

export function handlersOf(file: ConfigFile, event: string): FileHandler[] {
  const listAt = (path: KeyPath): [KeyPath, Fields][] => {
    const list = valueAt(file.value, path);
    return Array.isArray(list) ? list.flatMap((item, index) => (isRecord(item) ? [[[...path, index], item]] : [])) : [];
  };
  return listAt(["hooks", event]).flatMap(([group, entry]) =>
    (entry.hooks ? listAt([...group, "hooks"]) : [[group, entry] as const]).map(([path, fields]) => ({
      id: `${file.path}#${path.join("/")}`,
      at: placeIn(file, path),
      file,
      path: path.filter((step) => step !== "hooks"),
      matcher: textOf(entry.matcher),
      fields,
    })),
  );
}

/** Such as a pattern that repeats a repeat. */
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

/** A handler with no command, such as a prompt or a URL, is listed without a launch. */
export function hookFrom(
  { id, at, fields }: FileHandler,
  command: string | undefined,
  { payload, ...launch }: Pick<HookLaunch, "cwd" | "env" | "timeoutMs"> & { readonly payload: Fields },
): Hook {
  if (command === undefined) return { id, at, command: String(fields.url ?? fields.prompt ?? fields.type) };
  return { id, at, command, launch: { argv: ["bash", "-c", command], stdin: JSON.stringify(payload), ...launch } };
}

export function failureOf({ status, timedOut }: HookOutcome): Message | undefined {
  if (timedOut) return common.timedOut;
  if (status === null) return common.notStarted;
  return status === 0 ? undefined : common.exited(status);
}
