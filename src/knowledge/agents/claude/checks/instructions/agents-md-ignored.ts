import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { type InstructionFile, isForOneAgent } from "../../../../../analysis/checks/instruction-files.ts";
import { haveDrifted } from "../../../../../analysis/checks/quality/drifted-copy.ts";
import { quoted } from "../../../../../analysis/checks/wording.ts";
import { dirname, relative } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { lineEnding } from "../../../../../syntax/formats/text-edit.ts";
import { readMarkdown } from "../../../../../syntax/markdown/markdown.ts";
import { shadowedAgentsMd } from "./agents-md.ts";

/** In characters. A longer CLAUDE.md stands on its own. */
const LONGEST_POINTER = 2000;
const MIN_LOST_RULES = 10;

/** Whether the team means Claude Code to start without AGENTS.md. `mentions` are the lines of CLAUDE.md that name it. */
function isKeptApart(agentsMd: InstructionFile, mentions: readonly string[]): boolean {
  const { body, frontmatter } = agentsMd.markdown;
  // The bare name is a link that git checked out as text, and `@AGENTS.md` an import that fails.
  const isOnPurpose = (line: string): boolean => /\s|\]\(/.test(line.trim()) && !/@[./]*AGENTS\.md/.test(line);
  if (mentions.length > 0) return mentions.every(isOnPurpose);
  const isAboutSubagents = body.slice(0, 600).includes(".claude/agents") || "name" in frontmatter.fields;
  // A personal assistant such as OpenClaw writes its own AGENTS.md, which sends it to SOUL.md.
  return isAboutSubagents || /^(?!#).*\b(?:CLAUDE|SOUL)\.md/m.test(body) || isForOneAgent(agentsMd);
}

const copyWith = (own: string): string =>
  Array.from(
    { length: 16 },
    (_, index) => `- Keep ${index < 12 ? "module" : own} number ${index} free of side effects.`,
  ).join("\n");

export const agentsMdIgnored = defineCheck({
  code: "agents-md-ignored",
  severity: "error",
  what: "A CLAUDE.md exists and does not import the AGENTS.md beside it, which has instructions of its own. It is a suggestion where the two are kept apart on purpose: one names the other, AGENTS.md addresses another agent, or it adds few rules to a full CLAUDE.md.",
  why: "Claude Code loads AGENTS.md only where it finds no CLAUDE file, so your agents follow different rules. Naming the file in prose loads nothing.",
  fix: "Add the line `@AGENTS.md` to CLAUDE.md, and remove from it what AGENTS.md already says.",
  find: (project) =>
    shadowedAgentsMd(project).flatMap(({ file, by, instead, lost, lostRules }): Claim | [] => {
      const { host, root, show } = project;
      const markdown = readMarkdown(host, by);
      if (file.base !== root || !markdown) return [];
      // `import-broken` reports the import that was meant to load it.
      if (dirname(by) !== root && /^@(?:\.\/)?AGENTS\.md\s*$/m.test(markdown.body)) return [];
      // Two copies that have drifted are one fault, which `drifted-copy` reports.
      if (instead.some((other) => other.path === by && haveDrifted(file, other))) return [];
      const line = `@${relative(dirname(by), file.foundAs)}`;
      const target = host.linkTarget(by) === undefined ? undefined : host.realPath(by);
      const { text, body, bodyStart } = markdown;
      const mentions = body.match(/^(?!#).*\bAGENTS\.md.*/gm) ?? [];
      const isNamed = mentions.length > 0;
      // Each client writes a file of its own on request. Beside a full CLAUDE.md, only lost rules are a loss.
      const isSummary = !target && !isNamed && body.length > LONGEST_POINTER && lostRules.length < MIN_LOST_RULES;
      const example = lostRules[0]
        ? ` Claude Code misses rules such as ${quoted(lostRules[0].replace(/^[-*\d. ]+|\*\*/g, ""))}`
        : "";
      const edit = { start: bodyStart, end: bodyStart, text: line + lineEnding(text).repeat(2) };
      return {
        at: startOf(by),
        severity: isSummary || isKeptApart(file, mentions) ? "info" : isNamed ? "warning" : "error",
        message: `Claude Code never loads ${show(file.foundAs)}, because this file ${isNamed ? "names it but" : "exists and"} does not import it.${example}`,
        fix: target
          ? `replace this link with a file of two lines, \`${line}\` and \`@${relative(dirname(by), target)}\`.`
          : `add the line \`${line}\`${lost < 0.8 ? ", and remove what both files say" : ""}.`,
        // If the two files have diverged, a person has to choose between them.
        repairs:
          isNamed && !target && lost >= 0.8 && body.length < LONGEST_POINTER
            ? [{ file: by, edits: [edit] }]
            : undefined,
      };
    }),
  fires: {
    "two files": { "CLAUDE.md": "Use npm.", "AGENTS.md": "Use pnpm." },
    "a pointer in prose, as info": { "CLAUDE.md": "See AGENTS.md.", "AGENTS.md": "Use pnpm." },
    "a link alone, as info": { "CLAUDE.md": "[AGENTS.md](AGENTS.md)", "AGENTS.md": "Use pnpm." },
    "a summary beside a full file, as info": { "CLAUDE.md": "Use npm. ".repeat(300), "AGENTS.md": "Use pnpm." },
    "rules that a full file lacks": {
      "CLAUDE.md": "Use npm. ".repeat(300),
      "AGENTS.md": `${"- Never edit dist/.\n- Routes must check the tenant.\n".repeat(5)}${"Use pnpm. ".repeat(300)}`,
    },
    "only the name": { "CLAUDE.md": "AGENTS.md", "AGENTS.md": "Use pnpm." },
    "import inside a code span, with a BOM": { "CLAUDE.md": "\uFEFF`@AGENTS.md`\r\n", "AGENTS.md": "Use pnpm." },
    "to be read on demand, as info": { "CLAUDE.md": "Open AGENTS.md only when needed.", "AGENTS.md": "Use pnpm." },
    "for Codex, as info": { "CLAUDE.md": "Use npm.", "AGENTS.md": "# Notes for Codex\nUse pnpm." },
    "one agent's prompt, as info": { "CLAUDE.md": "Use npm.", "AGENTS.md": "---\nname: lead\n---\nDelegate." },
    "an assistant's workspace, as info": { "CLAUDE.md": "Use npm.", "AGENTS.md": "Read SOUL.md when you wake." },
    "from .claude, as info": { ".claude/CLAUDE.md": "Read AGENTS.md first.", "AGENTS.md": "Use pnpm." },
    "a link to another file": { "CLAUDE.md": { link: "GUIDE.md" }, "GUIDE.md": "Be kind.", "AGENTS.md": "Use pnpm." },
  },
  quiet: {
    imported: { "CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Use pnpm." },
    "an import from the wrong folder": { ".claude/CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Use pnpm." },
    "an index of the subagents": { "CLAUDE.md": "Use npm.", ".claude/agents/AGENTS.md": "We have a reviewer." },
    "only what sync wrote for Codex": {
      "CLAUDE.md": "Never run `make nuke`.",
      "AGENTS.md": "<!-- cerrojo:begin -->\n\n- Never run `make nuke`.\n\n<!-- cerrojo:end -->\n",
    },
    "empty CLAUDE.md": { "CLAUDE.md": "", "AGENTS.md": "Use pnpm." },
    linked: { "CLAUDE.md": { link: "AGENTS.md" }, "AGENTS.md": "Use pnpm." },
    "linked the other way": { "AGENTS.md": { link: "CLAUDE.md" }, "CLAUDE.md": "Use pnpm." },
    "a copy": { "CLAUDE.md": "# Claude\nUse pnpm.", "AGENTS.md": "# Agents\nUse pnpm." },
    "a pointer to another file": { "CLAUDE.md": "Use pnpm.", "AGENTS.md": "# Agents\nSee [the guide](GUIDE.md)." },
    "copies that have drifted": { "CLAUDE.md": copyWith("page"), "AGENTS.md": copyWith("job") },
    "a pointer": { "CLAUDE.md": "Use pnpm.", "AGENTS.md": "Read CLAUDE.md." },
  },
});
