import { filesMatching } from "../../../host/file-list.ts";
import { memoize } from "../../../host/lazy.ts";
import { dirname, join, relative } from "../../../host/paths.ts";
import { TEAM_FILE_NAMES } from "../../../knowledge/agents/all.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { type InstructionFile, instructionFiles, instructionsAmong, isSampleFolder } from "../instruction-files.ts";
import { textOf } from "../manifests.ts";
import type { Project } from "../project.ts";
import { parentOf } from "./tree.ts";

const SHELVED = /(?:^|\/)[._]?(?:archived?|deprecated|backups?|old|versioned_docs)\/(?!SKILL\.md$)/i;
/** A page's notice about itself: "HISTORICAL: do not follow", "This runbook is superseded". */
const RECORD =
  /^(?:description:|status:)?[^\w\n]*(?:status\W+)?(?:(?:historical(?: record| document| note)?|superseded|archived|deprecated|obsolete|retired|históric[oa]|obsolet[oa])(?: by\b| *[^\w\s])|this (?:file|document|page|skill|command|agent|runbook|guide|plan) (?:is|has been) (?:now |an? |kept (?:only )?(?:as an? |for ))?(?:historical|superseded|archived|deprecated|obsolete|retired|record))|^# .*[([](?:historical|superseded|archived|deprecated|obsolete)[)\]]/im;
const GENERIC =
  /\b(?:universal|generic|(?:project|framework|language|stack)-agnostic)\b|\b(?:any|every|all|cualquier) (?:[\w.-]+ ){0,2}(?:projects?|repos?|repositor(?:y|ies)|codebases?|proyecto)\b/i;
/** Directly in such a folder, AGENTS.md explains the samples. Deeper down, it is part of one. */
const isAboutSamples = (path: string): boolean =>
  TEAM_FILE_NAMES.some((name) => path.endsWith(`/${name}`)) &&
  /(?:^|\/)(?:examples|samples|fixtures|testdata)\/[^/]+$/.test(path);

export const isShelved = (path: string): boolean => SHELVED.test(path);

/** It is called for one task, so the files that it names are often that task's own. */
export const isPrompt = ({ kind }: InstructionFile): boolean =>
  kind === "skill" || kind === "command" || kind === "subagent";

/** The instructions and rules of the repository's root, which are seldom about any other project. */
export const isMainPage = ({ root }: Project, file: InstructionFile): boolean => !isPrompt(file) && file.base === root;

/** The frontmatter, and the text before the first section. */
const openingOf = ({ markdown: { text, bodyStart, body } }: InstructionFile): string =>
  text.slice(0, Math.min(bodyStart, 1000)) + body.slice(0, 400).split(/^## /m)[0];

/** A rule or prompt that says it holds for any project. What it names may have existed here by chance. */
export const isGeneric = memoize(
  (file: InstructionFile) => file.kind !== "instructions" && GENERIC.test(openingOf(file)),
);

/** A skill that an installer copied in, and listed in its own file. */
export function isInstalledSkill(project: Project, { kind, path }: InstructionFile): boolean {
  const name = kind === "skill" && /\/skills\/([^/]+)\//.exec(path)?.[1];
  return !!name && ["skills-lock.json", "boost.json"].some((list) => textOf(project, list).includes(`"${name}"`));
}

function pageAt(
  project: Project,
  name: string,
  { kind, agent, base }: Pick<InstructionFile, "kind" | "agent" | "base">,
): InstructionFile[] {
  const foundAs = join(project.root, name);
  const path = project.host.realPath(foundAs);
  const markdown = path === foundAs ? readMarkdown(project.host, path) : undefined;
  return markdown ? [{ kind, agent, base, path: foundAs, foundAs, markdown }] : [];
}

const notesOnSamples = (project: Project): InstructionFile[] =>
  instructionsAmong(project.files())
    .filter((name) => isAboutSamples(name) && !isSampleFolder(parentOf(parentOf(name))))
    .flatMap((name) =>
      pageAt(project, name, { kind: "instructions", agent: "shared", base: join(project.root, parentOf(name)) }),
    );

/** Such a page may itself be a sample, so only git's word counts against it. */
export const isAmongSamples = ({ path }: InstructionFile): boolean => isAboutSamples(path);

/** Commands and skills in a folder of one test are its input or output. */
const isFixture = ({ root }: Project, file: InstructionFile): boolean =>
  isPrompt(file) && /(?:^|\/)tests?\/[^/]+$/.test(relative(root, file.base));

/** The instructions that the team keeps up. It knows that those it has shelved, or marked as a record, are stale. */
export const filesInUse = memoize((project: Project): readonly InstructionFile[] =>
  [...instructionFiles(project), ...notesOnSamples(project)].filter(
    (file) =>
      !isShelved(relative(project.root, file.path)) && !RECORD.test(openingOf(file)) && !isFixture(project, file),
  ),
);

const SKILL_PAGE = /skills\/.*\.md$/s;
const skillPagesAmong = (files: readonly string[]): string[] =>
  filesMatching(files, SKILL_PAGE).filter((file) => !isSampleFolder(file.replace(/skills\/[^/]+/, "")));

/** The other pages in a skill's folder, which the agent opens when the skill sends it there. */
export const supportingPages = memoize((project: Project): { skill: InstructionFile; page: InstructionFile }[] => {
  const known = new Set(instructionFiles(project).map(({ path }) => path));
  const skills = new Map(
    filesInUse(project)
      .filter(({ kind }) => kind === "skill")
      .map((skill) => [dirname(skill.path), skill]),
  );
  return (skills.size > 0 ? skillPagesAmong(project.files()) : []).flatMap((name) => {
    const skill = skills.get(join(project.root, /.*skills\/[^/]+/.exec(name)?.[0] ?? ""));
    if (!skill || known.has(join(project.root, name)) || isShelved(name)) return [];
    return pageAt(project, name, skill)
      .filter((page) => !RECORD.test(openingOf(page)))
      .map((page) => ({ skill, page }));
  });
});
