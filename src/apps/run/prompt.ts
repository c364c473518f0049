import { absolutePath } from "../../host/home.ts";
import { isFile } from "../../host/host.ts";
import { subagentNameFor } from "../../knowledge/agents/claude/runtime.ts";
import { makeCall } from "./calls.ts";
import { fire, objection } from "./hooks.ts";
import { isStartable } from "./subagents.ts";
import { findSkill, loadSkill } from "./tools/skill.ts";
import type { Worker } from "./worker.ts";

const SOURCES = { project: "projectSettings", user: "userSettings", managed: "policySettings" };

async function followMentions(worker: Worker, prompt: string): Promise<void> {
  const { session } = worker;
  const mentions = Array.from(prompt.matchAll(/(?<!\S)@(\S+)/g), ([, word = ""]) =>
    word.replace(/[.,;:!?)]{1,3}$/, ""),
  );
  for (const [index, word] of [...new Set(mentions)].entries()) {
    const name = subagentNameFor(session, word.replace(/^agent-/, ""));
    const path = absolutePath(session.host, session.cwd, word);
    if (isStartable(session, name))
      worker.tell(`The user asks for the subagent ${name}. Start it with the Agent tool.`);
    else if (isFile(session.host, path)) {
      const { text } = await makeCall(worker, {
        id: `mention_${index}`,
        tool: "Read",
        input: JSON.stringify({ file_path: path }),
      });
      worker.tell(`Reading ${path} gave:\n\n${text}`);
    }
  }
}

/**
 * Gives the agent a person's prompt, with the `/skill` that it starts with and each `@subagent` and `@file` in it.
 * Returns the objection of a hook, if one keeps the prompt out.
 */
export async function takePrompt(worker: Worker, prompt: string): Promise<string | undefined> {
  const [, command = "", args = ""] = /^\/(\S+)\s*(.*)$/s.exec(prompt) ?? [];
  const skill = command && findSkill(worker, command);
  if (!skill && /^[\w:-]+$/.test(command))
    worker.notice(`There is no skill /${command}, so the model gets it as text.`);
  const fields = {
    ...{ prompt, expansion_type: "slash_command", command_name: command, command_args: args },
    command_source: skill && SOURCES[skill.scope],
  };
  const blocked = objection([
    ...(skill ? await fire(worker, "UserPromptExpansion", { subject: command, fields }) : []),
    ...(await fire(worker, "UserPromptSubmit", { fields: { prompt } })),
  ]);
  if (blocked) return blocked;
  worker.add({ role: "user", text: prompt });
  if (skill) loadSkill(worker, skill, args);
  await followMentions(worker, prompt);
  return undefined;
}
