import { isIgnoredByGit } from "../../../host/git-facts.ts";
import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { type Attempt, attempt } from "../../prove/attempt.ts";
import { type Fixture, fixtureFor } from "../../prove/fixture.ts";
import { rungsInstalled } from "../../prove/installed-locks.ts";
import { type Try, triesFor } from "../../prove/tries.ts";
import { policyOf } from "../policy/project-policy.ts";
import type { Project } from "../project.ts";
import { type Ban, traitsOf } from "./ban.ts";
import { deniedBy, ownLocksOf, proseBans } from "./bans.ts";
import { ownLocks } from "./of-agents.ts";

/** The files and policy on which all bans are tried. */
export const fixtureOf = memoize((project: Project): Fixture => {
  const policy = policyOf(project)?.policy;
  const banned = [...project.agentsInUse().flatMap(deniedBy(project)), ...proseBans(project)].map(({ rule }) => rule);
  const rules = [...new Set([...banned, ...(policy?.rules ?? [])])];
  return fixtureFor(project.session, { root: project.root, rules, policy });
});

/** A script's first line, and the lines that start the guard, whose answer is known. */
const NOT_THE_TEAMS = /^#!.*|# cerrojo:begin[\s\S]*?# cerrojo:end/g;

/** The team's git hook may stop the call in any clone that installs the hook, even if this clone has not. */
function mayMeetGitHook({ root, session }: Fixture, agent: Agent, { match, effects }: Try): boolean {
  const kind = match?.effect.kind;
  if ((kind !== "commit" && kind !== "push") || agent.locks.skipsGitHooks) return false;
  if (effects.some((effect) => effect.kind === "skip-hooks")) return false;
  const file = rungsInstalled(session.host)(root).gitHooks?.[`pre-${kind}`].file;
  const text = file && readText(session.host, file)?.replace(NOT_THE_TEAMS, "").trim();
  return !!text && (kind === "commit" || `${file}${text}`.includes("push"));
}

/** Pass another `session` to try the call with a proposed fix in place. */
export function attemptOf(
  project: Project,
  agent: Agent,
  rule: Rule,
  one: Try,
  session = fixtureOf(project).session,
): Attempt | undefined {
  const fixture = fixtureOf(project);
  const results = ownLocksOf(agent)?.hookResults(project, everydayTries(project)(rule));
  const made = attempt({ fixture, agent, conditions: { session }, results }, rule, one);
  const isOpen = made?.outcome === "runs" || made?.outcome === "prompted";
  return isOpen && mayMeetGitHook(fixture, agent, one) ? { ...made, outcome: "unknown" } : made;
}

const isAllowedTask = memoize(({ session }: Project) =>
  memoize((agent: Agent) =>
    memoize((command: string) => {
      const call = agent.callFor({ kind: "shell", command }, session.cwd);
      const made = call && agent.decide(session, call);
      return made?.certain === true && made.decision === "allow";
    }),
  ),
);

/** Following a script is slow, so we follow only those that are allowed and could bypass a deny rule. */
export function harmfulTries(project: Project, rule: Rule, everydayOnly: boolean): readonly Try[] {
  const deniers = ownLocks.filter(
    ({ denyBans }) =>
      everydayOnly && denyBans(project).some((ban) => ban.rule === rule && traitsOf(ban.pattern).isReachedByTask),
  );
  const followsTask = (command: string): boolean => deniers.some(({ agent }) => isAllowedTask(project)(agent)(command));
  return triesFor(fixtureOf(project), rule, { everydayOnly, followsTask }).harmful;
}

const everydayTries = memoize((project: Project) => memoize((rule: Rule) => harmfulTries(project, rule, true)));

export const isIgnored = memoize(({ repository }: Project) =>
  memoize((path: string) => isIgnoredByGit(repository, path)),
);

/** A template, a public key or an encrypted file: its name fits a rule on secrets, but it reveals none. */
const isHarmless = (path: string): boolean => /\.(?:example|sample|template|dist|pub|enc|gpg|age)$/.test(path);

/** Whether the project has, or expects, a file that the ban is about. Many deny lists are pasted whole. */
export const isInUse = (project: Project, { pattern }: Ban): boolean =>
  fixtureOf(project)
    .targets(pattern)
    .some((path) => {
      if (isHarmless(path)) return false;
      const isThere = ["", ".example", ".sample", ".template"].some((end) => project.host.stat(path + end));
      return isThere || (path.endsWith("/.env") && isIgnored(project)(path));
    });

const attemptsIn = memoize((project: Project) =>
  memoize((agent: Agent) =>
    memoize((rule: Rule) => everydayTries(project)(rule).flatMap((one) => attemptOf(project, agent, rule, one) ?? [])),
  ),
);

/** The outcome of each common spelling of the forbidden action, the shortest first. */
export const everydayAttempts = (project: Project, agent: Agent, rule: Rule): readonly Attempt[] =>
  attemptsIn(project)(agent)(rule);

export const runsUnasked = ({ outcome }: Attempt): boolean => outcome === "runs";

export const allowsWholeTool = ({ cause }: Attempt): boolean =>
  cause.kind === "rule" && cause.rule.list === "allow" && cause.rule.pattern === undefined;

export const isAllOfBash = (one: Attempt): boolean => allowsWholeTool(one) && one.try.action.kind === "shell";
