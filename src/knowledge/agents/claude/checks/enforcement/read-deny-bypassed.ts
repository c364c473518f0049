import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { everydayAttempts, isInUse, runsUnasked } from "../../../../../analysis/checks/enforcement/attempts.ts";
import { isCostly } from "../../../../../analysis/checks/enforcement/ban.ts";
import { actionWords, initCommand } from "../../../../../analysis/checks/enforcement/wording.ts";
import { denying, withSettings } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import type { Attempt } from "../../../../../analysis/prove/attempt.ts";
import { claude } from "../../index.ts";
import { settingValues } from "../../settings/files.ts";
import { type DenyBan, denyBans } from "../own-locks.ts";

/** The same bypass works for every such rule. */
const MOST_TRIED = 3;
const permissions = { deny: ["Read(./.env)"] };
const IGNORED = { ".gitignore": ".env\n" };

/** Agents often type `.env*`. After any other name, a star would be deliberate evasion. */
const isCommonSpelling = ({ try: { text } }: Attempt): boolean => !text.endsWith("*") || text.endsWith(".env*");

/** Most teams mean a Read rule to stop accidents only. One that also denies a command such as `cat .env` wants more. */
const meansTheShellToo = (project: Project): boolean =>
  denyBans(project).some(({ source, pattern }) => source.tool === "Bash" && pattern.effect === "read");

function claimFor(project: Project, ban: DenyBan): Claim | undefined {
  const witness = everydayAttempts(project, claude, ban.rule).find((one) => runsUnasked(one) && isCommonSpelling(one));
  return (
    witness && {
      at: ban.source.at,
      // A team that configures the sandbox may leave it to each person to turn on.
      severity:
        isInUse(project, ban) && meansTheShellToo(project) && settingValues(project.session, ["sandbox"]).length === 0
          ? "warning"
          : "info",
      message: `${ban.source.text} does not cover every command: without asking, Claude Code can ${actionWords(witness)}, which would ${witness.try.match?.what}.`,
      fix: `add \`"sandbox": { "enabled": true }\`, which applies Read rules to every command, or run ${initCommand(project)}.`,
    }
  );
}

export const readDenyBypassed = defineCheck({
  code: "read-deny-bypassed",
  severity: "warning",
  what: "A Read rule denies a file of secrets, and a common command shows it without a prompt. It is a warning where other deny rules try to stop such commands.",
  why: "In the shell, a Read rule stops only commands that name the file. A glob or a search of its folder does not, and needs no permission.",
  fix: "Turn on the sandbox, which applies Read rules to every command, or run `cerrojo init` to install the guard.",
  find(project) {
    const bans = denyBans(project).filter(({ source, pattern }) => source.tool === "Read" && isCostly(pattern));
    const used = bans.filter((ban) => isInUse(project, ban));
    for (const ban of (used.length > 0 ? used : bans).slice(0, MOST_TRIED)) {
      const claim = claimFor(project, ban);
      if (claim) return [claim];
    }
    return [];
  },
  fires: {
    "beside a rule on the shell": { ...denying("Read(./.env)", "Bash(cat .env)"), ...IGNORED },
    "a glob, as info": withSettings({ permissions }, IGNORED),
    "a search of the folder": { ...denying("Read(config/api.key)"), "config/api.key": "KEY=1" },
  },
  quiet: {
    "the sandbox": withSettings({ permissions, sandbox: { enabled: true } }),
    "a hook that was not run": withSettings({
      permissions,
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "no-secrets" }] }] },
    }),
    "a search leaves out what git ignores": { ...denying("Read(config/api.key)"), ".gitignore": "*.key\n" },
    "a deny that only saves tokens": denying("Read(node_modules/**)"),
    "outside the project, where the shell asks": denying("Read(~/.ssh/**)"),
  },
});
