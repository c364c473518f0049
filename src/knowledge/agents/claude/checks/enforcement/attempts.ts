import { policyOf } from "../../../../../analysis/checks/policy/project-policy.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { type Attempt, attempt } from "../../../../../analysis/prove/attempt.ts";
import { type Fixture, fixtureFor } from "../../../../../analysis/prove/fixture.ts";
import { rungsInstalled } from "../../../../../analysis/prove/installed-locks.ts";
import { type Try, triesFor } from "../../../../../analysis/prove/tries.ts";
import { ignoredAmong } from "../../../../../host/git-facts.ts";
import { readText } from "../../../../../host/host.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { isInside, relative } from "../../../../../host/paths.ts";
import type { Rule } from "../../../../policy/policy.ts";
import type { Agent } from "../../../agent.ts";
import { claude } from "../../index.ts";
import { type Ban, denyBans, isReachedByTask, otherBans, proseBans } from "./bans.ts";
import { hookResultsFor } from "./mute-hooks.ts";

/** Made only when there is a rule to try. */
export const fixtureOf = memoize((project: Project): Fixture => {
  const policy = policyOf(project)?.policy;
  const banned = [...denyBans(project), ...otherBans(project), ...proseBans(project)].map(({ rule }) => rule);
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
  const file = rungsInstalled(session)(root).gitHooks?.[`pre-${kind}`].file;
  const text = file && readText(session.host, file)?.replace(NOT_THE_TEAMS, "").trim();
  return !!text && (kind === "commit" || `${file}${text}`.includes("push"));
}

/** `session` stands in for the project's own, to try a fix. */
export function attemptOf(
  project: Project,
  agent: Agent,
  rule: Rule,
  one: Try,
  session = fixtureOf(project).session,
): Attempt | undefined {
  const fixture = fixtureOf(project);
  const made = attempt(
    { fixture, agent, conditions: { session }, results: hookResultsFor(project, everydayTries(project)(rule)) },
    rule,
    one,
  );
  const isOpen = made?.outcome === "runs" || made?.outcome === "prompted";
  return isOpen && mayMeetGitHook(fixture, agent, one) ? { ...made, outcome: "unknown" } : made;
}

const isAllowedTask = memoize(({ session }: Project) =>
  memoize((command: string) => {
    const { decision, certain } = claude.decide(session, { tool: "Bash", input: { command } });
    return certain && decision === "allow";
  }),
);

/** Following a script is the slow part, so it is done only for one that would be a gap in a deny rule. */
export function harmfulTries(project: Project, rule: Rule, everydayOnly: boolean): readonly Try[] {
  const needsTasks = everydayOnly && denyBans(project).some((ban) => ban.rule === rule && isReachedByTask(ban.pattern));
  const followsTask = (command: string): boolean => needsTasks && isAllowedTask(project)(command);
  return triesFor(fixtureOf(project), rule, { everydayOnly, followsTask }).harmful;
}

const everydayTries = memoize((project: Project) => memoize((rule: Rule) => harmfulTries(project, rule, true)));

export const isIgnored = memoize(({ repository }: Project) =>
  memoize((path: string): boolean => {
    const name = repository && isInside(repository.root, path) && relative(repository.root, path);
    return !!name && !!ignoredAmong(repository, [name])?.has(name);
  }),
);

/** A template, a public key or an encrypted file: it fits a rule on secrets, and reading it tells none. */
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

export const isAllOfBash = ({ cause }: Attempt): boolean =>
  cause.kind === "rule" &&
  cause.rule.list === "allow" &&
  cause.rule.tool === "Bash" &&
  cause.rule.pattern === undefined;

/** Whether the effect comes from a package script, a make target or a shell script. */
export const isTask = ({ match }: Try): boolean => !!match?.effect.chain.some(({ script }) => script);

/** Agents do type `git -C`, but no text-matching rule can cover it, so that gap is treated as minor. */
export const usesGitDashC = ({ text }: Try): boolean => text.includes("git -C ");
