import { memoize } from "../../../../host/lazy.ts";
import type { Session } from "../../session.ts";
import { words } from "../../shared/words.ts";
import { type PermissionRule, rulesInForce } from "../permissions/rules.ts";
import type { Setup } from "./ruling.ts";

/** Programs that run whatever they are given. */
const RUNNERS = [
  ...words("python python3 node deno ruby perl php bash sh zsh npx bunx eval exec env xargs sudo ssh"),
  ...words("npm yarn pnpm bun").map((manager) => `${manager} run`),
];

/** Auto mode sets aside an allow rule that lets any code run. */
export function isTooBroadForAuto({ list, tool, pattern }: PermissionRule): boolean {
  if (list !== "allow") return false;
  if (tool === "Agent") return true;
  const prefix = pattern?.match(/^(.*?)[ :]?\*$/)?.[1];
  return tool === "Bash" && (pattern === undefined || RUNNERS.includes(prefix ?? ""));
}

export const rulesInAutoMode = memoize((session: Session): Setup["rules"] => {
  const rules = rulesInForce(session);
  return { ...rules, allow: rules.allow.filter((rule) => !isTooBroadForAuto(rule)) };
});
