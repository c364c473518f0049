import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { allowing, denying } from "../../../../../analysis/checks/examples.ts";
import { rulesOfFile } from "../../permissions/rules.ts";
import { clientState, wasTrusted } from "../../settings/client-state.ts";
import { placeIn, settingsFiles } from "../../settings/files.ts";

const USED = { "~/.claude.json": '{ "projects": {} }' };

export const folderNotTrusted = defineCheck({
  code: "folder-not-trusted",
  severity: "warning",
  machine: true,
  what: "The project has allow rules, and nobody has trusted its folder in Claude Code on this machine.",
  why: "Until then the client leaves out the project's allow rules, its additional directories and the hooks of its subagents.",
  fix: "Start `claude` in the folder, and accept the trust prompt.",
  *find(project) {
    const { session } = project;
    const file = settingsFiles(session).find(({ scope, dropped }) => scope === "project" && !dropped);
    if (!file || !clientState(session).projects || wasTrusted(session)) return;
    if (!rulesOfFile(session, file).some(({ list }) => list === "allow")) return;
    yield {
      at: placeIn(file, ["permissions", "allow"]),
      message: "These allow rules are not in force: nobody has trusted this folder in Claude Code on this machine.",
      fix: "start `claude` here, and accept the trust prompt.",
    };
  },
  fires: { "never opened": { ...allowing("Bash(npm test)"), ...USED } },
  quiet: {
    "a trusted folder above": {
      ...allowing("Bash(npm test)"),
      "~/.claude.json": '{ "projects": { "/": { "hasTrustDialogAccepted": true } } }',
    },
    "only deny rules": { ...denying("WebFetch"), ...USED },
    "the client has never been used": allowing("Bash(npm test)"),
  },
});
