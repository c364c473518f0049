import { isRecord } from "../../../../syntax/formats/json.ts";
import type { KeyPath } from "../../../../syntax/formats/place.ts";
import { fieldsOf } from "../../../../syntax/formats/record.ts";
import type { Handler } from "../../shared/handlers.ts";
import { BEFORE_CALL_EVENTS, HANDLER_TYPES, HOOK_EVENTS } from "../names.ts";
import { FLAG, oneOf, type Shape, TEXT, TEXTS } from "../settings/keys.ts";

/** A handler with the fields that Claude Code reads. */
export interface HandlerConfig extends Omit<Handler, "id" | "at"> {
  readonly event: string;
  readonly type: string;
  /** The command, or else the URL, prompt or tool. */
  readonly command: string;
  /** With these, no shell is used. */
  readonly args?: readonly string[];
  readonly if?: string;
  readonly timeoutSeconds?: number;
  readonly async: boolean;
  readonly blocksOnFailure: boolean;
}

export const commandLineOf = ({ command, args = [] }: HandlerConfig): string => [command, ...args].join(" ");

export interface HookProblem {
  readonly kind: "not-an-object" | "unknown-event" | "not-a-list" | "no-handlers" | "bad-matcher" | "bad-handler";
  readonly event?: string;
  /** From the `hooks` value down. */
  readonly path: KeyPath;
  /** A clause. */
  readonly why: string;
  /** In a settings file, this fault makes the client ignore the whole file. */
  readonly voidsFile: boolean;
}

/** A malformed hook under one of these events makes the client drop the whole file. */
export const GUARDING_EVENTS = [...BEFORE_CALL_EVENTS, "PermissionRequest"];

const NEEDED: Readonly<Record<string, readonly string[]>> = {
  command: ["command"],
  http: ["url"],
  mcp_tool: ["tool", "server"],
  prompt: ["prompt"],
  agent: ["prompt"],
};
const SECONDS: Shape = { expected: "a number above 0", fits: (value) => typeof value === "number" && value > 0 };
const COMMON_FIELDS = { timeout: SECONDS, if: TEXT, statusMessage: TEXT, once: FLAG };
const COMMAND_FIELDS = {
  ...COMMON_FIELDS,
  args: TEXTS,
  async: FLAG,
  asyncRewake: FLAG,
  shell: oneOf("bash", "powershell"),
  onFailure: oneOf("block", "continue"),
};

function handlerFault(handler: unknown): { key?: string; why: string } | undefined {
  if (!isRecord(handler)) return { why: "a handler must be an object with `type` and `command`" };
  const type = oneOf(...HANDLER_TYPES);
  if (handler.type === undefined) return { why: "a handler has no `type`" };
  if (!type.fits(handler.type)) return { key: "type", why: `\`type\` must be ${type.expected}` };
  const missing = NEEDED[String(handler.type)]?.find((key) => typeof handler[key] !== "string");
  if (missing) return { key: missing, why: `a ${handler.type} handler needs a string as \`${missing}\`` };
  const fields = Object.entries(handler.type === "command" ? COMMAND_FIELDS : COMMON_FIELDS);
  const wrong = fields.find(([key, shape]) => handler[key] !== undefined && !shape.fits(handler[key]));
  return wrong && { key: wrong[0], why: `\`${wrong[0]}\` must be ${wrong[1].expected}` };
}

function toConfig(fields: Record<string, unknown>, event: string, path: KeyPath, matcher?: string): HandlerConfig {
  const type = String(fields.type);
  return {
    event,
    path,
    matcher,
    type,
    command: String(fields[NEEDED[type]?.[0] ?? "command"]),
    args: fields.args as string[] | undefined,
    if: fields.if as string | undefined,
    timeoutSeconds: fields.timeout as number | undefined,
    async: fields.async === true || fields.asyncRewake === true,
    blocksOnFailure: fields.onFailure === "block",
    fields,
  };
}

/** Reads a `hooks` value, from settings, frontmatter or a plugin. What is malformed gives a problem and no handler. */
export function readHooks(hooks: unknown): { handlers: HandlerConfig[]; problems: HookProblem[] } {
  const [handlers, problems]: [HandlerConfig[], HookProblem[]] = [[], []];
  const reject = (kind: HookProblem["kind"], path: KeyPath, why: string): void => {
    const event = path[0] as string | undefined;
    // The client assumes that handlers under no event may be blocking ones.
    const isEventless = event === undefined || event === "hooks";
    const list = event === "hooks" && isRecord(hooks) ? hooks.hooks : hooks;
    const voidsFile = isEventless ? Array.isArray(list) && list.some(isRecord) : GUARDING_EVENTS.includes(event);
    problems.push({ kind, event, path, why, voidsFile });
  };
  const readGroup = (group: unknown, event: string, index: number): void => {
    if (!isRecord(group) || !Array.isArray(group.hooks)) {
      reject("no-handlers", [event, index], `a ${event} entry must put its handlers in a \`hooks\` list`);
    } else if (group.matcher !== undefined && typeof group.matcher !== "string") {
      reject("bad-matcher", [event, index, "matcher"], "`matcher` must be text");
    } else {
      for (const [position, handler] of group.hooks.entries()) {
        const [path, fault] = [[event, index, "hooks", position], handlerFault(handler)];
        if (fault) reject("bad-handler", fault.key ? [...path, fault.key] : path, fault.why);
        else handlers.push(toConfig(handler, event, path, group.matcher));
      }
    }
  };
  if (hooks !== undefined && !isRecord(hooks)) reject("not-an-object", [], "`hooks` must be an object of events");
  for (const [event, groups] of Object.entries(fieldsOf(hooks))) {
    if (!HOOK_EVENTS.includes(event)) reject("unknown-event", [event], `there is no event ${event}`);
    else if (groups === null) continue;
    else if (!Array.isArray(groups)) reject("not-a-list", [event], `\`${event}\` must be a list`);
    else for (const [index, group] of groups.entries()) readGroup(group, event, index);
  }
  return { handlers, problems };
}
