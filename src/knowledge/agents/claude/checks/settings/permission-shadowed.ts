import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { rulesInForce } from "../../permissions/rules.ts";
import { shadowOf } from "../../permissions/shadow.ts";

/** Each pair of rules is compared. */
const MOST_PAIRS = 1_000_000;

export const permissionShadowed = defineCheck({
  code: "permission-shadowed",
  severity: "warning",
  what: "Every call that a rule matches is also matched by a stricter rule.",
  why: "Deny wins over ask, and ask over allow, however narrow the looser rule is. The exception that it was meant to make does not exist.",
  fix: "Narrow the stricter rule, or remove the looser one.",
  *find({ session, show }) {
    const { allow, ask, deny } = rulesInForce(session);
    if ((allow.length + ask.length) * (ask.length + deny.length) > MOST_PAIRS) return;
    for (const rule of [...allow, ...ask]) {
      const shadow =
        shadowOf(session, rule, deny) ?? (rule.list === "allow" ? shadowOf(session, rule, ask) : undefined);
      if (!shadow) continue;
      const isSameFile = shadow.file === rule.file;
      const where = isSameFile ? `line ${shadow.at.line}` : `${show(shadow.at.file)}:${shadow.at.line}`;
      const narrowing =
        /^(Read|Edit)$/.test(rule.tool) && shadow.pattern !== undefined && shadow.pattern !== rule.pattern
          ? `add \`${rule.tool}(!${rule.pattern?.replace(/^\.\//, "")})\` after that rule`
          : "narrow that rule";
      yield {
        at: rule.at,
        // Overriding a rule from another settings file is normal, so that is only a suggestion.
        severity: isSameFile ? "warning" : "info",
        message: `${rule.text} in \`${rule.list}\` never applies: ${shadow.text} in \`${shadow.list}\` (${where}) wins.`,
        fix: `${narrowing}, or remove this one.`,
        cause: `${where} ${shadow.text}`,
      };
    }
  },
  fires: {
    "an exception to a deny": withSettings({
      permissions: { deny: ["Bash(git push *)"], allow: ["Bash(git push origin:*)"] },
    }),
    "a file under a denied pattern": withSettings({
      permissions: { deny: ["Read(.env.*)"], allow: ["Read(.env.example)"] },
    }),
    "ask for the whole tool": withSettings({ permissions: { ask: ["Bash"], allow: ["Bash(npm test)"] } }),
  },
  quiet: {
    "a deny inside a wider allow": withSettings({
      permissions: { deny: ["Bash(git push *)"], allow: ["Bash(git *)"] },
    }),
    "an exact deny": withSettings({ permissions: { deny: ["Bash(git push)"], allow: ["Bash(git push *)"] } }),
    "a real exception": withSettings({
      permissions: { deny: ["Read(.env.*)", "Read(!.env.example)"], allow: ["Read(.env.example)"] },
    }),
  },
});
