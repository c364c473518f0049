import { memoize } from "../../../host/lazy.ts";
import { basename, isInside } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import { type Attempt, isStopped } from "../../prove/attempt.ts";
import type { Backing } from "../check.ts";
import type { Project } from "../project.ts";
import { everydayAttempts, fixtureOf, isIgnored } from "./attempts.ts";
import { isTask, traitsOf, usesGitDashC } from "./ban.ts";
import { type ProseBan, proseBans } from "./bans.ts";

export const agentsTold = ({ toldAtStart, file }: ProseBan): readonly Agent[] =>
  toldAtStart.length > 0 ? toldAtStart : [agentNamed(file.agent)];

/**
 * A path that is neither there nor ignored may start in some other folder, or be no file at all, so nothing is known of
 * it. A `.env` is expected in any project.
 */
function isUnknownPath(project: Project, { pattern }: ProseBan): boolean {
  if (!traitsOf(pattern).needsKnownPath) return false;
  const { targets, assumed } = fixtureOf(project);
  const isExpected = (path: string): boolean => isIgnored(project)(path) || basename(path).startsWith(".env");
  return targets(pattern).every((path) => assumed.has(path) && isInside(project.root, path) && !isExpected(path));
}

/** The attempts that the sentence is about: not a task, not `git add -f`, and no removal where it says "never edit". */
export const meantAttempts = (project: Project, ban: ProseBan, agent: Agent): Attempt[] =>
  (isUnknownPath(project, ban) ? [] : everydayAttempts(project, agent, ban.rule)).filter(
    ({ try: one }) =>
      !isTask(one) &&
      !one.text.includes("git add -f") &&
      (ban.pattern.effect !== "write" || one.match?.effect.kind === "write"),
  );

/** Whether each thing that the sentence forbids has become a ban, and each ban was tried or is kept out of git. */
function isAllTried(bans: readonly ProseBan[], attempts: readonly (readonly Attempt[])[]): boolean {
  return bans.every(
    ({ directive: { isWhole, deny, ask }, pattern }, index) =>
      isWhole &&
      bans.length === deny.length + ask.length &&
      (traitsOf(pattern).isStoppedByGitignore || attempts[index]?.length !== 0),
  );
}

function backingOf(project: Project, bans: readonly ProseBan[], agent: Agent): Pick<Backing, "backed" | "by"> {
  const each = bans.map((ban) => meantAttempts(project, ban, agent).filter((one) => !usesGitDashC(one.try)));
  const isKeptOut = bans.some(
    ({ pattern }, index) => traitsOf(pattern).isStoppedByGitignore && each[index]?.length === 0,
  );
  const attempts = each.flat();
  const rungs = new Set(attempts.filter(isStopped).flatMap(({ stoppedBy }) => stoppedBy));
  const by: Backing["by"] = [...rungs, ...(isKeptOut ? (["gitignore"] as const) : [])];
  const left = attempts.filter((one) => !isStopped(one));
  if (left.some(({ outcome }) => outcome === "unknown")) return { backed: "unknown", by };
  if (left.length > 0) return { backed: by.length > 0 ? "partly" : "no", by };
  if (by.length === 0) return { backed: "unknown", by };
  return { backed: isAllTried(bans, each) ? "yes" : "partly", by };
}

/** What the agents' own settings and hooks do about each prohibition, in the order written. */
export const backingsIn = memoize((project: Project): Backing[] => {
  const all = proseBans(project);
  return [...new Set(all.map(({ directive }) => directive))].flatMap((directive) => {
    const bans = all.filter((ban) => ban.directive === directive);
    return [...new Set(bans.flatMap(agentsTold))].map((agent) => ({
      at: directive.at,
      sentence: maskSecrets(directive.sentence),
      agent: agent.title,
      ...backingOf(project, bans, agent),
    }));
  });
});
