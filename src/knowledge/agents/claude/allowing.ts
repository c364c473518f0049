import { readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { appendJson } from "../../../syntax/formats/json-edit.ts";
import type { Agent } from "../agent.ts";

/** In the person's own settings: what they keep approving is their habit, and not yet the team's. */
export const claudeAllowing: Agent["allowing"] = ({ host, cwd }, command, anyArguments) => {
  const rule = `Bash(${command.replace(/[()\\]/g, "\\$&")}${anyArguments ? " *" : ""})`;
  const file = join(cwd, ".claude/settings.local.json");
  return { rule, file, text: appendJson(readText(host, file) ?? "{}", ["permissions", "allow"], rule) };
};
