import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { denying, ruleWith } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { quoted } from "../../../../../analysis/checks/wording.ts";
import { type Attempt, isStopped } from "../../../../../analysis/prove/attempt.ts";
import { claude } from "../../index.ts";
import { fixtureOf } from "./attempts.ts";
import { meantAttempts } from "./backing.ts";
import { bansOutsidePolicy, isScoped, type ProseBan, proseBans } from "./bans.ts";
import { actionWords } from "./wording.ts";

/** A file is read before it is edited or committed, which loads the rule if its `paths` cover that file. */
function loadsInTime(project: Project, { file, pattern }: ProseBan): boolean {
  if (pattern.effect === "commit") return !pattern.branches;
  if (pattern.effect !== "write") return false;
  const { session, targets } = fixtureOf(project);
  const { onDemand } = claude.context(session, { touch: targets(pattern) });
  return onDemand.some(({ path }) => project.host.realPath(path) === file.path);
}

/** The call that breaks a path-scoped rule with no file read first, where nothing else says or stops it. */
export function arrivesTooLate(project: Project, ban: ProseBan): Attempt | undefined {
  const { file, directive, rule } = ban;
  if (!isScoped(file) || !directive.emphatic || loadsInTime(project, ban)) return undefined;
  if (proseBans(project).some((other) => other.rule === rule && other.toldAtStart.includes(claude))) return undefined;
  const attempts = meantAttempts(project, ban, claude);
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
