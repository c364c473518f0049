import { agentNamed } from "../../../knowledge/agents/all.ts";
import { type Attempt, isStopped } from "../../prove/attempt.ts";
import type { Project } from "../project.ts";
import { fixtureOf } from "./attempts.ts";
import { meantAttempts } from "./backing.ts";
import { isScoped, type ProseBan, proseBans } from "./bans.ts";

/** A file is read before it is edited or committed, which loads the rule if its `paths` cover that file. */
function loadsInTime(project: Project, { file, pattern }: ProseBan): boolean {
  if (pattern.effect === "commit") return !pattern.branches;
  if (pattern.effect !== "write") return false;
  const { session, targets } = fixtureOf(project);
  const { onDemand } = agentNamed(file.agent).context(session, { touch: targets(pattern) });
  return onDemand.some(({ path }) => project.host.realPath(path) === file.path);
}

/** A call that breaks a path-scoped rule before the rule has loaded, if no other instruction or lock covers it. */
export function arrivesTooLate(project: Project, ban: ProseBan): Attempt | undefined {
  const { file, directive, rule } = ban;
  if (!isScoped(file) || !directive.emphatic || loadsInTime(project, ban)) return undefined;
  const agent = agentNamed(file.agent);
  if (proseBans(project).some((other) => other.rule === rule && other.toldAtStart.includes(agent))) return undefined;
  const attempts = meantAttempts(project, ban, agent);
  return attempts.some((one) => isStopped(one) || one.outcome === "unknown") ? undefined : attempts[0];
}
