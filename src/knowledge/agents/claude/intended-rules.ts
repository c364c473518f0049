import { commandIntent, type Intent, rulesFromIntents } from "../../policy/intents.ts";
import type { EffectPattern, Rule } from "../../policy/policy.ts";
import type { Session } from "../session.ts";
import { isMcpTool } from "./names.ts";
import { type ParsedRule, parseRule } from "./permissions/rule.ts";
import { type PermissionRule, permissionRules } from "./permissions/rules.ts";

function pathsOf(pattern: string): string[] | undefined {
  // A policy has no absolute paths, but `//**/x` means x anywhere.
  if (pattern.startsWith("//")) return pattern.startsWith("//**/") ? [pattern.slice(2)] : undefined;
  return pattern.startsWith("!") || pattern.startsWith("../") ? undefined : [pattern.replace(/^\.\//, "")];
}

function intentOf({ tool, pattern }: ParsedRule, except: readonly string[]): EffectPattern | undefined {
  if (pattern === undefined) {
    if (!isMcpTool(tool))
      return tool === "WebFetch" || tool === "WebSearch" ? { effect: "tool", names: [tool] } : undefined;
    return { effect: "tool", names: [tool.split("__").length === 2 ? `${tool}__*` : tool] };
  }
  if (tool === "Bash") return commandIntent(pattern.replace(/:\*$/, " *"));
  if (tool === "WebFetch" && pattern.startsWith("domain:")) return { effect: "fetch", hosts: [pattern.slice(7)] };
  const paths = tool === "Read" || tool === "Edit" ? pathsOf(pattern) : undefined;
  return paths && { effect: tool === "Read" ? "read" : "write", paths, ...(except.length > 0 && { except }) };
}

/** What each `deny` rule is there for, including those that a slip of spelling has left without effect. */
export function denyIntents(session: Session): (Intent & { readonly source: PermissionRule })[] {
  const denied = permissionRules(session).filter((rule) => rule.list === "deny");
  return denied.flatMap((source) => {
    const meant = source.inert?.instead ? parseRule(source.inert.instead, "deny") : source;
    const except = denied.flatMap(({ tool, pattern }) =>
      tool === meant.tool && pattern?.startsWith("!") ? (pathsOf(pattern.slice(1)) ?? []) : [],
    );
    const pattern = intentOf(meant, except);
    return pattern ? [{ pattern, written: source.text, at: source.at, source }] : [];
  });
}

export const intendedRules = (session: Session): Rule[] => rulesFromIntents(denyIntents(session));

export function unclearDenials(session: Session): PermissionRule[] {
  const understood = new Set(denyIntents(session).map(({ written }) => written));
  return permissionRules(session).filter(
    ({ list, text, pattern }) => list === "deny" && !understood.has(text) && !pattern?.startsWith("!"),
  );
}
