import { startOf } from "../../formats/place.ts";
import { lineEnding } from "../../formats/text-edit.ts";
import { dirname, relative } from "../../host/paths.ts";
import { readMarkdown } from "../../markdown/markdown.ts";
import { type Claim, defineCheck } from "../check.ts";
import { shadowedAgentsMd } from "./agents-md.ts";

export const agentsMdIgnored = defineCheck({
  code: "agents-md-ignored",
  severity: "error",
  what: "A CLAUDE.md exists and does not import the AGENTS.md beside it, which says things of its own.",
  why: "Claude Code loads AGENTS.md only where it finds no CLAUDE file, so your agents follow different rules. Naming the file in prose loads nothing.",
  fix: "Add the line `@AGENTS.md` to CLAUDE.md, and remove from it what AGENTS.md already says.",
  find: (project) =>
    shadowedAgentsMd(project).flatMap(({ file, by, lost }): Claim | [] => {
      const { host, root, show } = project;
      const markdown = readMarkdown(host, by);
      if (file.base !== root || !markdown) return [];
      // `import-broken` reports the import that was meant to load it.
      if (dirname(by) !== root && /^@(?:\.\/)?AGENTS\.md\s*$/m.test(markdown.body)) return [];
      const line = `@${relative(dirname(by), file.foundAs)}`;
      const target = host.linkTarget(by) === undefined ? undefined : host.realPath(by);
      const { text, body, bodyStart } = markdown;
      const isNamed = /^(?!#).*AGENTS\.md/m.test(body);
      const defers = /^(?!#).*CLAUDE\.md/m.test(file.markdown.body) && !isNamed;
      const edit = { start: bodyStart, end: bodyStart, text: line + lineEnding(text).repeat(2) };
      return {
        at: startOf(by),
        severity: defers ? "info" : isNamed ? "warning" : "error",
        message: `Claude Code never loads ${show(file.foundAs)}, because this file ${isNamed ? "names it but" : "exists and"} does not import it.`,
        fix: target
          ? `replace this link with a file of two lines, \`${line}\` and \`@${relative(dirname(by), target)}\`.`
          : `add the line \`${line}\`${lost < 0.8 ? ", and remove what both files say" : ""}.`,
        // Where the two files grew apart, a person has to choose between them.
        repairs: isNamed && !target && lost >= 0.8 && body.length < 2000 ? [{ file: by, edits: [edit] }] : undefined,
      };
    }),
  fires: {
    "two files": { "CLAUDE.md": "Use npm.", "AGENTS.md": "Use pnpm." },
    "named in prose only": { "CLAUDE.md": "See AGENTS.md.", "AGENTS.md": "Use pnpm." },
    "import inside a code span, with a BOM": { "CLAUDE.md": "\uFEFF`@AGENTS.md`\r\n", "AGENTS.md": "Use pnpm." },
    "from .claude": { ".claude/CLAUDE.md": "Read AGENTS.md first.", "AGENTS.md": "Use pnpm." },
    "a link to another file": { "CLAUDE.md": { link: "GUIDE.md" }, "GUIDE.md": "Be kind.", "AGENTS.md": "Use pnpm." },
  },
  quiet: {
    imported: { "CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Use pnpm." },
    "an import from the wrong folder": { ".claude/CLAUDE.md": "@AGENTS.md", "AGENTS.md": "Use pnpm." },
    "an index of the subagents": { "CLAUDE.md": "Use npm.", ".claude/agents/AGENTS.md": "We have a reviewer." },
    "empty CLAUDE.md": { "CLAUDE.md": "", "AGENTS.md": "Use pnpm." },
    linked: { "CLAUDE.md": { link: "AGENTS.md" }, "AGENTS.md": "Use pnpm." },
    "linked the other way": { "AGENTS.md": { link: "CLAUDE.md" }, "CLAUDE.md": "Use pnpm." },
    "a copy": { "CLAUDE.md": "# Claude\nUse pnpm.", "AGENTS.md": "# Agents\nUse pnpm." },
    "a pointer": { "CLAUDE.md": "Use pnpm.", "AGENTS.md": "Read CLAUDE.md." },
  },
});
