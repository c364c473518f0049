import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import type { Step } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { parseRule } from "../permissions/rule.ts";
import { isInForce, type PermissionRule, permissionRules, rulesInForce, rulesOfFile } from "../permissions/rules.ts";
import { readSettingsFile } from "../settings/files.ts";
import { isTooBroadForAuto } from "./auto-mode.ts";
import type { Setup } from "./ruling.ts";
import { toolRulings } from "./tool-rulings.ts";

/** The rules that do not count, each as its author meant it, with the sentence that says why. */
const idleRules = memoize((session: Session): ReadonlyMap<PermissionRule, string> => {
  const idle = new Map<PermissionRule, string>();
  for (const rule of permissionRules(session).filter((each) => !isInForce(each))) {
    const meant = rule.inert?.instead ? { ...rule, ...parseRule(rule.inert.instead, rule.list) } : rule;
    if (!meant.inert)
      idle.set(meant, `The ${rule.list} rule ${rule.text} does not count: ${(rule.off ?? rule.inert)?.why}.`);
  }
  const root = session.host.repository(session.cwd)?.root ?? session.cwd;
  const above = root !== session.cwd && readSettingsFile(session, "project", join(root, ".claude/settings.json"));
  for (const rule of above ? rulesOfFile(session, above).filter(isInForce) : [])
    idle.set(
      rule,
      `The ${rule.list} rule ${rule.text} does not count: project settings come from the starting folder only.`,
    );
  return idle;
});

/** The rules that a person would expect to decide this call, and that the client does not use. */
export function nearMisses(setup: Setup, call: ToolCall): Step[] {
  const setAside = setup.mode === "auto" ? rulesInForce(setup.session).allow.filter(isTooBroadForAuto) : [];
  const idle = new Map(idleRules(setup.session));
  for (const rule of setAside)
    idle.set(rule, `The allow rule ${rule.text} does not count: auto mode finds it too broad.`);
  return (["deny", "ask", "allow"] as const).flatMap((list) => {
    const rules = [...idle.keys()].filter((rule) => rule.list === list);
    if (rules.length === 0) return [];
    const matched = toolRulings({ ...setup, rules: { deny: [], ask: [], allow: [], [list]: rules } }, call);
    return [...new Set(matched.flatMap(({ rule }) => rule ?? []))].map(
      (rule): Step => ({ rung: "permission", says: idle.get(rule) ?? "", at: rule.at }),
    );
  });
}
