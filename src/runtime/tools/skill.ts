import * as v from "valibot";
import { pluginSkills } from "../../agents/claude/plugins.ts";
import { isOfferedToModel, type Skill, skillNamed, skillsIn } from "../../agents/claude/skills.ts";
import { basename, dirname, join } from "../../host/paths.ts";
import type { Worker } from "../worker.ts";
import { defineTool } from "./tool.ts";

export function findSkill({ session, instructions }: Worker, name: string): Skill | undefined {
  // A subfolder's skill counts once a read there has listed it.
  const nested = [...instructions.listed.values()]
    .filter(({ kind, path }) => kind === "skill" && basename(dirname(path)) === name)
    .flatMap(({ path, scope }) => (scope === "project" ? skillsIn(session.host, join(path, "../../.."), scope) : []))
    .flatMap((found) => ("reason" in found ? [] : found));
  return skillNamed(session, name) ?? [...pluginSkills(session), ...nested].find((one) => one.name === name);
}

function skillText({ name, path, markdown: { body } }: Skill, args: string): string {
  const words = args.split(/\s+/);
  const filled = body.replace(/\$ARGUMENTS(?:\[(\d+)\])?|\$\{CLAUDE_SKILL_DIR\}/g, (whole, index?: string) =>
    whole.startsWith("${") ? dirname(path) : index ? (words[Number(index)] ?? "") : args,
  );
  const unused = args && !body.includes("$ARGUMENTS") ? `\n\nArguments: ${args}` : "";
  return `The skill ${name}, whose files are in ${dirname(path)}:\n\n${filled.trim()}${unused}`;
}

/** The text goes as a message of its own, since a result may be cut. */
export function loadSkill(worker: Worker, found: Skill, args: string): void {
  worker.tell(skillText(found, args));
  worker.emit({ type: "loaded", files: [found.path] });
  if (found.markdown.frontmatter.fields.hooks) worker.notice(`The hooks in the skill ${found.name} are not run.`);
}

export const skill = defineTool({
  name: "Skill",
  description: "Loads the instructions of one of the listed skills.",
  input: { skill: v.string(), args: v.optional(v.string()) },
  run({ skill: name, args = "" }, { worker }) {
    const found = findSkill(worker, name.replace(/^\//, ""));
    if (!found) throw new Error(`There is no skill ${name}.`);
    if (!isOfferedToModel(found)) throw new Error(`Only a person can start the skill ${name}.`);
    loadSkill(worker, found, args);
    return `The instructions of ${found.name} follow.`;
  },
});
