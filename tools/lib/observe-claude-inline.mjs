// Whether the real Claude Code client runs the `inline` command of a skill, and what it tells a hook of it.
import fs from "node:fs";
import path from "node:path";
import { driveClaude } from "./claude.mjs";

const SKILL = "repo/.claude/skills/look/SKILL.md";

/** A case's hook saves its input as `$ROOT/payload.json`. */
function payloadIn(dir) {
  const file = path.join(dir, "payload.json");
  if (!fs.existsSync(file)) return {};
  const { hook_event_name, tool_name, tool_input } = JSON.parse(fs.readFileSync(file, "utf8"));
  return { payload: { hook_event_name, tool_name, tool_input } };
}

export async function observe(testCase) {
  const skill = `---\nname: look\ndescription: Looks around.\n---\nOutput: !\`${testCase.inline}\`\n`;
  const script = { calls: [{ tool: "Skill", input: { skill: "look" } }], answer: "deny" };
  const files = { ...testCase.files, [SKILL]: skill };
  const { requests, inspected, stderr } = await driveClaude({ ...testCase, files }, script, payloadIn);
  const output = /Output: ([^"]*)/.exec(JSON.stringify(requests.at(-1)?.messages.at(-1)))?.[1];
  if (output === undefined) throw new Error(`the skill was not loaded: ${stderr}`);
  return { decision: output.startsWith("[not run") ? "deny" : "allow", ...inspected };
}
