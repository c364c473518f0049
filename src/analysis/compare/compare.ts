import type { Action } from "../../effects/action.ts";
import { readText } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { dirname, join, resolve } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents as knownAgents } from "../../knowledge/agents/all.ts";
import { PIN_FILE, POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { guardCommand, startsGuard } from "../../knowledge/policy/registration.ts";
import { GIT_HOOKS } from "../install/locks/hook-manager.ts";
import { TASK_FILES } from "../install/tasks.ts";
import { policyFolders } from "../prove/rules.ts";
import { type CallAnswer, type CallChange, callChanges, valueBehind } from "./calls.ts";
import { candidatesFor } from "./candidates.ts";
import { type ContextChange, contextChange } from "./context.ts";
import { lostHooks } from "./hooks.ts";
import { brokenRemarks, policyRemarks, type Remark, scriptRemarks, settingRemarks } from "./remarks.ts";
import { type ComparedRules, comparedRules, type RuleChange, ruleChanges } from "./rules.ts";
import { type ConfigEntry, commandOf, filesOf, identityOf, settingsOf } from "./settings.ts";
import { both, onBoth, SIDES, type Sides, unmatched } from "./sides.ts";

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
  ...GIT_HOOKS.map((hook) => `.husky/${hook}`),
  ...["lefthook.yml", ".pre-commit-config.yaml"],
];

const differs = (sides: Sides, name: string): boolean => {
  const { before, after } = onBoth(sides, ({ host, cwd }) =>
    readText(host, resolve(cwd, name))?.replaceAll("\r\n", "\n"),
  );
  return before !== after;
};

type LockChanges = Omit<AgentDiff, "agent" | "context">;

const everydayCalls = ({ rules, tries }: ComparedRules): Action[] =>
  rules.flatMap((rule) => tries(rule).harmful.flatMap(({ everyday, action }) => (everyday ? action : [])));

function lockChanges(agent: Agent, sides: Sides, compared: () => ComparedRules): LockChanges {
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

  const inFixture = onBoth(compared().fixtures, ({ session }) => session);
  // An unchanged rule matters too: a changed one may now hide it, or no longer hide it.
  const named = [...both(changed), ...kept].flatMap(candidatesFor);
  const subagents = onBoth(files, (each) => each.flatMap(({ subagent }) => subagent ?? []));
  const altered = new Set(both(changed).map(({ file }) => file.subagent));
  const editedSubagents = subagents.after.filter((name) => altered.has(name) && subagents.before.includes(name));
  const calls = callChanges(agent, inFixture, [...named, ...everydayCalls(compared())], editedSubagents);
  const lost = lostHooks(agent, sides);

  // A setting needs no remark where a changed call or a lost hook already points at it.
  const isShown = (side: keyof Sides, setting: ConfigEntry): boolean => {
    const { at, file, key } = setting;
    const command = commandOf(setting);
    const moment = command && guardCommand(command)?.moment;
    const isFirstOfGuard = moment && !all.before.some((old) => old.key === key && startsGuard(commandOf(old) ?? ""));
    if (moment === "tool" || isFirstOfGuard) return true;
    if (side === "before" && lost.some((hook) => hook.command === command)) return true;
    if (file.subagent !== undefined && /^(?:tools|disallowedTools)$/.test(key))
      return !editedSubagents.includes(file.subagent) || calls.some(({ subagent }) => subagent === file.subagent);
    return calls.some(
      ({ [side]: { at: decidedAt, cause } }) =>
        decidedAt?.file === at.file &&
        decidedAt.line === at.line &&
        (typeof setting.value !== "string" || valueBehind(cause) === setting.value),
    );
  };
  const unshown = onBoth(SIDES, (side) => changed[side].filter((setting) => !isShown(side, setting)));
  const rules = ruleChanges(agent, compared());
  return {
    calls,
    rules,
    remarks: [
      ...policyRemarks(compared(), rules),
      ...lost.map(({ command, at }): Remark => ({ kind: "hook-lost", weight: "weaker", command, at })),
      ...remarks,
      ...settingRemarks(agent, unshown, all),
    ],
  };
}

/** Only the calls that a subfolder's policy decides: the others are compared at the top. */
function subfolderChanges(agent: Agent, compared: ComparedRules): LockChanges {
  const { fixtures } = compared;
  const isOwn = ({ at }: CallAnswer): boolean => at !== undefined && dirname(at.file) === fixtures.after.root;
  const sessions = onBoth(fixtures, ({ session }) => session);
  const calls = callChanges(agent, sessions, everydayCalls(compared), []);
  const rules = ruleChanges(agent, compared);
  return {
    calls: calls.filter(({ before, after }) => isOwn(before) || isOwn(after)),
    rules,
    remarks: policyRemarks(compared, rules),
  };
}

/** The subfolders whose policy, or its pin, is new, gone or changed. */
export const changedPolicyFolders = (sides: Sides): string[] =>
  [...new Set(both(onBoth(sides, ({ host, cwd }) => policyFolders(host, cwd))))].filter((folder) =>
    [POLICY_FILE, PIN_FILE].some((name) => differs(sides, join(folder, name))),
  );

/** What differs for each agent between two revisions of one folder. Nothing of either is run. */
export function compareRevisions(sides: Sides, agents: readonly Agent[]): AgentDiff[] {
  const compared = lazy(() => comparedRules(sides));
  const subfolders = changedPolicyFolders(sides).map((folder) => comparedRules(sides, folder));
  return agents.flatMap((agent) => [
    { agent, ...lockChanges(agent, sides, compared), context: contextChange(agent, sides) },
    ...subfolders.map((rules) => ({ agent, ...subfolderChanges(agent, rules) })),
  ]);
}
