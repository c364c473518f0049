import type { AgentChecks } from "../../../../analysis/checks/check.ts";
import {
  type Definition,
  type DefinitionFault,
  filesEnding,
  readHeader,
  ruleFormat,
  skillFormat,
  strayFile,
} from "../../shared/definitions.ts";
import { ignoredPrompt } from "../../shared/ignored-keys.ts";
import { cursor } from "../index.ts";

function subagentFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  const key = Object.keys(header.fields).find((name) => name !== "readonly" && /^read[-_]?only$/i.test(name));
  if (!key || header.fields[key] !== true || header.fields.readonly) return ignoredPrompt(header, text);
  const [why, effect] = [`it does not know \`${key}\``, "lets this subagent change files"];
  return { kind: "key", line: header.lineOf(key), why, effect, fix: "rename it to `readonly`." };
}

export const cursorChecks: AgentChecks = {
  agent: cursor,
  checks: [],
  // Cursor was not run: this follows its documentation, and its skills are held only to the Agent Skills format.
  definitions: [
    skillFormat([".cursor/skills"], () => undefined),
    { kind: "subagent", filesIn: filesEnding(".cursor/agents", ".md"), faultIn: subagentFault },
    ruleFormat(".cursor/rules", ".mdc"),
    strayFile(".cursor/hooks/hooks.json", ".cursor/hooks.json", "hooks"),
  ],
};
