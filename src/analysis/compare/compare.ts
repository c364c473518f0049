import { readText } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents as knownAgents } from "../../knowledge/agents/all.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import { PIN_FILE, POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { type CallChange, callChanges, valueBehind } from "./calls.ts";
import { candidatesFor } from "./candidates.ts";
import { type ContextChange, contextChange } from "./context.ts";
import { lostHooks } from "./hooks.ts";
import { type ComparedRules, comparedRules, type RuleChange, ruleChanges } from "./rules.ts";
import { type ConfigEntry, commandOf, filesOf, identityOf, settingsOf } from "./settings.ts";
import { both, onBoth, type Sides, unmatched } from "./sides.ts";
import { brokenRemarks, policyRemarks, type Remark, scriptRemarks, settingRemarks } from "./unjudged.ts";

export interface AgentDiff {
  readonly agent: Agent;
  readonly calls: readonly CallChange[];
  readonly rules: readonly RuleChange[];
  readonly remarks: readonly Remark[];
  readonly context?: ContextChange;
}

/** Besides an agent's settings, what can change an answer: the policy, git's hooks, and the files that name tasks. */
const LOCK_FILES = [
  POLICY_FILE,
  PIN_FILE,
  ...knownAgents.flatMap(({ ignoreFile }) => ignoreFile ?? []),
  ...[".husky/pre-commit", ".husky/pre-push", "lefthook.yml", ".pre-commit-config.yaml"],
];
const TASK_FILES = ["package.json", "Makefile", "justfile"];

const differs = (sides: Sides, name: string): boolean => {
  const { before, after } = onBoth(sides, ({ host, cwd }) => readText(host, join(cwd, name))?.replaceAll("\r\n", "\n"));
  return before !== after;
};

function lockChanges(agent: Agent, sides: Sides, compared: () => ComparedRules): Omit<AgentDiff, "agent" | "context"> {
  const files = onBoth(sides, (session) => filesOf(agent, session));
  const all = onBoth(files, settingsOf);
  const changed = unmatched(all, identityOf);
  const kept = all.after.filter((setting) => !changed.after.includes(setting));
  const remarks = [...brokenRemarks(files), ...scriptRemarks(sides, kept)];
  const usable = onBoth(files, (each) =>
    each.flatMap(({ path, value, error }) => (error || Object.keys(value).length === 0 ? [] : path)).join(),
  );
  const hasPolicy = sides.after.host.stat(join(sides.after.cwd, POLICY_FILE)) !== undefined;
  const watched = hasPolicy ? [...LOCK_FILES, ...TASK_FILES] : LOCK_FILES;
  const isSame = both(changed).length + remarks.length === 0 && usable.before === usable.after;
  if (isSame && !watched.some((name) => differs(sides, name))) return { calls: [], rules: [], remarks };

  const { fixtures, rules, tries } = compared();
  const inFixture = onBoth(fixtures, ({ session }) => session);
  // A rule that did not change may stop counting, or come out from behind one that did.
  const named = [...both(changed), ...kept].flatMap(candidatesFor);
  const tried = rules.flatMap((rule) =>
    tries(rule).harmful.flatMap(({ everyday, action }) => (everyday ? action : [])),
  );
  const subagents = onBoth(files, (each) => each.flatMap(({ subagent }) => subagent ?? []));
  const altered = new Set(both(changed).map(({ file }) => file.subagent));
  const retooled = subagents.after.filter((name) => altered.has(name) && subagents.before.includes(name));
  const calls = callChanges(agent, inFixture, [...named, ...tried], retooled);
  const lost = lostHooks(agent, sides);

  const isShown = (side: keyof Sides) => (setting: ConfigEntry) => {
    const { at, file, key } = setting;
    const command = commandOf(setting);
    if (command && guardRegistration(sides[side].host, command, sides[side].cwd)?.moment === "tool") return true;
    if (side === "before" && lost.some(({ hook }) => hook.command === command)) return true;
    if (file.subagent !== undefined && /^(?:tools|disallowedTools)$/.test(key))
      return !retooled.includes(file.subagent) || calls.some(({ subagent }) => subagent === file.subagent);
    return calls.some(
      ({ [side]: { at: decidedAt, cause } }) =>
        decidedAt?.file === at.file &&
        decidedAt.line === at.line &&
        (typeof setting.value !== "string" || valueBehind(cause) === setting.value),
    );
  };
  const unshown = {
    before: changed.before.filter((setting) => !isShown("before")(setting)),
    after: changed.after.filter((setting) => !isShown("after")(setting)),
  };
  return {
    calls,
    rules: ruleChanges(agent, compared()),
    remarks: [
      ...policyRemarks(compared()),
      ...lost.map(
        ({ hook }): Remark => ({
          weight: "weaker",
          says: "Calls no longer meet the hook {}.",
          quotes: [hook.command],
          at: hook.at,
        }),
      ),
      ...remarks,
      ...settingRemarks(agent, unshown, all),
    ],
  };
}

/** What differs for each agent between two revisions of one folder. Nothing of either is run. */
export function compareRevisions(sides: Sides, agents: readonly Agent[]): AgentDiff[] {
  const compared = lazy(() => comparedRules(sides));
  return agents.map((agent) => ({
    agent,
    ...lockChanges(agent, sides, compared),
    context: contextChange(agent, sides),
  }));
}
