import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { skillWith, subagentWith } from "../../../../../analysis/checks/examples.ts";
import { renameKey } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import { projectSkills, projectSubagents, realFile } from "./found.ts";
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

export const frontmatterKeyIgnored = defineCheck({
  code: "frontmatter-key-ignored",
  severity: "warning",
  what: "A subagent, skill or command has a key that is misspelt, or that belongs to the other kind of file.",
  why: "Claude Code ignores keys that it does not know. A subagent with `allowed-tools` or `Tools` in place of `tools` gets every tool.",
  fix: "Rename the key.",
  find: (project) =>
    [...projectSubagents(project).active, ...projectSkills(project).active].flatMap((owner) => {
      const kind = "kind" in owner ? owner.kind : "subagent";
      const { keys, fields } = owner.markdown.frontmatter;
      return keys.flatMap((key): Claim | [] => {
        const meant = keyMeantBy(key.name, kind === "subagent" ? kind : "skill");
        if (!meant || meant in fields) return [];
        const file = realFile(project, owner.path);
        const changesNothing = fields[key.name] === (meant === "user-invocable");
        const consequence = changesNothing ? undefined : CONSEQUENCES[meant];
        return {
          at: { file, line: key.line },
          cause: `${kind} ${key.name}`,
          severity: consequence ? undefined : "info",
          message: `Claude Code ignores \`${key.name}\` in the ${kind} ${owner.name}${consequence ? `, so ${consequence}` : ""}.`,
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
    "a capital": subagentWith("Tools: Read"),
    underscores: skillWith("description: Deploys.\ndisable_model_invocation: true"),
  },
  quiet: {
    "both keys": subagentWith("tools: Read\nallowed-tools: Read"),
    "the team's own keys": skillWith("description: Deploys.\nmode: fast\nagents: [a]\nowner: ana"),
  },
});
