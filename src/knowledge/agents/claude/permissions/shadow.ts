import { absolutePath } from "../../../../host/home.ts";
import type { Session } from "../../session.ts";
import { pathRuleAmong } from "./paths.ts";
import { namesTool } from "./rule.ts";
import type { PermissionRule } from "./rules.ts";
import { commandMatches } from "./wildcard.ts";

/** Placeholder for the text that a `*` matches. Only another `*` can match it. */
export const ANYTHING = "\u0001";

function coversCommands(stricter: string, pattern: string): boolean {
  const samples = /[ :]\*$/.test(pattern) ? [pattern.slice(0, -2), `${pattern.slice(0, -2)} *`] : [pattern];
  return samples.every((sample) => commandMatches(stricter, sample.replaceAll("*", ANYTHING)));
}

/** The rule among `stricter` that matches every call that `rule` matches, so that `rule` never applies. */
export function shadowOf(
  session: Session,
  rule: PermissionRule,
  stricter: readonly PermissionRule[],
): PermissionRule | undefined {
  const { tool, pattern } = rule;
  const candidates = stricter.filter((other) => namesTool(other.tool, tool));
  // `Edit` alone covers one tool; `Edit(path)` covers three.
  const whole = candidates.find((other) => other.pattern === undefined && (tool !== "Edit" || pattern === undefined));
  if (whole || pattern === undefined) return whole;
  const patterned = candidates.filter((other) => other.pattern !== undefined);
  if (tool === "Bash") return patterned.find((other) => coversCommands(other.pattern ?? "", pattern));
  const isOneFile = (tool === "Read" || tool === "Edit") && !/^[/!]|[*?[]/.test(pattern);
  if (isOneFile) return pathRuleAmong(session, patterned, absolutePath(session.host, session.cwd, pattern));
  return patterned.find((other) => other.pattern === pattern);
}
