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
  severity: "info",
  what: "A prohibition that must always hold is in a rule file with `paths`, and no lock enforces it.",
  why: "Claude Code loads such a file only after it reads a matching file, and loses it at compaction. A command can break the rule at any time.",
  fix: "Move the sentence to CLAUDE.md or to a rule without `paths`.",
  find: (project) =>
    bansOutsidePolicy(project).flatMap((ban): Claim | [] => {
      const witness = arrivesTooLate(project, ban);
      if (!witness) return [];
      const { at, sentence } = ban.directive;
      return {
        at,
        message: `${quoted(sentence)} loads only after Claude Code reads a file that matches \`paths\`. Before that, and after compaction, no lock stops it if it tries to ${actionWords(witness)}.`,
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
    "a lock enforces it": { ...scoped("Never force-push."), ...denying("Bash(git push *)") },
  },
});
