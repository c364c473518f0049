// Hooks that are written so that a client passes over them.
import { isRecord, valueAt } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { KeyPath } from "../../../syntax/formats/place.ts";
import type { ConfigFile, Misreading } from "./config-file.ts";
import { type FileHandler, handlersOf } from "./hooks.ts";

/** How one client wants its hooks written. */
export interface HookDialect {
  readonly title: string;
  /** Separated by spaces. */
  readonly events: string;
  /** `command` is among them. */
  readonly types: readonly string[];
  readonly needsType: boolean;
  /** A command handler needs one of these. */
  readonly commandKeys: readonly string[];
  /** Whether an event's handlers stand in each entry's `hooks` list, or directly under the event. */
  readonly layout: "grouped" | "flat" | "either";
  /** What it does about a malformed handler, and about an event that holds no list. Both follow its name. */
  readonly ifBadHandler: string;
  readonly ifNoList: string;
}

/** The names that clients give to one moment. */
const SAME_MOMENT = [
  "PreToolUse BeforeTool preToolUse BeforeToolUse beforeShellExecution beforeReadFile",
  "PostToolUse AfterTool postToolUse AfterToolUse afterShellExecution afterFileEdit",
  "UserPromptSubmit BeforeAgent userPromptSubmitted beforeSubmitPrompt",
  "Stop AfterAgent agentStop stop",
  "PreCompact PreCompress preCompact",
].map((names) => names.split(" "));

function eventMeant(written: string, events: readonly string[]): string | undefined {
  const hasSameCase = (name: string): boolean => /^[A-Z]/.test(name) === /^[A-Z]/.test(written);
  const own = events.toSorted((a, b) => Number(hasSameCase(b)) - Number(hasSameCase(a)));
  const moment = SAME_MOMENT.find((names) => nearestName(written, names));
  return nearestName(written, own) ?? own.find((name) => moment?.includes(name));
}

function unknownEvent({ title, events }: HookDialect, file: ConfigFile, event: string): Misreading[] {
  if (/^[_$/#]/.test(event) || handlersOf(file, event).length === 0) return [];
  const [path, meant] = [["hooks", event], eventMeant(event, events.split(" "))];
  if (!meant) {
    const message = `\`${event}\` is not an event that cerrojo knows of ${title}, so these hooks may never run.`;
    return [{ path, message, fix: "remove them, unless they are for a newer client.", cause: "newer", isMinor: true }];
  }
  const commandsOf = (name: string) => handlersOf(file, name).map(({ fields }) => fields.command ?? fields.bash);
  return [
    {
      path,
      message: `${title} has no event \`${event}\`, so these hooks never run.`,
      fix: `rename it to \`${meant}\`.`,
      cause: "event",
      isMinor: commandsOf(event).every((command) => command && commandsOf(meant).includes(command)),
    },
  ];
}

function handlerFault(dialect: HookDialect, { fields, path }: FileHandler): [why: string, fix: string] | undefined {
  const { layout, types, needsType, commandKeys, ifBadHandler } = dialect;
  const isGrouped = path.length === 3;
  if (layout === "grouped" && !isGrouped)
    return ["never runs this hook, because it is not inside a `hooks` list", 'wrap it in `{ "hooks": [ … ] }`.'];
  if (layout === "flat" && isGrouped)
    return ["never runs this hook, because it is inside a `hooks` list", "list it directly under the event."];
  const { type = needsType ? undefined : "command" } = fields;
  if (type === undefined) return [`${ifBadHandler}, because the hook has no \`type\``, "add the type `command`."];
  if (!types.includes(String(type))) {
    const fix = `write \`${nearestName(String(type), types) ?? "command"}\`.`;
    return [`${ifBadHandler}, because it does not know the type \`${type}\``, fix];
  }
  if (type !== "command" || commandKeys.some((key) => typeof fields[key] === "string")) return undefined;
  return [`${ifBadHandler}, because the hook has no \`${commandKeys[0]}\`, as text`, `add \`${commandKeys[0]}\`.`];
}

function inEvent(dialect: HookDialect, file: ConfigFile, event: string): Misreading[] {
  if (!Array.isArray(valueAt(file.value, ["hooks", event]) ?? [])) {
    const message = `${dialect.title} ${dialect.ifNoList}, because \`${event}\` holds no list.`;
    return [{ path: ["hooks", event], message, fix: "make it a list of entries.", cause: "no list" }];
  }
  return handlersOf(file, event).flatMap((handler) => {
    const [why, fix] = handlerFault(dialect, handler) ?? [];
    const [, entry = 0, index] = handler.path;
    const path: KeyPath = ["hooks", event, entry, ...(index === undefined ? [] : ["hooks", index]), "type"];
    return why && fix ? { path, message: `${dialect.title} ${why}.`, fix, cause: why } : [];
  });
}

export function hookMisreadings(dialect: HookDialect, file: ConfigFile): Misreading[] {
  const [events, { hooks }] = [dialect.events.split(" "), file.value];
  const outside = events
    .filter((event) => Array.isArray(file.value[event]))
    .map((event) => ({
      path: [event],
      message: `${dialect.title} never runs these hooks, because \`${event}\` stands outside \`hooks\`.`,
      fix: "move it into `hooks`.",
      cause: "outside",
    }));
  const inside = Object.keys(isRecord(hooks) ? hooks : {}).flatMap((event) =>
    (events.includes(event) ? inEvent : unknownEvent)(dialect, file, event),
  );
  return [...outside, ...inside];
}
