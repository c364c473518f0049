import type { Agent } from "../agents/agent.ts";
import { claudeSubagents } from "../agents/claude/subagents.ts";
import { parseJson } from "../formats/json.ts";
import { appendJson } from "../formats/json-edit.ts";
import { yamlString } from "../formats/yaml.ts";
import type { FileEdit } from "../host/file-edit.ts";
import { type Host, readText } from "../host/host.ts";
import { join, relative } from "../host/paths.ts";
import { UserError } from "../host/user-error.ts";

/** The project that gets the file. */
export interface Target {
  readonly host: Host;
  readonly root: string;
}

const ONLY_READS = /review|revis|audit|inspect|analy|research|explor|critic|check/;

/** A name for files and slash commands: `Diseño API` is `diseno-api`. */
export const fileName = (typed: string): string =>
  typed
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu)
    ?.join("-")
    .slice(0, 60)
    .replace(/-$/, "") ?? "";

/** Claude Code ends frontmatter at any three dashes, even in quotes, so they are written as escapes. */
export const frontmatterText = (text: string): string => yamlString(text).replaceAll("---", "\\x2d\\x2d\\x2d");

export const pathsFrontmatter = (patterns: readonly string[]): string =>
  `---\npaths:\n${patterns.map((pattern) => `  - ${frontmatterText(pattern)}\n`).join("")}---\n\n`;

function checkedName(typed: string): string {
  const name = fileName(typed.replace(/\.(?:md|mjs)$/i, ""));
  if (name === "") throw new UserError(`"${typed}" has no letters or digits to make a name of.`);
  return name;
}

function created({ host, root }: Target, file: string, text: string, folder = ".claude"): FileEdit {
  const path = join(root, folder, file);
  if (host.stat(path) || host.linkTarget(path)) throw new UserError(`${relative(root, path)} already exists.`);
  return { kind: "write", path, text };
}

const wordsOf = (name: string): string => name.replaceAll("-", " ");
const titleOf = (name: string): string => wordsOf(name).replace(/^./u, (first) => first.toUpperCase());

const ruleText = (name: string): string =>
  `# ${titleOf(name)}\n\n<!-- One rule to a bullet: what to do, in words that can be checked, and the reason. -->\n`;

const fromRoot = (patterns: readonly string[]): string[] => patterns.map((one) => one.replace(/^\.\//, "/"));

export function newRule(target: Target, typed: string, patterns: readonly string[]): FileEdit[] {
  const name = checkedName(typed);
  const scope = patterns.length > 0 ? pathsFrontmatter(fromRoot(patterns)) : "";
  return [created(target, `rules/${name}.md`, scope + ruleText(name))];
}

/** In the format of an agent other than Claude Code. Without patterns it is for every file. */
export function newRuleFor(
  { title, locks }: Agent,
  target: Target,
  typed: string,
  patterns: readonly string[],
): FileEdit[] {
  const name = checkedName(typed);
  const rule = locks.scopedRule?.(name, patterns.length > 0 ? fromRoot(patterns) : ["**"], ruleText(name));
  if (rule?.kind !== "file") throw new UserError(`${title} has no rule files. Write the rule in its instructions.`);
  return [created(target, rule.file, rule.text, ".")];
}

export function newSubagent(target: Target, typed: string, said?: string, readOnly?: boolean): FileEdit[] {
  const name = checkedName(typed);
  const twin = claudeSubagents({ host: target.host, cwd: target.root }).active.find((one) => one.name === name);
  if (twin) throw new UserError(`${relative(target.root, twin.path)} already defines the subagent ${name}.`);
  const reads = readOnly ?? ONLY_READS.test(name);
  const text = `---
name: ${frontmatterText(name)}
description: ${frontmatterText(said?.trim() || `Use when the task calls for the ${wordsOf(name)} subagent.`)}
tools: ${reads ? "Read, Grep, Glob" : "Read, Grep, Glob, Edit, Write, Bash"}
---

You are the ${wordsOf(name)} of this project. You have not seen the conversation, so work from the task that you are given.

${reads ? "Report each finding with its file and line, the most serious first." : "End with a report of what you changed and how you checked it."}
`;
  return [created(target, `agents/${name}.md`, text)];
}

export function newSkill(target: Target, typed: string, said?: string): FileEdit[] {
  const name = checkedName(typed);
  const text = `---
name: ${frontmatterText(name)}
description: ${frontmatterText(said?.trim() || `Use when the task is: ${wordsOf(name)}.`)}
---

# ${titleOf(name)}

1. The first step, with its exact command.
2. How to tell that it worked.
`;
  return [created(target, `skills/${name}/SKILL.md`, text)];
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

/** The script comes first, so that the settings never name one that is not there. */
export function newHook(target: Target, typed: string, matcher: string): FileEdit[] {
  const file = `hooks/${checkedName(typed)}.mjs`;
  const script = created(target, file, HOOK_SCRIPT);
  const path = join(target.root, ".claude/settings.json");
  const before = target.host.stat(path) ? readText(target.host, path) : "";
  if (before === undefined) throw new UserError(".claude/settings.json cannot be read. Nothing was written.");
  const settings = before.trim() === "" ? "{}\n" : before;
  const { error } = parseJson(settings);
  if (error) throw new UserError(`.claude/settings.json:${error.line} has ${error.cause}. Nothing was written.`);
  const handler = { type: "command", command: `node "$CLAUDE_PROJECT_DIR/.claude/${file}"`, onFailure: "block" };
  const text = appendJson(settings, ["hooks", "PreToolUse"], { matcher, hooks: [handler] });
  return [script, { kind: "write", path, text }];
}
