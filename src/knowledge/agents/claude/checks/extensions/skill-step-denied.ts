import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { hedgesAt } from "../../../../../analysis/checks/stale/hedges.ts";
import { quoted } from "../../../../../analysis/checks/wording.ts";
import { withoutLocks } from "../../../../../analysis/install/sync.ts";
import { isFile } from "../../../../../host/host.ts";
import { dirname, isInside, join } from "../../../../../host/paths.ts";
import type { Block } from "../../../../../syntax/markdown/blocks.ts";
import type { Markdown } from "../../../../../syntax/markdown/markdown.ts";
import { ruleIn } from "../../../cause.ts";
import type { ToolCall } from "../../../session.ts";
import { claude } from "../../index.ts";
import { parseRule } from "../../permissions/rule.ts";
import { type PermissionRule, rulesInForce } from "../../permissions/rules.ts";
import { shadowOf } from "../../permissions/shadow.ts";
import type { Skill } from "../../skills.ts";
import { allowedTools } from "../../skills-in-use.ts";
import { projectSkills, realFile } from "./found.ts";

/** A call that a skill needs. */
interface Need {
  readonly call: ToolCall;
  readonly text: string;
  readonly start: number;
  /** The client runs it before the model sees the skill. */
  readonly isInline?: boolean;
}

const CLAUSE = String.raw`(?:^|[.:,] |\b(?:then|and|always|first) )`;
const ordering = (verbs: string): RegExp => new RegExp(`${CLAUSE}(?:${verbs}):? \`$`, "i");
const ORDERS = ordering("run|execute|ejecutar?");
const ORDERS_ON_FILES = [
  ["Read", ordering("read|open|load|lee")],
  ["Write", ordering(String.raw`(?:write|save|append)(?: [\w-]+){0,4} (?:to|in)|edit|update|create`)],
] as const;
const ORDERS_A_TOOL = new RegExp(`${CLAUSE}use (?:the )?\`?(WebFetch|WebSearch)\\b`, "i");
/** In a numbered step, a command needs no "run" before it. */
const LEADS_TO_COMMAND = /(?:^|: |\b(?:with|using|via) )`$/;
const THEN_WITH = /\bthen [\w ]+ with `$/i;
/** A page with more blocks of commands than this may be a list for reference. */
const FEW_BLOCKS = 2;
/** A step that is left to a person, or that the skill knows to be refused. */
const NOT_FOR_THE_AGENT =
  /\b(?:user|human|manually|themselves|yourself|den(?:y|ied)|block(?:s|ed)?|forbid\w*|dangerous|suggest\w*|tell|ask)\b/i;
const VERBS: Readonly<Record<string, string>> = { Bash: "run", Read: "read", Write: "write" };
const MAX_COMMAND = 500;

/** Wording about making or writing a file is what an order sounds like, so it is no hedge here. */
const isHedged = (markdown: Markdown, block: Block, start: number): boolean =>
  [...hedgesAt(markdown, block, start).keys()].some((hedge) => hedge !== "created" && hedge !== "written");

const shell = (command: string, start: number): Need => ({
  call: { tool: "Bash", input: { command } },
  text: command,
  start,
});

const onFile = (tool: string, path: string, text: string, start: number): Need => ({
  call: { tool, input: { file_path: path } },
  text,
  start,
});

function needsInSpans({ host, root }: Project, { path, markdown }: Skill): Need[] {
  return markdown.codeSpans.flatMap(({ text, start, block }) => {
    const before = markdown.text.slice(Math.max(block.start, start - 60), start).replaceAll("*", "");
    if (/(?:^|\s)!`$/.test(before)) return { ...shell(text, start), isInline: true };
    const isPath = /^[\w./-]+$/.test(text);
    if (isPath && isFile(host, join(dirname(path), text)))
      return onFile("Read", join(dirname(path), text), text, start);
    const [tool] = (isPath && ORDERS_ON_FILES.find(([, order]) => order.test(before))) || [];
    const isCommand =
      ORDERS.test(before) || (!isPath && (block.item?.list.ordered ? LEADS_TO_COMMAND : THEN_WITH).test(before));
    if (!(tool || isCommand) || NOT_FOR_THE_AGENT.test(block.text) || isHedged(markdown, block, start)) return [];
    return tool ? onFile(tool, join(root, text), text, start) : shell(text, start);
  });
}

function needsInBlocks({ name, markdown }: Skill): Need[] {
  const isShell = (block: Block): boolean =>
    block.kind === "code" && /^(?:(?:ba|z)?sh|shell|)$/.test(block.language ?? "");
  const hasFew = markdown.blocks.filter(isShell).length <= FEW_BLOCKS;
  return markdown.blocks.flatMap((block, index) => {
    const tool = block.kind === "code" ? undefined : ORDERS_A_TOOL.exec(block.text)?.[1];
    if (tool) return { call: { tool, input: { url: "https://example.com" } }, text: tool, start: block.start };
    if (!isShell(block) || NOT_FOR_THE_AGENT.test(markdown.blocks[index - 1]?.text ?? "")) return [];
    const isStep = hasFew || /^\W*(?:step|paso|\d)/i.test(block.heading?.text ?? "") || block.item?.list.ordered;
    return [...block.text.matchAll(/^[ \t]*([a-z.].*)/gm)]
      .map(({ 1: line = "", index: at }) => shell(line, block.start + at))
      .filter(({ text, start }) => (isStep || text.includes(`skills/${name}/`)) && !isHedged(markdown, block, start));
  });
}

/** The pages in the skill's own folder that it links to. */
function pagesOf({ host }: Project, { path, markdown }: Skill): Need[] {
  return markdown.links.flatMap(({ target, block }) => {
    const page = join(dirname(path), target);
    return isInside(dirname(path), page) && isFile(host, page) ? onFile("Read", page, target, block.start) : [];
  });
}

/** `sync` would undo an edit of a rule that it wrote. */
const isFromPolicy = ({ session, host, root }: Project, { text }: PermissionRule): boolean =>
  !rulesInForce({ ...session, host: withoutLocks(host, root) }).deny.some((rule) => rule.text === text);

function* claimsFor(project: Project, skill: Skill, denials: readonly PermissionRule[]): Generator<Claim> {
  const { name, kind, markdown } = skill;
  const blamed = new Set<string>();
  const claim = (rule: PermissionRule, line: number, outcome: string): Claim[] => {
    if (blamed.has(rule.text)) return [];
    blamed.add(rule.text);
    const message = `The ${kind} ${name} ${outcome}: the deny rule ${rule.text} (${project.show(rule.at.file)}:${rule.at.line}) refuses it.`;
    const fix = isFromPolicy(project, rule)
      ? "leave the step to a person, or change the rule in cerrojo.toml that `cerrojo sync` wrote this one from."
      : "narrow that rule or move it to `ask`, or take the step out.";
    return [{ at: { file: realFile(project, skill.path), line }, also: [rule.at], message, fix, cause: rule.text }];
  };
  // Deciding a call is slow, so a command is tried only if it has all the words of some rule.
  const mayBeDenied = ({ call, text, isInline }: Need): boolean =>
    isInline ||
    denials.some(({ tool, pattern = "" }) =>
      call.tool === "Bash"
        ? tool === "Bash" && pattern.split(/[\s:*\\]/).every((word) => text.includes(word))
        : tool !== "Bash",
    );
  const needs = [...needsInSpans(project, skill), ...needsInBlocks(skill), ...pagesOf(project, skill)];
  for (const { call, text, start, isInline } of needs.filter(
    (need) => need.text.length <= MAX_COMMAND && mayBeDenied(need),
  )) {
    const decision = claude.decide(project.session, call);
    const rule = denials.find((one) => decision.decision === "deny" && one.text === ruleIn(decision)?.text);
    const outcome = isInline ? "fails before it starts, because it runs" : `cannot ${VERBS[call.tool] ?? "use"}`;
    if (rule) yield* claim(rule, markdown.lineAt(start), `${outcome} ${quoted(text)}`);
  }
  const [model] = denials;
  for (const entry of allowedTools(skill)) {
    const { tool, pattern } = parseRule(entry, "allow");
    const rule = model && shadowOf(project.session, { ...model, tool, pattern }, denials);
    if (rule) yield* claim(rule, markdown.frontmatter.lineOf(["allowed-tools"]), `does not get ${entry}`);
  }
}

const denied = (text: string, rule = "Bash(git push *)") =>
  withSettings(
    { permissions: { deny: [rule] } },
    { ".claude/skills/ship/SKILL.md": text, ".claude/skills/ship/steps.md": "A" },
  );

export const skillStepDenied = defineCheck({
  code: "skill-step-denied",
  severity: "warning",
  what: "A deny rule refuses a command that a skill or slash command runs, a tool in its `allowed-tools`, or a file that it is to read or write.",
  why: "Deny rules win over `allowed-tools`. The skill stops halfway, or the agent looks for a way round the rule. If an inline command is refused, the skill does not start.",
  fix: "Narrow the rule or move it to `ask`, or leave the step to a person.",
  find(project) {
    const { deny } = rulesInForce(project.session);
    const skills = deny.length > 0 ? projectSkills(project).active.filter(({ base }) => base === project.root) : [];
    return skills.flatMap((skill) => [...claimsFor(project, skill, deny)]);
  },
  fires: {
    "an inline command": denied("Status: !`git status -s`", "Bash(git status *)"),
    "a step, which is also in allowed-tools": denied(
      "---\nallowed-tools: Bash(git push *)\n---\nRun `git push origin`.",
    ),
    "a numbered step": denied("1. Publish it:\n\n   ```sh\n   git push origin\n   ```\n"),
    "allowed-tools": denied("---\nallowed-tools: Read, WebFetch\n---\nLook it up.", "WebFetch"),
    "its only block": denied("Publish it:\n\n```sh\ngit push origin\n```\n"),
    "a step with no verb of running": denied("1. Build it.\n2. Publish with `git push origin`."),
    "a file to write": denied("Save the notes to `docs/notes.md`.", "Edit(docs/**)"),
    "a tool by name": denied("Use WebFetch to get the notes.", "WebFetch"),
    "its own page": denied("Follow [the steps](steps.md).", "Read(.claude/**)"),
  },
  quiet: {
    forbidden: denied("Never run `git push origin`."),
    "left to a person": denied("1. Tell the user to publish it:\n\n   ```sh\n   git push origin\n   ```\n"),
    "a list for reference": denied("```sh\ngit status\n```\n\n```sh\ngit log\n```\n\n```sh\ngit push origin\n```\n"),
    "a sample of what is blocked": denied("We block this:\n\n```sh\ngit push origin\n```\n"),
    "a wider grant": denied("---\nallowed-tools: Bash(git *)\n---\nRun `git commit`."),
  },
});
