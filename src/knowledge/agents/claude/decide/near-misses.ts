import { memoize } from "../../../../host/lazy.ts";
import { join } from "../../../../host/paths.ts";
import { ruleIn } from "../../cause.ts";
import type { Step } from "../../decision.ts";
import type { Session, ToolCall } from "../../session.ts";
import { hookStep, note, type Ruling } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { hooksOfFile } from "../hooks/handlers.ts";
import { matcherFires } from "../hooks/matcher.ts";
import { says } from "../messages.ts";
import { parseRule } from "../permissions/rule.ts";
import { isInForce, type PermissionRule, permissionRules, rulesInForce, rulesOfFile } from "../permissions/rules.ts";
import { readSettingsFile, type SettingsFile } from "../settings/files.ts";
import { isTooBroadForAuto } from "./auto-mode.ts";
import { patternRules, type Setup } from "./ruling.ts";
import { textInput, toolRulings } from "./tool-rulings.ts";

/** The settings at the top of the repository, when the session started below it. */
const settingsAbove = memoize((session: Session): SettingsFile | undefined => {
  const root = session.host.repository(session.cwd)?.root ?? session.cwd;
  return root === session.cwd ? undefined : readSettingsFile(session, "project", join(root, ".claude/settings.json"));
});

/** The rules that do not count, each as its author meant it, with the reason. Its `text` stays as written. */
const idleRules = memoize((session: Session): ReadonlyMap<PermissionRule, Message | string> => {
  const idle = new Map<PermissionRule, Message | string>();
  for (const rule of permissionRules(session).filter((each) => !isInForce(each))) {
    const meant = rule.inert?.instead
      ? { ...rule, ...parseRule(rule.inert.instead, rule.list), text: rule.text }
      : rule;
    if (!meant.inert) idle.set(meant, (rule.off ?? rule.inert)?.why ?? "");
  }
  const above = settingsAbove(session);
  for (const rule of above ? rulesOfFile(session, above).filter(isInForce) : []) idle.set(rule, says.startedBelow);
  return idle;
});

function idleRuleSteps(setup: Setup, call: ToolCall): Step[] {
  const idle = new Map(idleRules(setup.session));
  const setAside = setup.mode === "auto" ? rulesInForce(setup.session).allow.filter(isTooBroadForAuto) : [];
  for (const rule of setAside) idle.set(rule, says.tooBroadForAuto);
  return (["deny", "ask", "allow"] as const).flatMap((list) => {
    const rules = [...idle.keys()].filter((rule) => rule.list === list);
    if (rules.length === 0) return [];
    const matched = toolRulings({ ...setup, rules: { deny: [], ask: [], allow: [], [list]: rules } }, call);
    return [...new Set(matched.map(ruleIn))]
      .flatMap((one) => rules.find((rule) => rule === one) ?? [])
      .map((rule) => note(says.ruleIdle(rule, idle.get(rule) ?? ""), rule.at));
  });
}

function idleHookSteps({ session }: Setup, { tool }: ToolCall): Step[] {
  const above = settingsAbove(session);
  return (above ? hooksOfFile(session, above).handlers : [])
    .filter(({ event, matcher }) => event === "PreToolUse" && matcherFires(matcher, tool))
    .map((handler) => hookStep(handler, { state: "off", why: says.startedBelow }));
}

const wordsIn = (text: string): string[] => text.replace(/:\*$/, "").match(/[^\s'"`();&|*]+/g) ?? [];

/** Deny and ask rules whose words are all in the command, but which do not match it. */
function reorderedSteps(setup: Setup, call: ToolCall, rulings: readonly Ruling[]): Step[] {
  if (call.tool !== "Bash") return [];
  const present = new Set(wordsIn(textInput(call, "command") ?? ""));
  const lists = rulings.some((one) => ruleIn(one)?.list === "ask") ? (["deny"] as const) : (["deny", "ask"] as const);
  return lists
    .flatMap((list) => patternRules(setup, list, "Bash"))
    .filter(({ pattern }) => wordsIn(pattern).length > 0 && wordsIn(pattern).every((word) => present.has(word)))
    .map((rule) => note(says.ruleMisses(rule), rule.at));
}

/** The rules and hooks that a person would expect to decide a call that nothing denies, and why they do not. */
export const nearMisses = (setup: Setup, call: ToolCall, rulings: readonly Ruling[]): Step[] => [
  ...idleHookSteps(setup, call),
  ...idleRuleSteps(setup, call),
  ...reorderedSteps(setup, call, rulings),
];
