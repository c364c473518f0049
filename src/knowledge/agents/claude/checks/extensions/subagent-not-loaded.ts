import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { frontmatterFix } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { basename, dirname } from "../../../../../host/paths.ts";
import { lineEnding } from "../../../../../syntax/formats/text-edit.ts";
import { readMarkdown } from "../../../../../syntax/markdown/markdown.ts";
import type { DroppedExtension } from "../../extension-folders.ts";
import { isDocumentation, isReadByName, projectSubagents, realFile } from "./found.ts";

/** Tested on the file's name, then on its first lines. A page of shared notes matches neither. */
const NAMES_A_ROLE =
  /^[\w-]+(?:er|or|ist|ect|expert)\n|\b(?:you are|your? (?:role|job|task)|(?:sub-?)?agente?|role?|eres)\b|エージェント|에이전트|你是/i;

function claimFor(project: Project, { path, reason, why, line, winner }: DroppedExtension): Claim | [] {
  const markdown = readMarkdown(project.host, path);
  if (!markdown || markdown.text.includes("\0") || markdown.text.trim() === "") return [];
  const [file, name] = [realFile(project, path), basename(path, ".md")];
  const { fields, meant, keys } = markdown.frontmatter;
  const at = { file, line };
  if (winner) {
    if (realFile(project, winner) === file) return [];
    const message = `${project.show(winner)} is also named ${fields.name}, and Claude Code keeps only one of the two.`;
    return { at, message, severity: "warning", fix: "give each its own `name`.", cause: reason };
  }
  const claim = {
    at,
    cause: reason,
    message: `Claude Code silently skips the subagent ${typeof fields.name === "string" ? fields.name : name}, because ${why}.`,
  };
  const isMeant = [...meant, ...keys].some((key) => /^(?:name|description|tools|model)$/i.test(key.name));
  if (!isMeant) {
    if (isDocumentation(path) || basename(dirname(path)) !== "agents") return [];
    const isPrompt = NAMES_A_ROLE.test(`${name}\n${markdown.body.slice(0, 400)}`);
    const severity = isPrompt && !isReadByName(project, path) ? "warning" : "info";
    return { ...claim, severity, fix: "start it with frontmatter that has `name` and `description`." };
  }
  if (/^(?:_|readme)|template/i.test(name)) return [];
  if (reason === "frontmatter-ignored") return { ...claim, ...frontmatterFix(file, markdown) };
  if (reason === "bad-hooks") {
    const shape = "hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: …}]}]}";
    return { ...claim, fix: `nest a hook as \`${shape}\`, and give anything else another key.` };
  }
  if (reason === "no-description") return { ...claim, fix: "add a `description` that says when to use it." };
  if (reason === "bad-name" || "name" in fields) return { ...claim, fix: "name it with letters and hyphens." };
  const start = markdown.text.indexOf("\n") + 1;
  const edits = [{ start, end: start, text: `name: ${name}${lineEnding(markdown.text)}` }];
  return {
    ...claim,
    fix: `add \`name: ${name}\`.`,
    change: "add a name",
    repairs: /^[a-z][\w-]*$/i.test(name) && fields.description ? [{ file, edits }] : undefined,
  };
}

export const subagentNotLoaded = defineCheck({
  code: "subagent-not-loaded",
  severity: "error",
  what: "A file in .claude/agents has no `name` or `description` that Claude Code can read, has malformed `hooks`, or shares its name with another.",
  why: "The subagent is dropped silently, so nothing is ever delegated to it.",
  fix: "Start the file with frontmatter that gives both. Write a description of several lines as `description: |`.",
  find: (project) => projectSubagents(project).dropped.flatMap((dropped) => claimFor(project, dropped)),
  fires: {
    "no name": { ".claude/agents/reviewer.md": "---\r\ndescription: Use after a change.\r\n---\r\nReview." },
    "no frontmatter": { ".claude/agents/reviewer.md": "# Reviewer\nYou review code." },
    "shared notes, as info": { ".claude/agents/team-context.md": "# Context\nTests use Vitest." },
    "examples on their own lines": subagentWith("description: Use it.\n\n<example>\nContext: a change\n</example>"),
    "a handler with no group": subagentWith("hooks:\n  PreToolUse:\n    - type: command\n      command: ./check.sh"),
    "a list named hooks, in metadata": subagentWith("related:\n  hooks: [lint]"),
    "one name twice": { ...subagentWith(""), ".claude/agents/b.md": "---\nname: reviewer\ndescription: B\n---\n" },
  },
  quiet: {
    "a colon, with CRLF": { ".claude/agents/a.md": "---\r\nname: a\r\ndescription: Use when: done\r\n---\r\nReview." },
    "a colon that the client tolerates": subagentWith("description: Use when: done"),
    "a sound hook": subagentWith("hooks:\n  PreToolUse:\n    - hooks:\n        - {type: command, command: 'true'}"),
    "another tool's hooks": subagentWith("hooks:\n  pre: echo start"),
    "a README": { ".claude/agents/README.md": "Our agents" },
    "a sample to copy": { ".claude/agents/billing.example.md": "Fill in your rates." },
    "reference material": { ".claude/agents/references/style.md": "Be brief." },
  },
});
