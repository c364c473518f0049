import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { words } from "../../../shared/words.ts";
import { SUBAGENT_KEYS } from "../../names.ts";
import { squeezed } from "../names.ts";

export const SKILL_KEYS = words(`
  name description when_to_use argument-hint arguments disable-model-invocation user-invocable allowed-tools
  disallowed-tools model effort context agent background hooks paths shell version license metadata compatibility`);

/** Keys from skills, subagents or other agents that people put in the wrong file, and the right key for each. */
const BORROWED = {
  subagent: { "allowed-tools": "tools", tool: "tools", "denied-tools": "disallowedTools" },
  skill: { tools: "allowed-tools", globs: "paths", "denied-tools": "disallowed-tools" },
};

/** The real key that an ignored key was meant to be. */
export function keyMeantBy(name: string, kind: "subagent" | "skill"): string | undefined {
  const known = kind === "subagent" ? SUBAGENT_KEYS : SKILL_KEYS;
  if (known.includes(name)) return undefined;
  const borrowed: Readonly<Record<string, string>> = BORROWED[kind];
  const meant = nearestName(name, [...known, ...Object.keys(borrowed)]);
  // A real word such as `mode`, `agents` or `content` is custom metadata, not a typo.

  if (!meant || (meant.length < 10 && squeezed(meant) !== squeezed(name))) return undefined;
  return borrowed[meant] ?? meant;
}
