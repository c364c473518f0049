import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { SUBAGENT_KEYS, words } from "../../names.ts";

export const SKILL_KEYS = words(`
  name description when_to_use argument-hint arguments disable-model-invocation user-invocable allowed-tools
  disallowed-tools model effort context agent background hooks paths shell version license metadata compatibility`);

/** Keys of the other kind of file, or of other agents, and what is meant by them. */
const BORROWED = {
  subagent: { "allowed-tools": "tools", tool: "tools", "denied-tools": "disallowedTools" },
  skill: { tools: "allowed-tools", globs: "paths" },
};

/** The key that a key which the client ignores was meant to be. */
export function keyMeantBy(name: string, kind: "subagent" | "skill"): string | undefined {
  const known = kind === "subagent" ? [...SUBAGENT_KEYS, "omitClaudeMd"] : SKILL_KEYS;
  if (known.includes(name)) return undefined;
  const borrowed: Readonly<Record<string, string>> = BORROWED[kind];
  const meant = nearestName(name, [...known, ...Object.keys(borrowed)]);
  // A short word of its own, such as `mode`, `agents` or `content`, is somebody's metadata and no slip.
  const squeezed = (key = ""): string => key.toLowerCase().replace(/[-_]/g, "");
  if (!meant || (meant.length < 10 && squeezed(meant) !== squeezed(name))) return undefined;
  return borrowed[meant] ?? meant;
}
