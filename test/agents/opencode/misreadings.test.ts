import { expect, test } from "vitest";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { inMemory } from "../../support/recordings.ts";

function causesIn(text) {
  const { session } = inMemory({ files: { "repo/opencode.json": text } });
  const [file] = agentNamed("opencode").configFiles(session);
  return file.error ? ["broken"] : file.format.misreadings(file).map(({ cause }) => cause);
}

test.each([
  ['{"permissions": {"deny": ["Bash(rm *)"]}}', ["permissions"]],
  ['{"permission": {"bash": {"rm *": "block"}}}', ["answer"]],
  ['{"agent": {"a": {"permission": {"Bash": "deny"}}}}', ["case"]],
  ['{"permission": {"read": {"./keys/*": "deny"}}}', ["dot"]],
  ['{"permission": {"read": {"**/.env": "deny"}}}', ["stars"]],
  ['{"permission": {"read": {"**/.env": "deny", ".env": "deny"}}}', []],
  ['{"permission": {"read": {"*.pem": "deny", "**/*.pem": "deny"}, "bash": {"./deploy *": "deny"}}}', []],
  ['\uFEFF{"server": {"port": {env:PORT}}, // ours\r\n "permission": {"edit": "{env:EDIT}"},}', []],
  ['{"permission": ', ["broken"]],
])("%s", (text, causes) => expect(causesIn(text)).toEqual(causes));
