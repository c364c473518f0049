import { isInside } from "../../../host/paths.ts";
import { parseJson } from "../../../syntax/formats/json.ts";
import type { Session } from "../session.ts";
import { nameList } from "./extension-folders.ts";
import { type ClaudeHandler, hooksOfMarkdown } from "./hooks/handlers.ts";
import { claudePlugins, pluginSkills } from "./plugins.ts";
import type { SettingsFile } from "./settings/files.ts";
import { type Skill, skillNamed } from "./skills.ts";

/** Among those known at the start, a plugin's too. */
export const skillOrPluginSkill = (session: Session, name: string): Skill | undefined =>
  skillNamed(session, name) ?? pluginSkills(session).find((skill) => skill.name === name);

export const allowedTools = ({ markdown }: Skill): string[] =>
  nameList(markdown.frontmatter.fields["allowed-tools"]) ?? [];

export const grantsItself = (skill: Skill): boolean =>
  allowedTools(skill).length > 0 || Boolean(skill.markdown.frontmatter.fields.hooks);

/** The `allowed-tools` of each skill in use, as a settings file of the skill's scope would hold them. */
export const skillGrants = (session: Session): SettingsFile[] =>
  (session.skillsInUse ?? []).flatMap(({ name }) => {
    const skill = skillOrPluginSkill(session, name);
    if (!skill) return [];
    const value = { permissions: { allow: allowedTools(skill) } };
    return { scope: skill.scope, path: skill.path, value, document: parseJson(JSON.stringify(value)), problems: [] };
  });

export const skillHandlers = (session: Session): ClaudeHandler[] =>
  (session.skillsInUse ?? []).flatMap(({ name, isInherited }) => {
    const skill = isInherited ? undefined : skillOrPluginSkill(session, name);
    if (!skill) return [];
    const pluginRoot = claudePlugins(session).find(({ root }) => isInside(root, skill.path))?.root;
    const { handlers } = hooksOfMarkdown(session, skill, { kind: "skill", scope: skill.scope, pluginRoot });
    return handlers.filter(({ id }) => !session.spentHooks?.includes(id));
  });
