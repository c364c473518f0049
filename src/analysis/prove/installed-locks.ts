import { type Host, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { isInside, join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { ContextFile } from "../../knowledge/agents/context.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import {
  isContentPattern,
  isGuarded,
  isMessagePattern,
  type Policy,
  type Rule,
} from "../../knowledge/policy/policy.ts";
import type { HookMoment } from "../../knowledge/policy/registration.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { decideCall } from "../decide/decide-call.ts";
import { installedRungs } from "../install/rungs.ts";
import { plainCommand } from "./plain-calls.ts";

/** Looser than `registersGuard`, since some clients allow comments in their settings. */
const registrationAt = (moment: HookMoment): RegExp =>
  new RegExp(`cerrojo(/guard\\.\\w+\\\\?["']?| guard) ${moment}\\b`);

const lettersOfFile = memoize(({ text }: ContextFile) => lettersOf(text));
const startFiles = memoize((session: Session) => memoize((agent: Agent) => agent.context(session).start));

export const rungsInstalled = memoize((host: Host) => memoize((root: string) => installedRungs(host, root)));

const isGuardActive = memoize((session: Session) =>
  memoize((policy: Policy) =>
    memoize((agent: Agent): boolean => {
      const call = plainCommand(agent, session.cwd);
      return !!call && decideCall(agent, session, call, { policy }).guard === "active";
    }),
  ),
);

const present = (rungs: readonly [Rung, boolean | undefined][]): Rung[] =>
  rungs.filter(([, isThere]) => isThere).map(([rung]) => rung);

/** The rungs on which the agent is told the rule. */
export function rungsThatTell(rule: Rule, root: string, agent: Agent, session: Session): Rung[] {
  const says = (files: readonly ContextFile[]): boolean =>
    // A rule that was read from a file may join a sentence to its heading.
    files.some(
      (file) =>
        file.path === rule.at.file ||
        file.path === (rule.from && join(root, rule.from)) ||
        lettersOfFile(file).includes(lettersOf(rule.say)),
    );
  const touch = rule.scope.map((pattern) => join(root, pattern.replace(/\*+/g, "x")));
  return present([
    ["instruction", says(startFiles(session)(agent))],
    ["scoped-rule", touch.length > 0 && says(agent.context(session, { touch }).onDemand)],
  ]);
}

/** Which of the guard, git's hooks and CI enforce a rule of the policy. */
export function rungsThatLock(rule: Rule, policy: Policy, agent: Agent, session: Session): Rung[] {
  if (policy.mode !== "enforce") return [];
  // The locks of a project also carry the policies of its subfolders.
  const root = isInside(session.cwd, policy.root) ? session.cwd : policy.root;
  const meetsGuard = (): boolean => isGuardActive(session)(policy)(agent);
  const isRegistered = (moment: HookMoment): boolean =>
    registrationAt(moment).test(readText(session.host, join(root, agent.locks.hooks?.file ?? "")) ?? "");
  const runsCheck =
    (rule.when.includes("stop") && isRegistered("stop")) || (rule.when.includes("edit") && isRegistered("after"));
  const { gitHooks, workflows } = rungsInstalled(session.host)(root);
  const denied = rule.unlessVia.length > 0 ? [] : rule.deny;
  const seen = denied.map((pattern) => (isContentPattern(pattern) ? "commit" : manualOf(pattern).seenByGit?.(pattern)));
  const inCommits = seen.includes("commit") || rule.require.length > 0;
  const isOnMessages = denied.length > 0 && denied.every(isMessagePattern);
  const onCommit =
    gitHooks?.[isOnMessages ? "commit-msg" : "pre-commit"].active && (inCommits || rule.when.includes("commit"));
  const onPush = gitHooks?.["pre-push"].active && (seen.includes("push") || rule.when.includes("push"));
  return present([
    ["guard", (isGuarded(rule) || runsCheck) && meetsGuard()],
    ["git-hook", !agent.locks.skipsGitHooks && (onCommit || onPush)],
    ["ci", (workflows.rules && inCommits) || (workflows.checks && rule.when.includes("ci"))],
  ]);
}

/** The rungs that carry a rule of the policy for one agent, as things are installed. `cerrojo test` proves them. */
export function rungsOfRule(rule: Rule, policy: Policy, agent: Agent, session: Session): Rung[] {
  const isNative = (command: string): boolean => {
    const call = agent.callFor({ kind: "shell", command }, session.cwd);
    const decision = call && agent.decide(session, call);
    return decision?.rung === "permission" && decision.decision !== "allow" && decision.at !== undefined;
  };
  return [
    ...rungsThatTell(rule, policy.root, agent, session),
    ...present([["permission", rule.stops.some((example) => typeof example === "string" && isNative(example))]]),
    ...rungsThatLock(rule, policy, agent, session),
  ];
}
