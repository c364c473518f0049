import { instructionFiles } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { basename, join } from "../../../../../host/paths.ts";
import type { Place } from "../../../../../syntax/formats/place.ts";
import type { Markdown } from "../../../../../syntax/markdown/markdown.ts";
import { type DroppedExtension, type Extensions, firstOfEachName } from "../../extension-folders.ts";
import { commandsIn, type Skill, skillsIn } from "../../skills.ts";
import { type Subagent, subagentsIn } from "../../subagents.ts";
import { dotClaudeFolders } from "../instructions/claude-files.ts";

function inEveryFolder<T extends Skill | Subagent>(
  find: (project: Project, folder: string) => (T | DroppedExtension)[],
) {
  return memoize((project: Project): Extensions<T> => {
    const each = dotClaudeFolders(project).map((folder) => firstOfEachName<T>(find(project, folder)));
    return { active: each.flatMap(({ active }) => active), dropped: each.flatMap(({ dropped }) => dropped) };
  });
}

/** Collects from every `.claude` folder, since a nested one serves an agent that starts there. */
export const projectSubagents = inEveryFolder(({ host }, folder) =>
  subagentsIn(host, join(folder, "agents"), "project"),
);

export const projectSkills = inEveryFolder(({ host }, folder) => [
  ...skillsIn(host, folder, "project"),
  ...commandsIn(host, folder, "project"),
]);

/** The file to edit, which a link may lead to. */
export const realFile = ({ host }: Project, path: string): string => host.realPath(path) ?? path;

export const placeOfKey = (project: Project, owner: { path: string; markdown: Markdown }, key: string): Place => ({
  file: realFile(project, owner.path),
  line: owner.markdown.frontmatter.lineOf([key]),
});

export const subagentsAndSkills = (project: Project): (Subagent | Skill)[] => [
  ...projectSubagents(project).active,
  ...projectSkills(project).active,
];

/** A README-like page, or a fragment that the files beside it share. */
export const isDocumentation = (path: string): boolean =>
  /^(?:_|readme|index|docs?\.)|\.(?:example|sample)\.|template|guide|overview|catalog/i.test(basename(path)) ||
  /^[^a-z]+\.md$/.test(basename(path));

/** Whether an instruction file sends the agent to this file by its name, so that it is read all the same. */
export const isReadByName = (project: Project, path: string): boolean =>
  instructionFiles(project).some((file) => file.path !== path && file.markdown.body.includes(basename(path)));
