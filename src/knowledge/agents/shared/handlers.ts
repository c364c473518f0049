// The hooks in a client's configuration, and which of them it drops. `check`, `explain` and `test` all rely on this.

import { memoize } from "../../../host/lazy.ts";
import { valueAt } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { KeyPath, Place } from "../../../syntax/formats/place.ts";
import { isRecord } from "../../../syntax/formats/record.ts";
import { type ConfigFile, placeIn } from "./config-file.ts";
import type { Message } from "./message.ts";
import { common } from "./messages.ts";
import { type Fields, textOf } from "./payload.ts";

/** How one client wants its hooks written. */
export interface HookDialect {
  readonly events: readonly string[];
  /** `command` is among them. */
  readonly types: readonly string[];
  readonly needsType: boolean;
  /** A command handler needs one of these. */
  readonly commandKeys: readonly string[];
  /** The keys whose command it runs on each system, in order of preference. Absent where that is not known. */
  readonly systemKeys?: { readonly unix: readonly string[]; readonly windows: readonly string[] };
  /** Whether an event's handlers stand in each entry's `hooks` list, or directly under the event. */
  readonly layout: "grouped" | "flat" | "either";
  /** The client gives hooks no variable that names the project's folder. */
  readonly setsNoVariable?: boolean;
  /** The faults for which it drops every hook of the file, and not just the faulty ones. */
  readonly dropsFileFor?: readonly ("bad-handler" | "no-list")[];
  /** What it does about each of those two faults, for messages. Both follow its name. */
  readonly ifBadHandler: string;
  readonly ifNoList: string;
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

export const holdsList = (file: ConfigFile, event: string): boolean =>
  Array.isArray(valueAt(file.value, ["hooks", event]) ?? []);

interface HandlerFault {
  readonly kind: "layout" | "bad-handler";
  /** A clause that follows "because". */
  readonly why: string;
  readonly fix: string;
}

export function handlerFault(dialect: HookDialect, { fields, path }: Handler): HandlerFault | undefined {
  const { layout, types, needsType, commandKeys } = dialect;
  const isGrouped = path.length === 3;
  if (layout === "grouped" && !isGrouped)
    return { kind: "layout", why: "it is not inside a `hooks` list", fix: 'wrap it in `{ "hooks": [ … ] }`.' };
  if (layout === "flat" && isGrouped)
    return { kind: "layout", why: "it is inside a `hooks` list", fix: "list it directly under the event." };
  const kind = "bad-handler";
  const { type = needsType ? undefined : "command" } = fields;
  if (type === undefined) return { kind, why: "the hook has no `type`", fix: "add the type `command`." };
  if (!types.includes(String(type))) {
    const fix = `write \`${nearestName(String(type), types) ?? "command"}\`.`;
    return { kind, why: `it does not know the type \`${type}\``, fix };
  }
  if (type !== "command" || commandKeys.some((key) => typeof fields[key] === "string")) return undefined;
  return { kind, why: `the hook has no \`${commandKeys[0]}\`, as text`, fix: `add \`${commandKeys[0]}\`.` };
}

/** The line of a fault for which the client drops all of a file's hooks. */
const fatalLine = memoize((file: ConfigFile): number | undefined => {
  const dialect = file.format.hooks;
  if (!dialect?.dropsFileFor) return undefined;
  const { events, dropsFileFor } = dialect;
  const notList = dropsFileFor.includes("no-list") && events.find((event) => !holdsList(file, event));
  if (notList) return file.lineOf(["hooks", notList]);
  const handlers = dropsFileFor.includes("bad-handler") ? events.flatMap((event) => handlersOf(file, event)) : [];
  return handlers.find((handler) => handlerFault(dialect, handler)?.kind === "bad-handler")?.at.line;
});

/** Why the client drops this handler. */
export function whyDropped(handler: FileHandler): Message | undefined {
  const { file } = handler;
  const fault = file.format.hooks && handlerFault(file.format.hooks, handler);
  if (fault) return common.hookDropped(fault.why);
  const line = fatalLine(file);
  return line === undefined ? undefined : common.fileDropped(line);
}
