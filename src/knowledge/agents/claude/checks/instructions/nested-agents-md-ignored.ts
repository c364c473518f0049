import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { dirname, join, relative } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { shadowedAgentsMd } from "./agents-md.ts";

const CODE =
  /^(?:src|lib|app|package\.json|Cargo\.toml|go\.mod|pyproject\.toml)$|\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kts?|scala|rb|php|cs|[ch](?:pp)?|cc|exs?|swift|dart|lua|sql|tf|sh)$/;

export const nestedAgentsMdIgnored = defineCheck({
  code: "nested-agents-md-ignored",
  severity: "warning",
  what: "A subfolder has an AGENTS.md that no CLAUDE.md imports, in a project that has a CLAUDE.md. This is a suggestion in a folder without code, and where Claude Code does not get the root's AGENTS.md either.",
  why: "With a CLAUDE.md at the top, even one that only imports or links AGENTS.md, Claude Code stops looking for AGENTS.md in subfolders.",
  fix: "Put a CLAUDE.md with the line `@AGENTS.md` beside each one.",
  find: (project) =>
    shadowedAgentsMd(project).flatMap(({ file, by, instead }, _, all): Claim | [] => {
      const { host, root, show } = project;
      // An AGENTS.md in a folder such as .codex is meant for that agent only.
      if (file.base === root || /^\.(?!github|claude)[^/]+$/.test(relative(root, file.base))) return [];
      // One in `configs/NAME` is shipped to the product's users.
      if (/(?:^|\/)configs\/[^/]+$/.test(relative(root, file.base))) return [];
      const [beside, shown] = [join(file.base, "CLAUDE.md"), show(file.foundAs)];
      const line = `@${relative(dirname(beside), file.foundAs)}`;
      const exists = host.stat(beside) !== undefined;
      // `instructions-unreadable` reports the link that was meant to load it.
      if (!exists && host.linkTarget(beside) !== undefined) return [];
      const isNamed = instead.some(({ markdown, base }) =>
        markdown.body.includes(base === file.base ? " AGENTS.md" : shown),
      );
      const defers = exists && file.markdown.body.includes("CLAUDE.md");
      // docs/AGENTS.md is often a page about the agents, and not for them.
      const isManualPage =
        /\/doc(?:s|umentation)?(?:\/|$)/.test(`/${shown}`) &&
        !/\bdoc(?:s|umenta\w+)\b/i.test(file.markdown.body.slice(0, 200));
      // Away from code, the file is often a template or a sample.
      const holdsCode = host.list(file.base).some(({ name }) => CODE.test(name));
      // A team that keeps the root's AGENTS.md from Claude Code writes these for its other agents too.
      const keepsThemApart = all.some((other) => other.file.base === root);
      return {
        at: startOf(file.foundAs),
        cause: "nested",
        change: "import it",
        severity: isNamed || defers || isManualPage || !holdsCode || keepsThemApart ? "info" : "warning",
        message: `Claude Code never loads ${shown}, because ${show(by)} exists and no CLAUDE.md imports this file.`,
        fix: exists
          ? `add the line \`${line}\` to ${show(beside)}.`
          : `create ${show(beside)} with the line \`${line}\`.`,
        repairs: exists ? undefined : [{ file: beside, create: `${line}\n` }],
      };
    }),
  fires: {
    "the root's is imported": {
      "CLAUDE.md": "@AGENTS.md",
      "AGENTS.md": "Use pnpm.",
      "api/AGENTS.md": "Use Zod.",
      "api/a.ts": "",
    },
    "beside a CLAUDE.md": { "api/CLAUDE.md": "Use Fastify.", "api/AGENTS.md": "Use Zod.", "api/a.ts": "" },
    "the root's is kept apart too, as info": {
      "CLAUDE.md": "Use npm.",
      "AGENTS.md": "Use pnpm.",
      "api/AGENTS.md": "Use Zod.",
      "api/a.ts": "",
    },
    "named in the CLAUDE.md beside it, as info": {
      "api/CLAUDE.md": "See AGENTS.md.",
      "api/AGENTS.md": "Use Zod.",
      "api/a.ts": "",
    },
    "in a folder without code": { "CLAUDE.md": "Use pnpm.", "starter/AGENTS.md": "Use Zod." },
  },
  quiet: {
    "no CLAUDE.md": { "AGENTS.md": "Use pnpm.", "api/AGENTS.md": "Use Zod." },
    imported: { "CLAUDE.md": "Use pnpm.", "api/CLAUDE.md": "@AGENTS.md", "api/AGENTS.md": "Use Zod." },
    linked: { "CLAUDE.md": "Use pnpm.", "api/CLAUDE.md": { link: "AGENTS.md" }, "api/AGENTS.md": "Use Zod." },
    "a broken link": {
      "CLAUDE.md": "Use pnpm.",
      "api/CLAUDE.md": { link: "api/AGENTS.md" },
      "api/AGENTS.md": "Use Zod.",
    },
    "another agent's folder": { "CLAUDE.md": "Use pnpm.", ".codex/AGENTS.md": "Use Zod." },
    "a pointer": { "CLAUDE.md": "Use pnpm.", "api/AGENTS.md": "Follow the root [AGENTS.md](../AGENTS.md)." },
    "a test's input": { "CLAUDE.md": "Use pnpm.", "tests/cli/cases/init/AGENTS.md": "Use Zod." },
    "shipped to users": { "CLAUDE.md": "Use pnpm.", "configs/codex/AGENTS.md": "Use Zod." },
    vendored: { "CLAUDE.md": "Use pnpm.", "vendors/ui/AGENTS.md": "Use Zod." },
    "another tool's template": { "CLAUDE.md": "Use pnpm.", ".kit/overrides/AGENTS.md": "Use Zod." },
    "a template": { "CLAUDE.md": "Use pnpm.", "templates/app/AGENTS.md": "Use Zod." },
  },
});
