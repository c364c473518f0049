import { memoize } from "../../../../host/lazy.ts";
import { join, relative } from "../../../../host/paths.ts";
import type { ContextFile, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import type { DroppedExtension } from "../extension-folders.ts";
import { pluginSkills, pluginSubagents } from "../plugins.ts";
import { pathScopeOf } from "../rules.ts";
import { usesSource } from "../settings/files.ts";
import { claudeSkills, isOfferedToModel, type Skill, skillDescription, skillsIn } from "../skills.ts";
import { claudeSubagents, type Subagent } from "../subagents.ts";
import { foldersDownTo, triggerPath } from "./on-demand.ts";

const asSkipped = ({ path, reason, why, line, winner }: DroppedExtension): SkippedFile => ({
  path,
  reason,
  why: `It is not used, because ${why}.`,
  cause: winner ? { file: winner, line: 1 } : line > 1 ? { file: path, line } : undefined,
});

const subagentEntry = ({ name, description, tools, path, scope }: Subagent): ContextFile => {
  const text = `- ${name}: ${description} (Tools: ${tools?.join(", ") || "All tools"})`;
  return { path, scope, kind: "subagent", why: `subagent ${name}`, text };
};

/** A run asks again at each file that it touches. */
const skillEntry = memoize((skill: Skill): ContextFile => {
  const { name, kind, path, scope } = skill;
  return {
    path,
    scope,
    kind: "skill",
    why: `${kind} ${name}`,
    text: `- ${name}: ${skillDescription(skill).replaceAll("<", "&lt;").replaceAll(">", "&gt;")}`,
  };
});

/** The descriptions that the model is offered, once it has read `touched`. */
export function listing(
  session: Session,
  touched: readonly string[],
): { listed: ContextFile[]; skipped: SkippedFile[] } {
  const { host, cwd } = session;
  const [subagents, skills] = [claudeSubagents(session), claudeSkills(session)];
  const reads = touched.flatMap((path) => triggerPath(session, path) ?? []);
  const folders = new Set(usesSource(session, "project") ? reads.flatMap((path) => foldersDownTo(cwd, path)) : []);
  const nested = [...folders].flatMap((folder) => skillsIn(host, join(folder, ".claude"), "project"));
  const skipped = [...subagents.dropped, ...skills.dropped].map(asSkipped);
  const listed = [...subagents.active, ...pluginSubagents(session)].map(subagentEntry);
  for (const skill of [...skills.active, ...pluginSkills(session), ...nested]) {
    const { path } = skill;
    const paths = "markdown" in skill ? pathScopeOf(skill.markdown) : undefined;
    if ("reason" in skill) skipped.push(asSkipped(skill));
    else if (!isOfferedToModel(skill)) {
      skipped.push({ path, reason: "user-only", why: "Only a person can start it: disable-model-invocation is set." });
    } else if (paths && !reads.some((read) => paths.matches(relative(cwd, read)))) {
      const patterns = paths.patterns.map(({ written }) => written).join(", ");
      skipped.push({ path, reason: "waiting", why: `It is listed after a read of ${patterns}.` });
    } else listed.push(skillEntry(skill));
  }
  return { listed, skipped: skipped.map((file) => ({ ...file, isExtension: true })) };
}
