import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { ruleWith } from "../../../../../analysis/checks/examples.ts";
import { frontmatterFix } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import { pathScopeOf } from "../../rules.ts";
import { claudeRules, isScopeKey } from "./rule-files.ts";

export const ruleFrontmatterIgnored = defineCheck({
  code: "rule-frontmatter-ignored",
  severity: "warning",
  what: "A rule's `paths` are in frontmatter that Claude Code does not read: below a title or comment, unclosed, in broken YAML, or in lines that end in CR alone.",
  why: "The rule then loads in every session, whatever files the task touches.",
  fix: "Start the file with the frontmatter, and quote each pattern.",
  find: (project) =>
    claudeRules(project).flatMap(({ path, markdown }): Claim | [] => {
      const { problem, meant } = markdown.frontmatter;
      const key = meant.find(({ name }) => isScopeKey(name));
      if (!problem || !key || pathScopeOf(markdown)) return [];
      return {
        at: { file: path, line: problem.kind === "not-first" ? key.line : problem.line },
        cause: problem.kind,
        message: `\`${key.name}\` has no effect, so this rule loads in every session. Claude Code ignores the frontmatter, because ${problem.why}.`,
        ...frontmatterFix(path, markdown),
      };
    }),
  fires: {
    "below a title": { ".claude/rules/api.md": '# API\r\n\r\n---\r\npaths:\r\n  - "src/**"\r\n---\r\nText\r\n' },
    "an unquoted star": ruleWith("paths:\n  - **/*.ts"),
    "lines that end in CR alone": { ".claude/rules/api.md": '---\rpaths:\r  - "src/**"\r---\rText\r' },
    "no space": ruleWith("paths:src/**"),
    unclosed: { ".claude/rules/api.md": "---\npaths: src/**\n\nText" },
  },
  quiet: {
    "one line that the client tolerates": ruleWith("description: Rules: API\npaths: **/*.ts"),
    "an example in a fence": { ".claude/rules/api.md": "# Rules\n```\n---\npaths: src/**\n---\n```" },
    "two horizontal lines": { ".claude/rules/api.md": "# API\n\n---\nNote: be brief.\n---\n" },
  },
});
