import { claude } from "../../agents/claude/index.ts";
import { type Attempt, isStopped } from "../../trial/attempt.ts";
import { type Claim, defineCheck } from "../check.ts";
import type { Project } from "../project.ts";
import { quoted } from "../quality/loaded-together.ts";
import { ruleWith } from "../rules/rule-files.ts";
import { denying } from "../settings/examples.ts";
import { everydayAttempts, isTask } from "./attempts.ts";
import { isScoped, type ProseBan, proseBans } from "./bans.ts";
import { deedOf } from "./wording.ts";

/** The call that breaks a path-scoped rule with no file read first, where nothing else says or stops it. */
export function arrivesTooLate(project: Project, { file, directive, pattern, rule }: ProseBan): Attempt | undefined {
  // A file is read before it is edited or committed, which loads the rule.
  if (!isScoped(file) || !directive.emphatic || /^(?:write|commit)$/.test(pattern.effect)) return undefined;
  if (proseBans(project).some((other) => other.rule === rule && other.toldAtStart.includes(claude))) return undefined;
  const attempts = everydayAttempts(project, claude, rule).filter((one) => !isTask(one.try));
  return attempts.some((one) => isStopped(one) || one.outcome === "unknown") ? undefined : attempts[0];
}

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
    proseBans(project).flatMap((ban): Claim | [] => {
      const witness = arrivesTooLate(project, ban);
      if (!witness) return [];
      const { at, sentence } = ban.directive;
      return {
        at,
        message: `${quoted(sentence)} is under \`paths\`, so Claude Code lacks it at the start and after compaction, when it may ${deedOf(witness)}. No lock backs it.`,
        fix: "move the sentence to CLAUDE.md, or to a rule without `paths`.",
        cause: at.file,
      };
    }),
  fires: {
    "a push": scoped("Never force-push."),
    "a command": scoped("NUNCA ejecutes `prisma migrate reset`."),
  },
  quiet: {
    "about editing the files": scoped("Never edit `src/api/orders.ts`."),
    "also said at the start": { ...scoped("Never force-push."), "CLAUDE.md": "Do not force-push." },
    "a lock backs it": { ...scoped("Never force-push."), ...denying("Bash(git push *)") },
  },
});
