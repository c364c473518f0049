import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { bansOutsidePolicy } from "../../../../../analysis/checks/enforcement/bans.ts";
import { arrivesTooLate } from "../../../../../analysis/checks/enforcement/too-late.ts";
import { actionWords } from "../../../../../analysis/checks/enforcement/wording.ts";
import { denying, ruleWith } from "../../../../../analysis/checks/examples.ts";
import { quoted } from "../../../../../analysis/checks/wording.ts";

const scoped = (text: string) => ({
  ...ruleWith(""),
  ".claude/rules/api.md": `---\npaths: ["src/api/**"]\n---\n${text}\n`,
});

export const scopedRuleNotEnforced = defineCheck({
  code: "scoped-rule-not-enforced",
  severity: "warning",
  what: "A rule that must always hold stands under `paths`, and no lock backs it.",
  why: "Claude Code loads such a file only after it reads a matching file, and loses it at compaction. A command can break the rule at any time.",
  fix: "Move the sentence to CLAUDE.md or to a rule without `paths`.",
  find: (project) =>
    bansOutsidePolicy(project).flatMap((ban): Claim | [] => {
      const witness = arrivesTooLate(project, ban);
      if (!witness) return [];
      const { at, sentence } = ban.directive;
      return {
        at,
        message: `${quoted(sentence)} is under \`paths\`, so Claude Code lacks it at the start and after compaction, when it may ${actionWords(witness)}. No lock backs it.`,
        fix: "move the sentence to CLAUDE.md, or to a rule without `paths`.",
        cause: at.file,
      };
    }),
  fires: {
    "a push": scoped("Never force-push."),
    "a file that the paths do not cover": { ...scoped("Never edit `migrations/`."), "migrations/1.sql": "" },
    "a command": scoped("NUNCA ejecutes `prisma migrate reset`."),
  },
  quiet: {
    "about editing the files": scoped("Never edit `src/api/orders.ts`."),
    "also said at the start": { ...scoped("Never force-push."), "CLAUDE.md": "Do not force-push." },
    "a lock backs it": { ...scoped("Never force-push."), ...denying("Bash(git push *)") },
  },
});
