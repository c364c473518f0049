import { type Claim, defineCheck, sharedCause } from "../../../../../analysis/checks/check.ts";
import { skillWith } from "../../../../../analysis/checks/examples.ts";
import { frontmatterFix } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import { inCode } from "../../../../../analysis/checks/wording.ts";
import { listed } from "../../../../../syntax/formats/wording.ts";
import { projectSkills, realFile } from "./found.ts";
import { SKILL_KEYS } from "./keys.ts";

export const skillFrontmatterIgnored = defineCheck({
  code: "skill-frontmatter-ignored",
  severity: "warning",
  what: "The frontmatter of a skill or slash command is not first in the file, is not closed, or is YAML that Claude Code cannot read.",
  why: "The skill still exists, but its first line is used as the description, and keys such as `disable-model-invocation` and `allowed-tools` do nothing.",
  fix: "Start the file with the frontmatter, and quote values that hold a colon.",
  find: (project) =>
    projectSkills(project).active.flatMap(({ path, name, kind, markdown }): Claim | [] => {
      const { problem, meant, fields } = markdown.frontmatter;
      const lost = meant.filter((key) => SKILL_KEYS.includes(key.name) && key.name !== "name" && !(key.name in fields));
      if (!problem || lost.length === 0) return [];
      const file = realFile(project, path);
      return {
        at: { file, line: problem.line },
        ...sharedCause("skill header"),
        message: `Claude Code ignores the frontmatter of the ${kind} ${name}, including ${listed(lost.map((key) => inCode(key.name)))}, because ${problem.why}.`,
        ...frontmatterFix(file, markdown),
      };
    }),
  fires: {
    "a value that ends in a colon": skillWith("description: Use for these:"),
    "a hint that breaks the YAML around it": skillWith(
      "description: |\n  Deploys.\n  Example: ship\nargument-hint: [env] [tag]",
    ),
    "a blank line first": { ".claude/commands/ship.md": "\n---\ndescription: Ship it\n---\nShip." },
    "a colon in a second line": skillWith("description: Deploys.\n  Example: ship it"),
  },
  quiet: {
    "a colon that the client tolerates": skillWith("description: Use when: deploying\nargument-hint: [env] [tag]"),
    "no frontmatter": { ".claude/commands/ship.md": "Ship it." },
  },
});
