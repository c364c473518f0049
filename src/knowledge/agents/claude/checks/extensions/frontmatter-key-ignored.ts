import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { skillWith, subagentWith } from "../../../../../analysis/checks/examples.ts";
import { renameKey } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import { isRecord } from "../../../../../syntax/formats/json.ts";
import type { FrontmatterKey } from "../../../../../syntax/markdown/frontmatter.ts";
import { promptKeyIn, TOOL_LIMIT } from "../../../shared/ignored-keys.ts";
import type { Skill } from "../../skills.ts";
import type { Subagent } from "../../subagents.ts";
import { realFile, subagentsAndSkills } from "./found.ts";
import { keyMeantBy } from "./keys.ts";

/** The consequence of losing each key. Keys that are not listed matter little. */
const CONSEQUENCES: Readonly<Record<string, string>> = {
  tools: "it gets every tool",
  disallowedTools: "it keeps those tools",
  permissionMode: "it runs in the session's mode",
  maxTurns: "its turns are not limited",
  mcpServers: "it does not get those servers",
  model: "it runs on the session's model",
  description: "the model is not told when to use it",
  when_to_use: "the model is not told when to use it",
  "allowed-tools": "those tools are not approved in advance",
  "disallowed-tools": "it keeps those tools",
  "disable-model-invocation": "the model can still start it",
  "user-invocable": "it is still in the / menu",
};

const STARTS_BY_ITSELF = /^(?:auto|model)[-_]?(?:invo[ck]|trigger|activat)/i;

/** Copilot names a server's tool `server/tool`. Claude Code has no such tools, so renaming the key would gain nothing. */
const listsCopilotsTools = (value: unknown): boolean =>
  Array.isArray(value) && value.length > 0 && value.every((tool) => /^[\w.-]+\/[\w./*-]+$/.test(String(tool)));

/** The consequence of a key that has no real counterpart. */
function lossUnderMadeUpKey(
  owner: Skill | Subagent,
  { name }: FrontmatterKey,
): { loss: string; fix: string } | undefined {
  const { fields } = owner.markdown.frontmatter;
  if (
    fields[name] === false &&
    STARTS_BY_ITSELF.test(name) &&
    "kind" in owner &&
    !("disable-model-invocation" in fields)
  )
    return { loss: "the model can still start it", fix: "write `disable-model-invocation: true`." };
  if (!fields[name]) return undefined;
  if (name === "tools" && isRecord(fields.tools) && !("kind" in owner))
    return {
      loss: "it gets every tool",
      fix: "write it as a list of the tools that it may use, such as `Read, Grep`.",
    };
  if (name === promptKeyIn(fields, owner.markdown.body))
    return { loss: "the model never sees this text", fix: "move it below the frontmatter." };
  const limits = "kind" in owner ? ["disallowed-tools"] : ["tools", "disallowedTools", "permissionMode"];
  const isMadeUpLimit = name !== "allowed-tools" && TOOL_LIMIT.test(name);
  if (!isMadeUpLimit || [...limits, "hooks"].some((key) => key in fields)) return undefined;
  return {
    loss: "it limits nothing",
    fix: `limit its tools with \`${limits[0]}\`, or add deny rules to the settings.`,
  };
}

export const frontmatterKeyIgnored = defineCheck({
  code: "frontmatter-key-ignored",
  severity: "warning",
  what: "A subagent, skill or command has a key that is misspelt, that belongs to the other kind of file, or that is made up and holds a prompt or a restriction.",
  why: "Claude Code ignores keys that it does not know. A subagent with `allowed-tools` or `Tools` in place of `tools` gets every tool.",
  fix: "Rename the key. A prompt goes below the frontmatter.",
  find: (project) =>
    subagentsAndSkills(project).flatMap((owner) => {
      const kind = "kind" in owner ? owner.kind : "subagent";
      const { keys, fields } = owner.markdown.frontmatter;
      return keys.flatMap((key): Claim | [] => {
        const meant = keyMeantBy(key.name, kind === "subagent" ? kind : "skill");
        const file = realFile(project, owner.path);
        const ignores = `Claude Code ignores \`${key.name}\` in the ${kind} ${owner.name}`;
        const about = { at: { file, line: key.line }, cause: `${kind} ${key.name}` };
        const lost = meant ? undefined : lossUnderMadeUpKey(owner, key);
        if (lost) return { ...about, message: `${ignores}, so ${lost.loss}.`, fix: lost.fix };
        if (!meant || meant in fields) return [];
        if (meant === "allowed-tools" && listsCopilotsTools(fields[key.name])) return [];
        // A flag that is set to its default loses nothing. Only `user-invocable` is true by default.
        const changesNothing = fields[key.name] === (meant === "user-invocable");
        const consequence = changesNothing ? undefined : CONSEQUENCES[meant];
        return {
          ...about,
          severity: consequence ? undefined : "info",
          message: `${ignores}${consequence ? `, so ${consequence}` : ""}.`,
          fix: `rename it to \`${meant}\`.`,
          // No automatic repair for these keys: they would let the agent do more without asking, or see less.
          repairs: ["allowed-tools", "permissionMode", "paths"].includes(meant)
            ? undefined
            : renameKey(file, key, meant),
        };
      });
    }),
  fires: {
    "a skill's key in a subagent": subagentWith("allowed-tools: Read, Grep"),
    "a prompt under a key": subagentWith("system_prompt: |\n  Review the diff.", ""),
    "another agent's restriction": subagentWith("permission:\n  edit: deny"),
    "the only text, under any key": subagentWith("role: You review the diff, and report each fault.", ""),
    "OpenCode's table of tools": subagentWith("tools:\n  write: false"),
    "a made-up switch": skillWith("description: Deploys.\nauto-invoke: false"),
    "a capital": subagentWith("Tools: Read"),
    underscores: skillWith("description: Deploys.\ndisable_model_invocation: true"),
  },
  quiet: {
    "Copilot's tools in a skill for several agents": skillWith("description: Deploys.\ntools: ['github/issue_write']"),
    "Cursor's key beside a real limit": subagentWith("tools: Read\nreadonly: true"),
    "both keys": subagentWith("tools: Read\nallowed-tools: Read"),
    "the team's own keys": skillWith("description: Deploys.\nmode: fast\nagents: [a]\nowner: ana"),
  },
});
