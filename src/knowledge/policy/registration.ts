import { jsonIn } from "../../syntax/formats/record.ts";
import { splitStamp } from "./guard-stamp.ts";
import { HOOK_OFF_SWITCHES } from "./known-agents.ts";

/** Before a tool call, after one, and before the agent finishes. */
export type HookMoment = "tool" | "after" | "stop";

const COPY = /\.cerrojo\/guard\.(?:sh|cjs)["']?(?: (stop|after)\b| --agent |\s*$)/;
const INSTALLED =
  /^\s*(?:(?:npx|bunx|pnpm(?: exec)?|yarn) (?:-\S+ )*)?(?:\S*\/)?cerrojo guard(?: (stop|after))?(?: --agent \w+)?\s*$/;

/**
 * The one answer to "is this hook the guard?". `isCopy`: it starts files that `sync` wrote, not an installed cerrojo.
 * `guardRegistration` adds what is on disk.
 */
export function guardCommand(command: string): { moment: HookMoment; isCopy: boolean } | undefined {
  const copy = COPY.exec(command);
  const match = copy ?? INSTALLED.exec(command);
  return match ? { moment: (match[1] ?? "tool") as HookMoment, isCopy: copy !== null } : undefined;
}

export const startsGuard = (command: string): boolean => guardCommand(command) !== undefined;

/** Whether a JSON file of settings that parses, or a plugin that `sync` wrote, starts the guard at that moment. */
export const registersGuard = (settings: string, moment: HookMoment = "tool"): boolean =>
  (jsonIn(settings) ?? splitStamp(settings).hash) !== undefined &&
  (settings.match(/"(?:[^"\\]|\\.)*"/g) ?? []).some((text) => guardCommand(String(jsonIn(text)))?.moment === moment);

/** Wider than `startsGuard` on purpose: the guard protects any text that may start it, however that is wrapped. */
export const mentionsGuard = (text: string): boolean => /\.cerrojo\\?\/guard|cerrojo\W{1,8}guard\b/.test(text);

/** Code that Node preloads runs before the guard, and can end the process. */
const PRELOADS = /NODE_OPTIONS\W{1,8}[^"\n]{0,200}(-r\b|--require|--import)/;

/** Decodes escapes, so that a key is recognised however it is written. */
const plainly = (text: string): string => JSON.stringify(jsonIn(text)) ?? text;

export const switchesHooksOff = (text: string, before = ""): boolean =>
  [...HOOK_OFF_SWITCHES, PRELOADS].some((pattern) => pattern.test(plainly(text)) && !pattern.test(plainly(before)));

/** Each handler that starts the guard, with the keys and matchers that lead to it. Order and layout do not count. */
function handlersIn(value: unknown, trail = ""): string[] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => handlersIn(item, trail));
  const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  const own = fields.filter(([, field]) => typeof field !== "object").join();
  if (trail.startsWith("/hooks") && mentionsGuard(own)) return [`${trail} ${JSON.stringify(fields)}`];
  return fields.flatMap(([key, field]) => handlersIn(field, `${trail && `${trail}[${own}]`}/${key}`));
}

const typeOf = (value: unknown): string => (Array.isArray(value) ? "list" : value === null ? "null" : typeof value);

/** A client may drop a whole file, hooks included, for one known key of the wrong type. */
function changesAType(before: unknown, after: unknown, depth = 0): boolean {
  if (before === undefined || after === undefined) return false;
  if (typeOf(before) !== typeOf(after)) return true;
  if (typeOf(before) !== "object" || depth === 2) return false;
  const fields = after as Record<string, unknown>;
  return Object.entries(before as object).some(
    ([key, field]) => key !== "env" && changesAType(field, fields[key], depth + 1),
  );
}

/** Whether the guard would still run, as it does now, once a registration file holds `after`. */
export function keepsGuard(before: string, after: string): boolean {
  if (switchesHooksOff(after, before)) return false;
  if (!mentionsGuard(before)) return true;
  const [old, next] = [jsonIn(before), jsonIn(after)];
  if (old === undefined) {
    const lines = new Set(after.split("\n").map((line) => line.trim()));
    return before.split("\n").every((line) => !mentionsGuard(line) || lines.has(line.trim()));
  }
  const kept = new Set(handlersIn(next));
  const handlers = handlersIn(old);
  return handlers.length === 0 || (handlers.every((handler) => kept.has(handler)) && !changesAType(old, next));
}
