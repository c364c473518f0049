import { committedText } from "../../../host/git-facts.ts";
import type { Host } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import type { ExtensionKind, ExtensionSupport } from "../agent.ts";
import { words } from "../shared/words.ts";
import { BUILT_IN_SUBAGENTS } from "./names.ts";
import { filesAmongRules } from "./rules.ts";
import { setting } from "./settings/files.ts";
import { claudeSkills } from "./skills.ts";
import { claudeSubagents } from "./subagents.ts";

/** A project may have deleted its own command of one of these names, now that the client ships it. */
export const BUILT_IN_COMMANDS = words(`
  add-dir agents batch branch btw bug clear code-review commit compact config context cost debug diff doctor effort exit
  export fast feedback fork goal help hooks init insights login logout loop mcp memory model permissions plan plugin
  pr-comments release-notes rename resume review rewind run sandbox schedule security-review simplify skills stats status
  statusline tasks theme todos usage verify`);

const extensionFiles = (host: Host, folder: string): string[] => [
  ...filesAmongRules(host, join(folder, "rules")),
  ...["agents", "commands"].flatMap((name) => [...walk(host, join(folder, name), { followLinks: true })]),
  ...host
    .list(join(folder, "skills"))
    .map(({ name }) => join(folder, "skills", name, "SKILL.md"))
    .filter((path) => host.stat(path)),
];

function placesFor(kind: ExtensionKind, name: string): string[] {
  if (kind === "subagent") return [`.claude/agents/${name}.md`];
  return [`.claude/skills/${name}/SKILL.md`, `.claude/commands/${name.replaceAll(":", "/")}.md`];
}

export const claudeExtensions: ExtensionSupport = {
  folder: ".claude",
  subfolders: ["rules", "skills", "agents", "commands"],
  skillVariable: "CLAUDE_SKILL_DIR",
  filesIn: extensionFiles,
  placesFor,
  defined: (session, kind) =>
    (kind === "subagent" ? claudeSubagents : claudeSkills)(session).active.map(({ name }) => name),
  builtIn: [...BUILT_IN_COMMANDS, ...BUILT_IN_SUBAGENTS],
  gainedPlugins(session, commit) {
    const settings = join(session.cwd, ".claude/settings.json");
    const textAt = (earlier: string) => committedText(session.host.repository(session.cwd), settings, earlier);
    const plugins = setting(session, ["enabledPlugins"])?.value;
    return Object.keys(plugins ?? {}).some((name) => !(textAt(`${commit}~5`) ?? textAt(`${commit}^`))?.includes(name));
  },
};
