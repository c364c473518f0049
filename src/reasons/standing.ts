import type { Agent } from "../agents/agent.ts";
import type { ContextFile } from "../agents/context.ts";
import type { Rung } from "../agents/decision.ts";
import type { Session, ToolCall } from "../agents/session.ts";
import { join } from "../host/paths.ts";
import { installedRungs } from "../install/rungs.ts";
import type { Policy, Rule } from "../policy/policy.ts";
import { climbLadder } from "../trial/ladder.ts";

const SEEN_IN_COMMITS = ["commit", "create", "change", "delete", "write"];

/** Markdown may escape or emphasise a rule's sentence, and wrap it. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();

/** The rungs that carry a rule of the policy for one agent, as things are installed. `cerrojo test` proves them. */
export function rungsOfRule(rule: Rule, policy: Policy, agent: Agent, session: Session): Rung[] {
  const { host, cwd } = session;
  const shell = (command: string): ToolCall | undefined => agent.callFor({ kind: "shell", command }, cwd);
  const meetsGuard = (call = shell("true")): boolean => !!call && climbLadder(agent, session, call).guard === "active";
  const isNative = (call: ToolCall | undefined): boolean => {
    const decision = call && agent.decide(session, call);
    return decision?.rung === "permission" && decision.decision !== "allow" && decision.at !== undefined;
  };
  const says = (files: readonly ContextFile[]): boolean =>
    files.some(({ text }) => lettersOf(text).includes(lettersOf(rule.say)));
  const sampleOf = (pattern: string): string => join(policy.root, pattern.replace(/\*+/g, "x"));
  const { gitHooks, workflows } = installedRungs(host, policy.root);
  const denied = rule.unlessVia.length > 0 ? [] : rule.deny.map(({ effect }) => effect);
  const inCommits = denied.some((effect) => SEEN_IN_COMMITS.includes(effect));
  const onCommit = gitHooks?.["pre-commit"].active && (inCommits || rule.when.includes("commit"));
  const onPush = gitHooks?.["pre-push"].active && (denied.includes("push") || rule.when.includes("push"));
  const isEnforced = policy.mode === "enforce";
  const standing: [Rung, boolean | undefined][] = [
    ["instruction", says(agent.context(session).start)],
    [
      "scoped-rule",
      rule.scope.length > 0 && says(agent.context(session, { touch: rule.scope.map(sampleOf) }).onDemand),
    ],
    ["permission", rule.stops.map(shell).some(isNative)],
    ["guard", isEnforced && (rule.deny.length + rule.ask.length > 0 || rule.when.includes("stop")) && meetsGuard()],
    ["git-hook", isEnforced && !agent.locks.skipsGitHooks && (onCommit || onPush)],
    ["ci", isEnforced && ((workflows.rules && inCommits) || (workflows.checks && rule.when.includes("ci")))],
  ];
  return standing.filter(([, stands]) => stands).map(([rung]) => rung);
}
