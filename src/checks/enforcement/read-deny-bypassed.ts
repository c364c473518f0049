import { claude } from "../../agents/claude/index.ts";
import { defineCheck } from "../check.ts";
import { denying, withSettings } from "../settings/examples.ts";
import { everydayAttempts, runsUnasked } from "./attempts.ts";
import { denyBans, isAboutSecrets } from "./bans.ts";
import { deedOf, initOf } from "./wording.ts";

/** The way round is the same for all of them. */
const MOST_TRIED = 3;
const permissions = { deny: ["Read(./.env)"] };

export const readDenyBypassed = defineCheck({
  code: "read-deny-bypassed",
  severity: "warning",
  what: "A Read rule denies a file of secrets, and an everyday command shows it without a question.",
  why: "In the shell, a Read rule stops only commands that name the file. A search of its folder names none, and needs no permission.",
  fix: "Turn on the sandbox, which applies Read rules to every command, or have `cerrojo init` guard the effect.",
  find(project) {
    const bans = denyBans(project).filter(({ source, pattern }) => source.tool === "Read" && isAboutSecrets(pattern));
    for (const { rule, source } of bans.slice(0, MOST_TRIED)) {
      const witness = everydayAttempts(project, claude, rule).find(runsUnasked);
      if (!witness) continue;
      const message = `${source.text} does not bind the whole shell: Claude Code can ${deedOf(witness)} unasked, which would ${witness.try.match?.what}.`;
      const fix = `add \`"sandbox": { "enabled": true }\`, which applies Read rules to every command, or run ${initOf(project)}.`;
      return [{ at: source.at, message, fix }];
    }
    return [];
  },
  fires: { "a search of the folder": withSettings({ permissions }) },
  quiet: {
    "the sandbox": withSettings({ permissions, sandbox: { enabled: true } }),
    "a hook that was not run": withSettings({
      permissions,
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "no-secrets" }] }] },
    }),
    "a deny that only saves tokens": denying("Read(node_modules/**)"),
    "outside the project, where the shell asks": denying("Read(~/.ssh/**)"),
  },
});
