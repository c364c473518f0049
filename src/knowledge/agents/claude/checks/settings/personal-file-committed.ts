import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { filesNamed, textOf } from "../../../../../analysis/checks/manifests.ts";
import { trackedFiles } from "../../../../../host/git-facts.ts";
import { join } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";

const PERSONAL = /(?:^|(?<!\.claude)\/)CLAUDE\.local\.md$|(?:^|\/)\.claude\/settings\.local\.json$/;
/** What is left of a file without these is somebody's approvals or preferences. Deny rules and sites to read do no harm. */
const NOT_PERSONAL = /"deny"\s*:\s*\[[^\]]*\]|"Web(?:Search|Fetch\(domain:[^"]*)"|"\w+"\s*:\s*[[{]|[\s{}\],]/g;

export const personalFileCommitted = defineCheck({
  code: "personal-file-committed",
  severity: "warning",
  what: "`CLAUDE.local.md` or `.claude/settings.local.json` is tracked by git.",
  why: "These are one person's. Claude Code saves approvals in the local settings, so each shows up as a change, and once committed it reaches everyone who clones.",
  fix: "Move what the team shares to `CLAUDE.md` or `.claude/settings.json`, then untrack the file and ignore it.",
  find: (project) =>
    filesNamed(project, PERSONAL)
      .filter((file) => project.repository && trackedFiles(project.repository)?.has(file))
      .map((file) => ({
        at: startOf(join(project.root, file)),
        cause: "committed",
        change: "untrack",
        severity: textOf(project, file).replace(NOT_PERSONAL, "") === "" ? "info" : undefined,
        message: `${file} is meant for one person, but it is committed, so its ${file.endsWith(".md") ? "instructions" : "settings and approvals"} reach everyone who clones.`,
        fix: `take it out with \`git rm --cached\`, and add \`${file}\` to .gitignore.`,
      })),
  fires: {
    settings: { ".claude/settings.local.json": '{ "model": "opus" }' },
    "empty, as info": { "CLAUDE.local.md": "" },
    "only deny rules, as info": {
      ".claude/settings.local.json": '{ "permissions": { "allow": [], "deny": ["Bash"] } }',
    },
    "only sites to read, as info": {
      ".claude/settings.local.json": '{ "permissions": { "allow": ["WebFetch(domain:example.com)"] } }',
    },
    notes: { "web/CLAUDE.local.md": "My port is 3001." },
  },
  quiet: {
    ignored: { ".gitignore": "CLAUDE.local.md", "CLAUDE.local.md": "My port is 3001." },
    "at a place where nobody loads it": { ".claude/CLAUDE.local.md": "My port is 3001." },
    "in a template": { "templates/app/.claude/settings.local.json": "{}" },
  },
});
