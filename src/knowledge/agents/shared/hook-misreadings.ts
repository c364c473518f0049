// What `check` says about hooks that a client ignores.

import { isRecord } from "../../../syntax/formats/json.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import type { KeyPath } from "../../../syntax/formats/place.ts";
import type { ConfigFile, Misreading } from "./config-file.ts";
import { type HookDialect, handlerFault, handlersOf, holdsList } from "./handlers.ts";

/** The names that clients give to one moment. */
const SAME_MOMENT = [
  "PreToolUse BeforeTool preToolUse BeforeToolUse beforeShellExecution beforeReadFile",
  "PostToolUse AfterTool postToolUse AfterToolUse afterShellExecution afterFileEdit",
  "UserPromptSubmit BeforeAgent userPromptSubmitted beforeSubmitPrompt",
  "Stop AfterAgent agentStop stop",
  "PreCompact PreCompress preCompact",
].map((names) => names.split(" "));

/** Words that people exchange in an event's name. The filler words are left out of the comparison. */
const SAME_WORD: Readonly<Record<string, string>> = {
  pre: "before",
  post: "after",
  stop: "end",
  begin: "start",
  bash: "shell",
  save: "edit",
  write: "edit",
};
const FILLER = /^(?:on|use|call|run|exec\w*|command|file|user|occurred)$/;

/** One form for `beforeShellExecution`, `pre_shell` and `beforeShellCommand`. */
const gistOf = (event: string): string =>
  (event.match(/[A-Z]+(?![a-z])|[A-Za-z][a-z]*/g) ?? [])
    .map((word) => word.toLowerCase())
    .filter((word) => !FILLER.test(word))
    .map((word) => word.replace(/(?<=t)ted$|ed$|s$/, ""))
    .map((word) => SAME_WORD[word] ?? word)
    .sort()
    .join(" ");

/** The one of `events` that a misspelt name, or another client's, was meant for. */
export function eventMeant(written: string, events: readonly string[]): string | undefined {
  const hasSameCase = (name: string): boolean => /^[A-Z]/.test(name) === /^[A-Z]/.test(written);
  const own = events.toSorted((a, b) => Number(hasSameCase(b)) - Number(hasSameCase(a)));
  const nearestIn = (names: readonly string[]): string | undefined =>
    nearestName(written, names) ?? names.find((name) => gistOf(name) === gistOf(written));
  const moment = SAME_MOMENT.find(nearestIn);
  return nearestIn(own) ?? own.find((name) => moment?.includes(name));
}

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
