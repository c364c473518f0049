import { defineCheck } from "../check.ts";
import { claimsOfKind } from "./paths/claim.ts";

const skill = (body: string): string => `---\ndescription: Fills forms.\n---\n${body}`;
const INSTALLED = { "skills-lock.json": '{ "skills": { "forms": { "source": "acme/skills" } } }' };

export const brokenLink = defineCheck({
  code: "broken-link",
  severity: "warning",
  what: "A Markdown link in an instruction, skill or subagent leads to a file that is not there, from the file's own folder or from the root.",
  why: "A link is how a short file hands the agent its details. The agent goes on without them.",
  fix: "Correct the target, add the file, or remove the link. `--fix` does it where git recorded the move, or where only the number of `../` is wrong.",
  find: (project) => claimsOfKind(project, (kind) => kind === "link"),
  fires: {
    "a skill copied without its references": {
      ".claude/skills/forms/SKILL.md": skill("See [all](references/all.md)."),
    },
    "a skill installed without its references": {
      ...INSTALLED,
      ".claude/skills/forms/SKILL.md": skill("See [all](references/all.md)."),
    },
    "a moved page": [
      { "web/CLAUDE.md": "Read the [guide](../docs/guide.md#style).", "docs/guide.md": "Guide" },
      { "docs/guide.md": null, "manual/guide.md": "Guide" },
    ],
    "one ../ too many": { ".claude/rules/a.md": "[log](../../../LOG.md)", "LOG.md": "" },
    "one ../ too few, in a skill's second page": {
      ".claude/skills/forms/SKILL.md": skill("See [more](more.md)."),
      ".claude/skills/forms/more.md": "[guide](../../docs/guide.md)",
      "docs/guide.md": "",
    },
    "to its author's disk": { "CLAUDE.md": "[guide](/Users/ana/shop/docs/guide.md)", "docs/guide.md": "" },
    "to a page whose old text was archived": [
      { "CLAUDE.md": "[guide](docs/guide.md)", "docs/guide.md": "Guide" },
      { "docs/guide.md": null, "archive/guide.md": "Guide", "docs/guide.mdx": "All new" },
    ],
    "moved into a folder": [
      { "CLAUDE.md": "Read the [guide](./guide.md) and all of docs/.", "guide.md": "Guide" },
      { "guide.md": null, "docs/guide.md": "Guide" },
    ],
  },
  quiet: {
    "from an installed skill to others of its collection": {
      ...INSTALLED,
      ".claude/skills/forms/SKILL.md": skill("Use [tables](../tables/SKILL.md) and [fonts](reference/fonts.md)."),
      ".claude/skills/design/reference/fonts.md": "",
    },
    "an escaped space, an anchor": { "CLAUDE.md": "[a](docs/a%20b.md#top) [b](#top)", "docs/a b.md": "" },
    "between the pages of a site": {
      "CLAUDE.md": "@site/team/join.md",
      "site/team/join.md": "---\ntitle: Join\n---\nAsk a [maintainer](../roles/).",
      "site/team/roles.md": "",
    },
    "to another checkout on its author's disk": { "CLAUDE.md": "[a](/home/ana/other/README.md)", "README.md": "" },
    "to the wiki's checkout": { "web/CLAUDE.md": "[a](../shop.wiki/Scrolling.md)" },
    "written from the root": { ".claude/rules/a.md": "[guide](docs/guide.md)", "docs/guide.md": "" },
    "addresses and stand-ins": {
      "CLAUDE.md": "[a](https://example.com/a.md) [b](url) [c](/docs/start) [d](path/to/d.md)",
    },
    "in a sample that holds a fence": { "CLAUDE.md": "```md\n# Part 1\n```sh\nls\n```\n[Next](part-2.md)\n```" },
    "in a sample whose fences are out of step": { "CLAUDE.md": "```\n\n## Step 2\n\n```\n\n[Next](part-2.md)" },
    "in a sample": { "CLAUDE.md": "```md\n[a](docs/a.md)\n```\n\nWrite `[b](docs/b.md)`." },
  },
});
