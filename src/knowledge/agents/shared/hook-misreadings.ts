// What `check` says about hooks that a client ignores.

import { isRecord } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { KeyPath } from "../../../syntax/formats/place.ts";
import type { ConfigFile, Misreading } from "./config-file.ts";
import { eventMeant } from "./event-names.ts";
import { type HookDialect, handlerFault, handlersOf, holdsList } from "./handlers.ts";

function unknownEvent(title: string, { events }: HookDialect, file: ConfigFile, event: string): Misreading[] {
  if (/^[_$/#]/.test(event) || handlersOf(file, event).length === 0) return [];
  const [path, meant] = [["hooks", event], eventMeant(event, events)];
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

function inEvent(title: string, dialect: HookDialect, file: ConfigFile, event: string): Misreading[] {
  if (!holdsList(file, event)) {
    const message = `${title} ${dialect.ifNoList}, because \`${event}\` holds no list.`;
    return [{ path: ["hooks", event], message, fix: "make it a list of entries.", cause: "no list" }];
  }
  return handlersOf(file, event).flatMap((handler) => {
    const fault = handlerFault(dialect, handler);
    if (!fault) return [];
    const why = `${fault.kind === "layout" ? "never runs this hook" : dialect.ifBadHandler}, because ${fault.why}`;
    const [, entry = 0, index] = handler.path;
    const path: KeyPath = ["hooks", event, entry, ...(index === undefined ? [] : ["hooks", index]), "type"];
    return { path, message: `${title} ${why}.`, fix: fault.fix, cause: why };
  });
}

export function hookMisreadings(title: string, file: ConfigFile): Misreading[] {
  const dialect = file.format.hooks;
  if (!dialect) return [];
  const [{ events }, { hooks }] = [dialect, file.value];
  const outside = events
    .filter((event) => Array.isArray(file.value[event]))
    .map((event) => ({
      path: [event],
      message: `${title} never runs these hooks, because \`${event}\` stands outside \`hooks\`.`,
      fix: "move it into `hooks`.",
      cause: "outside",
    }));
  const misnamed = Object.keys(file.value)
    .filter((key) => key !== "hooks" && nearestName(key, ["hooks"]) && isRecord(file.value[key]))
    .map((key) => ({
      path: [key],
      message: `${title} does not know \`${key}\`, so these hooks never run.`,
      fix: "rename it to `hooks`.",
      cause: "misnamed",
    }));
  const inside = Object.keys(isRecord(hooks) ? hooks : {}).flatMap((event) =>
    (events.includes(event) ? inEvent : unknownEvent)(title, dialect, file, event),
  );
  return [...outside, ...misnamed, ...inside];
}
