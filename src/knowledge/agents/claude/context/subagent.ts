import { join } from "../../../../host/paths.ts";
import { UserError } from "../../../../host/user-error.ts";
import { namesToTry } from "../../../../syntax/formats/nearest.ts";
import type { ContextFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { isTrue } from "../extension-folders.ts";
import { BUILT_IN_SUBAGENTS } from "../names.ts";
import { subagentOrPluginSubagent } from "../plugins.ts";
import { userFolder } from "../settings/folders.ts";
import { skillNamed } from "../skills.ts";
import { hasTool } from "../subagent-tools.ts";
import { type Subagent, subagentNames } from "../subagents.ts";
import { memoryIndex } from "./memory.ts";

/** How the context differs for a subagent. */
export interface Role {
  /** What comes before and after the instruction files. */
  readonly before: readonly ContextFile[];
  readonly after: readonly ContextFile[];
  keeps(file: ContextFile): boolean;
  /** It is told of skills only with the Skill tool, and of subagents only with Agent. */
  hasTool(tool: "Skill" | "Agent"): boolean;
}

export const MAIN_SESSION: Role = { before: [], after: [], keeps: () => true, hasTool: () => true };
const WITHOUT_INSTRUCTIONS = ["Explore", "Plan"];

export function memoryFolderOf(session: Session, { name, fields }: Subagent): string | undefined {
  const user = userFolder(session);
  const folder = new Map<unknown, string | undefined>([
    ["user", user && join(user, "agent-memory")],
    ["project", join(session.cwd, ".claude/agent-memory")],
    ["local", join(session.cwd, ".claude/agent-memory-local")],
  ]).get(fields.memory);
  return folder && join(folder, name);
}

function ownMemory(session: Session, subagent: Subagent): ContextFile[] {
  const folder = memoryFolderOf(session, subagent);
  return folder ? memoryIndex(session, folder, `the memory of ${subagent.name}`) : [];
}

function builtInRole(session: Session, name: string, delegated: boolean): Role {
  if (!BUILT_IN_SUBAGENTS.includes(name))
    throw new UserError(`Claude Code finds no subagent "${name}" here. ${namesToTry(name, subagentNames(session))}`);
  const isBare = WITHOUT_INSTRUCTIONS.includes(name);
  const hasTool: Role["hasTool"] = (tool) => name !== "statusline-setup" && !(isBare && tool === "Agent");
  return { ...MAIN_SESSION, keeps: () => !(isBare && delegated), hasTool };
}

/** `delegated`: the main session started it. Otherwise it runs as the whole session, with every instruction file. */
export function roleOf(session: Session, name: string, delegated: boolean): Role {
  const subagent = subagentOrPluginSubagent(session, name);
  if (!subagent) return builtInRole(session, name, delegated);
  const { path, scope, markdown, fields } = subagent;
  const prompt: ContextFile = { path, scope, kind: "subagent", why: "its system prompt", text: markdown.body.trim() };
  const preloaded = (delegated ? subagent.skills : []).flatMap((wanted): ContextFile | [] => {
    const skill = skillNamed(session, wanted);
    const why = "named in its skills";
    return skill ? { path: skill.path, scope: skill.scope, kind: "skill", why, text: skill.markdown.body } : [];
  });
  return {
    before: [prompt, ...ownMemory(session, subagent)],
    after: preloaded,
    keeps: (file) => file.scope === "managed" || !(delegated && isTrue(fields.omitClaudeMd)),
    hasTool: (tool) => hasTool(subagent, tool),
  };
}
