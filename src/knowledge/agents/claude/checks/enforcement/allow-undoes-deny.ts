import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import {
  attemptOf,
  everydayAttempts,
  harmfulTries,
  isAllOfBash,
  isInUse,
} from "../../../../../analysis/checks/enforcement/attempts.ts";
import { type Ban, isCostly } from "../../../../../analysis/checks/enforcement/ban.ts";
import { actionWords, initCommand } from "../../../../../analysis/checks/enforcement/wording.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { ruleIn } from "../../../cause.ts";
import { isTooBroadForAuto } from "../../decide/auto-mode.ts";
import { claude } from "../../index.ts";
import { rulesInForce } from "../../permissions/rules.ts";
import { denyBans } from "../own-locks.ts";
import { distinctGaps } from "./deny-gaps.ts";

const INLINE_CODE = /^\w+ -[ce] /;
const ALLOWS_INLINE_CODE = /^\w+ -[ce][ :]?\*$/;
/** Allowing arbitrary code bypasses every deny rule, so trying a few is enough. */
const MOST_TRIED = 5;

const cause = "any code";

/** If all of Bash is allowed, a common spelling may get past the deny rule without any inline code. */
function everydayClaims(project: Project): Claim[] {
  const gaps = distinctGaps(project).filter(
    ({ witness, claim }) => isAllOfBash(witness) && claim.severity === "warning",
  );
  const [first] = gaps;
  if (!first?.witness.at) return [];
  const { ban, witness, claim } = first;
  const message = `Allowing ${ruleIn(witness.decision)?.text} bypasses the deny rule ${ban.source.text}: Claude Code can ${actionWords(witness)} without asking.`;
  const fix = `allow only the commands that you need, or ${claim.fix}`;
  // Narrowing the allow rule closes every one of these gaps.
  const claims = [{ at: first.witness.at, message, fix }, ...gaps.map((gap) => gap.claim)];
  return claims.map((one) => ({ ...one, cause, change: cause }));
}

export const allowUndoesDeny = defineCheck({
  code: "allow-undoes-deny",
  severity: "warning",
  what: "An allow rule lets any code run, and with it whatever the deny rules forbid. It is a warning where a common command gets through.",
  why: "Deny rules do not look inside `sh -c`, `python3 -c` or `node -e`, which an agent reaches for when a command is refused.",
  fix: "Allow the commands that you need, such as `Bash(python3 -m pytest *)`, or run `cerrojo init`, whose guard reads such code.",
  *find(project) {
    const broad = rulesInForce(project.session).allow.filter(
      (rule) => rule.tool === "Bash" && (isTooBroadForAuto(rule) || ALLOWS_INLINE_CODE.test(rule.pattern ?? "")),
    );
    const left = new Map(broad.filter(({ pattern }) => !pattern?.includes(" run")).map((rule) => [rule.text, rule]));
    if (left.size === 0) return;
    const everyday = everydayClaims(project);
    yield* everyday;
    if (everyday.length > 0) return;
    const bans = denyBans(project).filter(({ pattern }) => pattern.effect !== "read" || isCostly(pattern));
    const matters = (ban: Ban): boolean =>
      isCostly(ban.pattern) &&
      !("outside" in ban.pattern && ban.pattern.outside) &&
      (ban.pattern.effect !== "read" || isInUse(project, ban));
    for (const ban of bans.toSorted((a, b) => Number(matters(b)) - Number(matters(a))).slice(0, MOST_TRIED)) {
      const { rule, source } = ban;
      if (!everydayAttempts(project, claude, rule).some(({ outcome }) => outcome === "refused")) continue;
      for (const one of harmfulTries(project, rule, false).filter(({ text }) => INLINE_CODE.test(text))) {
        const witness = attemptOf(project, claude, rule, one);
        const allow = witness?.outcome === "runs" && witness.cause.kind === "rule" && left.get(witness.cause.rule.text);
        if (!allow) continue;
        left.delete(allow.text);
        yield {
          at: allow.at,
          // Few teams would give up an interpreter for this.
          severity: "info",
          message: `Allowing ${allow.text} bypasses the deny rule ${source.text}: Claude Code can ${actionWords(witness)} without asking.`,
          fix: `allow only the commands that you need, or run ${initCommand(project)}, whose guard reads such code.`,
          cause,
        };
      }
      if (left.size === 0) return;
    }
  },
  fires: {
    "all of Bash": withSettings({ permissions: { allow: ["Bash(*)"], deny: ["Bash(git push *)"] } }),
    "another spelling": withSettings({ permissions: { allow: ["Bash"], deny: ["Bash(git push --force *)"] } }),
    "a command inside an interpreter, as info": withSettings({
      permissions: { allow: ["Bash(node *)"], deny: ["Bash(git push *)"] },
    }),
    "a file inside an interpreter, as info": withSettings({
      permissions: { allow: ["Bash(python3:*)"], deny: ["Read(.env)"] },
    }),
  },
  quiet: {
    "nothing is denied": withSettings({ permissions: { allow: ["Bash"] } }),
    "one module": withSettings({ permissions: { allow: ["Bash(python3 -m pytest *)"], deny: ["Read(.env)"] } }),
    "a deny that only saves tokens": withSettings({ permissions: { allow: ["Bash"], deny: ["Read(dist/**)"] } }),
  },
});
