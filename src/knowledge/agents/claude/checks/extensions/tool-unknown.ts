import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { skillWith, subagentWith } from "../../../../../analysis/checks/examples.ts";
import { instructionFiles } from "../../../../../analysis/checks/instruction-files.ts";
import { anyOf } from "../../../../../analysis/checks/rule-patterns.ts";
import { isInstalledSkill } from "../../../../../analysis/checks/stale/files-in-use.ts";
import { nameList } from "../../extension-folders.ts";
import { isKnownTool, TOOLS } from "../../names.ts";
import { toolOfEntry } from "../../subagent-tools.ts";
import { FORMER_TOOLS, mayBeNewer, toolMeantBy } from "../names.ts";
import { placeOfKey, projectSkills, projectSubagents } from "./found.ts";

/** Undefined for a name that a newer client may know: its tools are all written like `WebFetch`. */
function faultOf(name: string): { meant?: string } | undefined {
  if (isKnownTool(name) || FORMER_TOOLS.includes(name) || !/^\w[\w/.:-]*$/.test(name)) return undefined;
  const meant = toolMeantBy(name);
  return meant || !/^[A-Z][A-Za-z]+$/.test(name) || name === "Git" ? { meant } : undefined;
}

export const toolUnknown = defineCheck({
  code: "tool-unknown",
  severity: "warning",
  what: "A subagent or skill lists a tool that Claude Code does not have: a misspelling, another agent's tool, or a program.",
  why: "Names must match exactly. The entry gives or takes away nothing, and a subagent with no known tool cannot start.",
  fix: "Use the client's names, such as Read, Bash and mcp__server__tool.",
  find(project) {
    const lists = [
      ...projectSubagents(project).active.flatMap((owner) =>
        ["tools", "disallowedTools"].map((key) => ({ owner, key })),
      ),
      ...projectSkills(project).active.map((owner) => ({ owner, key: "allowed-tools" })),
    ];
    return lists.flatMap(({ owner, key }): Claim | [] => {
      const names = [...new Set(nameList(owner.markdown.frontmatter.fields[key])?.map(toolOfEntry))];
      const wrong = names.filter(faultOf);
      if (wrong.length === 0 || names.includes("*")) return [];
      const cannotStart = key === "tools" && wrong.length === names.length;
      const consequence = cannotStart
        ? `${owner.name} has no tools and cannot start`
        : `listing ${wrong.length === 1 ? "it" : "them"} in \`${key}\` does nothing for ${owner.name}`;
      const right = wrong.map((name) => faultOf(name)?.meant);
      // Beside the tools that they were meant for, or in place of a retired one, they cost nothing.
      const isIdle = wrong.every(
        (name, index) => names.includes(right[index] ?? "") || FORMER_TOOLS.includes(name.toUpperCase()),
      );
      const isInstalled = instructionFiles(project).some(
        (file) => file.foundAs === owner.path && isInstalledSkill(project, file),
      );
      const isError = cannotStart && !wrong.some((name) => mayBeNewer(name, TOOLS));
      return {
        at: placeOfKey(project, owner, key),
        cause: key,
        severity: isError ? "error" : (isIdle || isInstalled) && !cannotStart ? "info" : undefined,
        message: `Claude Code has no tool ${anyOf(wrong)}, so ${consequence}.`,
        fix: right.every(Boolean)
          ? `write \`${[...new Set(right)].join(", ")}\`.`
          : "programs run through `Bash`, and a server's tools are named `mcp__server`.",
      };
    });
  },
  fires: {
    "lower case": subagentWith("tools: read, grep"),
    "beside the tool that was meant, as info": subagentWith("tools: Edit, Update, ls"),
    "a program": subagentWith("tools: Read, docker"),
    "another agent's": skillWith("allowed-tools: [read_file]"),
    many: subagentWith("tools: Read, docker, helm, kubectl, terraform, ansible, vault"),
    "in an installed skill, as info": {
      ".claude/skills/lint/SKILL.md": "---\ndescription: Lints.\nallowed-tools: read_file\n---\n",
      "skills-lock.json": '{ "skills": { "lint": {} } }',
    },
  },
  quiet: {
    known: subagentWith("tools: Read, Task, Bash(git diff *), mcp__github__get_issue"),
    "perhaps a newer client's": subagentWith("tools: Read, Telescope"),
    retired: subagentWith("tools: Read, LS, MultiEdit"),
  },
});
