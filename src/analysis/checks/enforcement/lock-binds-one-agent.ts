import { relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { type Attempt, isStopped } from "../../prove/attempt.ts";
import { describeEnding } from "../../prove/ending.ts";
import { type Claim, defineCheck } from "../check.ts";
import { isDotfilesRepository } from "../dotfiles.ts";
import { denying, withScript, withSettings } from "../examples.ts";
import { policyOf } from "../policy/project-policy.ts";
import type { Project } from "../project.ts";
import { attemptOf, everydayAttempts, isInUse, runsUnasked } from "./attempts.ts";
import { isCostly, isTask } from "./ban.ts";
import { deniedBy, ownLocksOf, proseBans } from "./bans.ts";
import { actionWords, approvalWords, initCommand } from "./wording.ts";

/** One missing lock is enough for a finding, so only this many rules are tried. */
const MOST_TRIED = 20;

interface Escape {
  readonly holder: Agent;
  readonly held: Attempt;
  readonly free: Attempt;
  readonly isSerious: boolean;
}

/** In a sandbox, a command that needs the network, root or git's folder starts and then fails. */
const canFinish = ({ decision, try: { match, text } }: Attempt): boolean =>
  !decision.confinement || text.startsWith("rm ") || (!!match && "path" in match.effect);

/** The calls that a lock stops for another agent, and that nothing stops for `agent`. */
function* escapesOf(project: Project, agent: Agent, rule: Rule, holders: readonly Agent[]): Generator<Escape> {
  for (const holder of holders.filter((other) => other !== agent)) {
    const held = everydayAttempts(project, holder, rule).find(
      (one) => isStopped(one) && one.at && !isTask(one.try) && !one.stoppedBy.includes("git-hook"),
    );
    const free = held && attemptOf(project, agent, rule, held.try);
    if (!held || (free?.outcome !== "runs" && free?.outcome !== "prompted")) continue;
    yield { holder, held, free, isSerious: runsUnasked(free) && canFinish(free) && rule.deny.some(isCostly) };
  }
}

/** Instructions alone may be there for a review bot. Hooks or permissions show that the team means to limit this agent. */
const hasLocksOfItsOwn = (project: Project, agent: Agent): boolean =>
  (ownLocksOf(agent)?.denyBans(project).length ?? 0) > 0 ||
  (agent.configFiles?.(project.session) ?? []).some(
    ({ path, value }) =>
      agent.ownPaths.test(relative(project.root, path)) && (value.hooks ?? value.permission ?? value.permissions),
  );

function claimFor(project: Project, agent: Agent): Claim | undefined {
  const policy = policyOf(project)?.policy;
  const isLeftOut = !!policy?.agents.length && !policy.agents.includes(agent.name);
  const denied = project
    .agentsInUse()
    .filter((other) => other !== agent)
    .flatMap(deniedBy(project));
  const worthLocking = [...denied, ...proseBans(project)].filter(
    (ban) => ban.pattern.effect !== "read" || (isCostly(ban.pattern) && isInUse(project, ban)),
  );
  const rules = new Set([...(isLeftOut ? (policy?.rules ?? []) : []), ...worthLocking.map(({ rule }) => rule)]);
  let found: Escape | undefined;
  for (const rule of [...rules].slice(0, MOST_TRIED)) {
    const escapes = [...escapesOf(project, agent, rule, project.agentsInUse())];
    found = escapes.find(({ isSerious }) => isSerious) ?? found ?? escapes[0];
    if (found?.isSerious) break;
  }
  if (!found?.held.at) return undefined;
  const { holder, held, free } = found;
  const lock = describeEnding(held).replace(/^./, (letter) => letter.toUpperCase());

  return {
    at: found.held.at,
    severity: found.isSerious && (isLeftOut || hasLocksOfItsOwn(project, agent)) ? "warning" : "info",
    message: `${lock} applies only to ${holder.title}. ${agent.title} is also set up here, and can ${actionWords(free)} ${approvalWords(free)}.`,
    fix: isLeftOut
      ? `add "${agent.name}" to \`agents\` in cerrojo.toml, and run \`cerrojo sync\`.`
      : `run ${initCommand(project)}, which writes each lock for every agent.`,
    cause: "another agent",
    agents: [holder, agent],
  };
}

export const lockBindsOneAgent = defineCheck({
  code: "lock-binds-one-agent",
  severity: "warning",
  what: "A lock stops one of the project's agents, and another can do the same thing. It is a warning when the action is hard to undo, and that agent has locks of its own but does not even ask.",
  why: "Each agent reads only its own permissions, so a deny rule in .claude/settings.json means nothing to Codex, Gemini CLI or Copilot.",
  fix: "Have `cerrojo init` write each lock for every agent.",
  find(project) {
    const agents = project.agentsInUse();
    if (agents.length < 2 || isDotfilesRepository(project)) return [];
    // An agent without hooks is skipped: there is no fix to offer.
    return agents.flatMap((agent) => (agent.protocol && claimFor(project, agent)) ?? []);
  },
  fires: {
    "Codex with a hook of its own": {
      ...denying("Read(.env)"),
      ".gitignore": ".env\n",
      ".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}',
    },
    "Codex and a Read rule, as info": { ...denying("Read(.env)"), ".gitignore": ".env\n", ".codex/config.toml": "" },
    "Claude Code and a rule of Codex's": {
      ...withSettings({ permissions: { allow: ["Bash(npm *)"] } }),
      ".codex/rules/team.rules": 'prefix_rule(pattern=["npm", "publish"], decision="forbidden")',
    },
  },
  quiet: {
    "a hook that was not run": { ...withScript("grep -q force && exit 2"), ".codex/config.toml": "" },
    "a hook that only logs": { ...withScript("cat >> log"), ".codex/config.toml": "" },
    "only a template": { ...denying("Read(.env.*)"), ".env.example": "", ".codex/config.toml": "" },
    "an encrypted file": { ...denying("Read(credentials.enc)"), "credentials.enc": "x", ".codex/config.toml": "" },
    "one agent": denying("Read(.env)"),
    "both have the lock": {
      ...denying("Bash(npm publish *)"),
      ".codex/rules/team.rules": 'prefix_rule(pattern=["npm", "publish"], decision="forbidden")',
    },
  },
});
