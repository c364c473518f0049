import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { hedgesAt } from "../../../../../analysis/checks/stale/hedges.ts";
import { quoted } from "../../../../../analysis/checks/wording.ts";
import { withoutLocks } from "../../../../../analysis/install/sync.ts";
import { dirname, isInside, join } from "../../../../../host/paths.ts";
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

const ORDERS = /(?:^|[.:,] |\b(?:then|and|always) )(?:run|execute|ejecutar?):? `$/i;
/** A step that is left to a person, or that the skill knows to be refused. */
const NOT_FOR_THE_AGENT = /\b(?:user|human|manually|themselves|yourself|denied|blocked|suggest\w*|tell|ask)\b/i;
const MAX_COMMAND = 500;

const shell = (command: string, start: number): Need => ({
  call: { tool: "Bash", input: { command } },
  text: command,
  start,
});

function commandsIn(markdown: Markdown): Need[] {
  const inSpans = markdown.codeSpans.flatMap(({ text, start, block }) => {
    const before = markdown.text.slice(Math.max(block.start, start - 40), start).replaceAll("*", "");
    if (/(?:^|\s)!`$/.test(before)) return { ...shell(text, start), isInline: true };
    return ORDERS.test(before) && !NOT_FOR_THE_AGENT.test(block.text) && hedgesAt(markdown, block, start).size === 0
      ? shell(text, start)
      : [];
  });
  const inBlocks = markdown.blocks.flatMap((block, index) => {
    const intro = markdown.blocks[index - 1];
    // Only a numbered step is an instruction. Other blocks are often samples, or a list for reference.
    const isStep = /^\W*(?:step|paso|\d)/i.test(block.heading?.text ?? "") || block.item?.list.ordered;
    if (!/^(?:ba|z)?sh$/.test(block.language ?? "") || !isStep || NOT_FOR_THE_AGENT.test(intro?.text ?? "")) return [];
    return [...block.text.matchAll(/^[ \t]*([a-z].*)/gm)]
      .map(({ 1: line = "", index: at }) => shell(line, block.start + at))
      .filter(({ start }) => hedgesAt(markdown, block, start).size === 0);
  });
  return [...inSpans, ...inBlocks].filter(({ text }) => text.length <= MAX_COMMAND);
}

/** The pages in the skill's own folder that it links to. */
function pagesOf({ host }: Project, { path, markdown }: Skill): Need[] {
  return markdown.links.flatMap(({ target, block }) => {
    const page = join(dirname(path), target);
    if (!isInside(dirname(path), page) || host.stat(page)?.kind !== "file") return [];
    return { call: { tool: "Read", input: { file_path: page } }, text: target, start: block.start };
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
    return [{ at: { file: realFile(project, skill.path), line }, message, fix, cause: rule.text }];
  };
  // Deciding a call is slow, so a command is tried only if some rule names a word of it.
  const mayBeDenied = ({ call, text, isInline }: Need): boolean =>
    isInline ||
    denials.some(
      ({ tool, pattern = "" }) =>
        tool === call.tool && (tool === "Read" || text.includes(pattern.split(/[ :*]/)[0] ?? "")),
    );
  for (const { call, text, start, isInline } of [...commandsIn(markdown), ...pagesOf(project, skill)].filter(
    mayBeDenied,
  )) {
    const decision = claude.decide(project.session, call);
    const rule = denials.find((one) => decision.decision === "deny" && one.text === ruleIn(decision)?.text);
    const outcome = isInline
      ? "fails before it starts, because it runs"
      : call.tool === "Read"
        ? "cannot read"
        : "cannot run";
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
  what: "A deny rule refuses a command that a skill or slash command runs, a tool in its `allowed-tools`, or a file in its own folder.",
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
    "its own page": denied("Follow [the steps](steps.md).", "Read(.claude/**)"),
  },
  quiet: {
    forbidden: denied("Never run `git push origin`."),
    "left to a person": denied("1. Tell the user to publish it:\n\n   ```sh\n   git push origin\n   ```\n"),
    "a wider grant": denied("---\nallowed-tools: Bash(git *)\n---\nRun `git commit`."),
  },
});
