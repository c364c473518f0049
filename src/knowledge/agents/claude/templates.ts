// The files that `new` and `split` write in Claude Code's formats. Paths are from the project's root.
// Those two commands may import this module, and no other of this folder.
import { yamlString } from "../../../syntax/formats/yaml.ts";

export { ruleMatcher } from "./rules.ts";
export { subagentNamed } from "./subagents.ts";

export const SETTINGS_FILE = ".claude/settings.json";

export interface Template {
  readonly file: string;
  readonly text: string;
}

/** The client ends frontmatter at any three dashes, even in quotes, so they are written as escapes. */
const frontmatterText = (text: string): string => yamlString(text).replaceAll("---", "\\x2d\\x2d\\x2d");

/** Without patterns, it loads in every session. */
export function ruleFile(name: string, patterns: readonly string[], body: string): Template {
  const items = patterns.map((pattern) => `  - ${frontmatterText(pattern)}\n`).join("");
  return { file: `.claude/rules/${name}.md`, text: items === "" ? body : `---\npaths:\n${items}---\n\n${body}` };
}

const described = (name: string, description: string): string =>
  `name: ${frontmatterText(name)}\ndescription: ${frontmatterText(description)}\n`;

export const skillFile = (name: string, description: string, body: string): Template => ({
  file: `.claude/skills/${name}/SKILL.md`,
  text: `---\n${described(name, description)}---\n\n${body}`,
});

export function subagentFile(name: string, description: string, readOnly: boolean, prompt: string): Template {
  const tools = readOnly ? "Read, Grep, Glob" : "Read, Grep, Glob, Edit, Write, Bash";
  return {
    file: `.claude/agents/${name}.md`,
    text: `---\n${described(name, description)}tools: ${tools}\n---\n\n${prompt}`,
  };
}

const HOOK_SCRIPT = `// A PreToolUse hook. Only exit status 2 stops a call, and the agent is shown what goes to stderr.
import { readFileSync } from "node:fs";

// Each entry is tried on the call's command or file path. Say what to do instead, so that the agent changes course.
const REFUSALS = [
  // { pattern: /\\bdrop\\s+table\\b/i, reason: "Tables are dropped by a migration. Write one." },
];

function refuse(reason) {
  console.error(reason);
  process.exit(2);
}

try {
  const { tool_input: input } = JSON.parse(readFileSync(0, "utf8"));
  const subject = input.command ?? input.file_path ?? JSON.stringify(input);
  const refusal = REFUSALS.find(({ pattern }) => pattern.test(subject));
  if (refusal) refuse(refusal.reason);
} catch (error) {
  refuse(\`The hook could not judge this call, so it stops it: \${error.message}\`);
}
`;

/** A script that fails closed, and the item that registers it in the list `at` of the settings. */
export function hookFile(name: string, matcher: string): Template & { at: readonly string[]; registration: object } {
  const file = `.claude/hooks/${name}.mjs`;
  const handler = { type: "command", command: `node "$CLAUDE_PROJECT_DIR/${file}"`, onFailure: "block" };
  return { file, text: HOOK_SCRIPT, at: ["hooks", "PreToolUse"], registration: { matcher, hooks: [handler] } };
}

/** Text that the client would run or replace in a skill. */
export const LIVE_IN_A_SKILL = /!`|```!|\$(?:ARGUMENTS|\d|\{CLAUDE_)/;

export const commandFile = (name: string): string => `.claude/commands/${name}.md`;
