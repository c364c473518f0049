import type { Agent, WrittenSettings } from "../../knowledge/agents/agent.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import type { KeyPath, Place } from "../../syntax/formats/place.ts";
import { sortedKeys } from "../install/files/json.ts";

/** One thing that a configuration file says: a value, an item of a list, a hook's handler or a server. */
export interface ConfigEntry {
  readonly file: WrittenSettings;
  /** Its path without the positions in lists, such as `permissions.allow`. */
  readonly key: string;
  readonly value: unknown;
  readonly at: Place;
}

const SERVER = /^mcp_?servers\.[^.]+$/i;
const MAX_DEPTH = 8;

function settingsIn(file: WrittenSettings, value: unknown, path: KeyPath): ConfigEntry[] {
  const key = path.filter((step) => typeof step === "string").join(".");
  const one = (content: unknown, inner: KeyPath = []): ConfigEntry => {
    const line =
      isRecord(content) && typeof content.line === "number" ? content.line : file.lineOf([...path, ...inner]);
    return {
      file,
      key,
      value: isRecord(content) ? { ...content, line: undefined } : content,
      at: { file: file.path, line },
    };
  };
  if (path.length > MAX_DEPTH) return [one(value)];
  if (Array.isArray(value)) return value.flatMap((item, index) => settingsIn(file, item, [...path, index]));
  if (!isRecord(value) || SERVER.test(key)) return [one(value)];
  if (typeof path.at(-1) !== "number")
    return Object.entries(value).flatMap(([name, inner]) => settingsIn(file, inner, [...path, name]));
  const { hooks, ...group } = value;
  if (!Array.isArray(hooks)) return [one(value)];
  return hooks.map((handler, index) => one({ ...group, ...handler }, ["hooks", index, "command"]));
}

export const filesOf = (agent: Agent, session: Session): readonly WrittenSettings[] =>
  (agent.writtenSettings ?? agent.configFiles)?.(session) ?? [];

export const settingsOf = (files: readonly WrittenSettings[]): ConfigEntry[] =>
  files.flatMap((file) => settingsIn(file, file.value, []));

/** Does not change when a setting is only moved or reformatted. */
export const identityOf = ({ file, key, value }: ConfigEntry): string =>
  JSON.stringify([file.subagent, file.skill, key, value], sortedKeys);

/** What a hook or a server starts, or else its address or prompt. */
export function commandOf({ value }: ConfigEntry): string | undefined {
  if (!isRecord(value)) return undefined;
  const start = value.command ?? value.bash ?? value.url ?? value.prompt;
  return typeof start === "string" ? [start, value.args ?? []].flat().join(" ") : undefined;
}

export const isHook = (setting: ConfigEntry): boolean => setting.key.startsWith("hooks.") && isRecord(setting.value);
export const isServer = ({ key }: ConfigEntry): boolean => SERVER.test(key);
