import * as v from "valibot";
import { basename, dirname, join } from "../../../host/paths.ts";
import {
  grantsItself,
  isOfferedToModel,
  type Skill,
  skillOrPluginSkill,
  skillsIn,
} from "../../../knowledge/agents/claude/runtime.ts";
import type { Worker } from "../worker.ts";
import { defineTool } from "./tool.ts";

export function findSkill({ session, instructions }: Worker, name: string): Skill | undefined {
  // A subfolder's skill counts once a read there has listed it.
  const nested = [...instructions.listed.values()]
    .filter(({ kind, path }) => kind === "skill" && basename(dirname(path)) === name)
    .flatMap(({ path, scope }) => (scope === "project" ? skillsIn(session.host, join(path, "../../.."), scope) : []))
    .flatMap((found) => ("reason" in found ? [] : found));
  return skillOrPluginSkill(session, name) ?? nested.find((one) => one.name === name);
}

function skillText({ name, path, markdown: { body } }: Skill, args: string): string {
  const words = args.match(/\S+/g) ?? [];
  const filled = body.replace(/\$(?:ARGUMENTS(?:\[(\d+)\])?|(\d+)\b)/g, (whole, index?: string, bare?: string) => {
    // With no such argument, `$5` is more likely a price or a line of awk.
    if (bare) return words[Number(bare)] ?? whole;
    return index ? (words[Number(index)] ?? "") : args;
  });
  const unused = args && filled === body ? `\n\nArguments: ${args}` : "";
  const text = filled.replaceAll("${CLAUDE_SKILL_DIR}", () => dirname(path)).trim();
  return `The skill ${name}, whose files are in ${dirname(path)}:\n\n${text}${unused}`;
}

/** The text goes as a message of its own, since a result may be cut. */
export function loadSkill(worker: Worker, found: Skill, args: string): void {
  worker.tell(skillText(found, args));
  worker.emit({ type: "loaded", files: [found.path] });
  if (!grantsItself(found)) return;
  const { name } = found;
  const others = (worker.session.skillsInUse ?? []).filter((one) => one.name !== name);
  // The gate does not know a subfolder's skill, so nobody has been asked about what it grants.
  if (skillOrPluginSkill(worker.session, name)) worker.amendSession({ skillsInUse: [...others, { name }] });
  else worker.notice(`The skill ${name} is a subfolder's, so its hooks and \`allowed-tools\` are left out.`);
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
