import { subagentNameFor } from "../agents/claude/plugins.ts";
import { absolutePath } from "../host/home.ts";
import { isFile } from "../host/host.ts";
import { makeCall } from "./calls.ts";
import { isStartable } from "./subagents.ts";
import { findSkill, skillText } from "./tools/skill.ts";
import type { Worker } from "./worker.ts";

/** Gives the agent a person's prompt, with the `/skill` that it starts with and each `@subagent` and `@file` in it. */
export async function takePrompt(worker: Worker, prompt: string): Promise<void> {
  const { session } = worker;
  worker.add({ role: "user", text: prompt });
  const [, command = "", rest = ""] = /^\/(\S+)\s*(.*)$/s.exec(prompt) ?? [];
  const skill = command && findSkill(worker, command);
  if (skill) worker.tell(skillText(skill, rest));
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
