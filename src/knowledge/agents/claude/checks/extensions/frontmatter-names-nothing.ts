import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { skillWith, subagentWith } from "../../../../../analysis/checks/examples.ts";
import { workflowTexts } from "../../../../../analysis/checks/manifests.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { standingFiles } from "../../../../../analysis/checks/standing-files.ts";
import { inCode } from "../../../../../analysis/checks/wording.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { BUILT_IN_COMMANDS } from "../../extensions.ts";
import { BUILT_IN_SUBAGENTS } from "../../names.ts";
import { setting } from "../../settings/files.ts";
import { claudeSkills } from "../../skills.ts";
import { claudeSubagents } from "../../subagents.ts";
import { placeOfKey, projectSkills, projectSubagents } from "./found.ts";

const advice = (name: string, known: readonly string[], create: string): string => {
  const nearest = nearestName(name, known);
  return nearest ? `write \`${nearest}\`.` : `add ${create}, or remove the name.`;
};

const INSTALLS_ELSEWHERE = /plugin(?:_marketplaces| install| marketplace)|~\/\.claude\/(?:skills|agents)/;

/** Whether the settings, the instructions or a workflow take skills and subagents from outside the project. */
const usesPlugins = memoize(
  (project: Project): boolean =>
    Object.values(fieldsOf(setting(project.session, ["enabledPlugins"])?.value)).includes(true) ||
    standingFiles(project).some(({ markdown }) => INSTALLS_ELSEWHERE.test(markdown.body)) ||
    workflowTexts(project).some((text) => INSTALLS_ELSEWHERE.test(text)),
);

export const frontmatterNamesNothing = defineCheck({
  code: "frontmatter-names-nothing",
  severity: "warning",
  what: "A skill with `context: fork` names a subagent, or a subagent preloads a skill, that the project does not define.",
  why: "The skill then runs in a general-purpose subagent without the prompt and tool limits that were meant, and the subagent starts without the skill's text.",
  fix: "Correct the name, or add the missing file.",
  *find(project): Generator<Claim> {
    const [subagents, skills] = [projectSubagents(project).active, projectSkills(project).active];
    const agentNames = [
      ...[...subagents, ...claudeSubagents(project.session).active].map(({ name }) => name),
      ...BUILT_IN_SUBAGENTS,
    ];
    const skillNames = [...skills, ...claudeSkills(project.session).active].flatMap(({ name, markdown }) => [
      name,
      String(markdown.frontmatter.fields.name),
    ]);
    // A name with a colon is a plugin's. Where plugins are on, any other may be too, so only a misspelling counts.
    const isMissing = (name: string, known: readonly string[]): boolean =>
      /^[\w-]+$/.test(name) &&
      !known.includes(name) &&
      (!usesPlugins(project) || nearestName(name, known) !== undefined);
    for (const skill of skills) {
      const { agent, context } = skill.markdown.frontmatter.fields;
      if (context !== "fork" || typeof agent !== "string" || !isMissing(agent, agentNames)) continue;
      yield {
        at: placeOfKey(project, skill, "agent"),
        cause: "subagent",
        change: "define it",
        message: `The ${skill.kind} ${skill.name} asks to run in the subagent \`${agent}\`, which this project does not have.`,
        fix: advice(agent, agentNames, `.claude/agents/${agent}.md`),
      };
    }
    for (const subagent of subagents) {
      const missing = subagent.skills.filter((name) => isMissing(name, [...skillNames, ...BUILT_IN_COMMANDS]));
      if (!missing[0]) continue;
      yield {
        at: placeOfKey(project, subagent, "skills"),
        cause: "skill",
        change: "define it",
        message: `The subagent ${subagent.name} starts without ${missing.map(inCode).join(", ")}: this project has no such skill.`,
        fix: advice(missing[0], skillNames, `.claude/skills/${missing[0]}/SKILL.md`),
      };
    }
  },
  fires: {
    "a fork": skillWith("context: fork\nagent: developer"),
    "a preloaded skill": { ...subagentWith("skills: [deplyo]"), ...skillWith("description: Deploys.") },
  },
  quiet: {
    "a skill of the client's own": subagentWith("skills: security-review"),
    "the default": skillWith("context: fork"),
    "built in": skillWith("context: fork\nagent: Explore"),
    "a plugin's": subagentWith("skills: [tools:deploy]"),
    "perhaps a plugin's": {
      ...subagentWith("skills: [deploy]"),
      ".claude/settings.json": '{ "enabledPlugins": { "tools@acme": true } }',
    },
    "a workflow installs plugins": {
      ...subagentWith("skills: [deploy]"),
      ".github/workflows/a.yml": "plugin_marketplaces: https://example.com/tools.git",
    },
    "the instructions send people to HOME": {
      ...subagentWith("skills: [deploy]"),
      "CLAUDE.md": "Copy our skills to ~/.claude/skills/.",
    },
    defined: { ...subagentWith("skills: deploy"), ...skillWith("context: fork\nagent: reviewer") },
  },
});
