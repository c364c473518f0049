import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";

export const RULES_HEADING = "## Enforced rules";
const PREFACE = "If cerrojo refuses a call, follow its advice or ask. Do not look for another way to the same effect.";

/**
 * Keeps `@path` from being read as an import. Copilot ignores a backslash, but skips code spans. Claude Code also imports
 * from a code span in a list, but only after a space.
 */
function withoutImport(piece: string): string {
  // A backtick without a partner would turn the code after it inside out.
  if (piece === "`") return "'";
  return piece.startsWith("@") ? `\`${piece}\`` : piece.replaceAll(" @", " \\@");
}

/** On one line, and with nothing that a client takes for a comment or an import. */
const prose = (text: string): string =>
  text
    .trim()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replaceAll("<!--", "&lt;!--")
    .replaceAll("-->", "--&gt;")
    .replace(/`+[^`]*`+|`|(?<!\w)@[^\s`]+/g, withoutImport)
    .replace(/^(?=[#>+-]|```|~~~|<)/, "\\");

function code(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return text.includes("`") ? `${fence} ${text} ${fence}` : fence + text + fence;
}

/** The reason is left to the refusal, where it costs tokens only when it is needed. */
export function ruleItem(rule: Rule, { showScope = true } = {}): string {
  const where = showScope && rule.scope.length > 0 ? `In ${rule.scope.map(code).join(", ")}:` : undefined;
  const isGuarded = rule.deny.length + rule.ask.length > 0;
  const check = rule.check && `Checked by ${code(rule.check)}.`;
  return `- ${prose([where, rule.say, isGuarded ? undefined : rule.because, rule.instead, check].filter(Boolean).join(" "))}`;
}

export const ruleList = (heading: string, rules: readonly Rule[]): string =>
  [heading, "", PREFACE, "", ...rules.map((rule) => ruleItem(rule))].join("\n");

/** The rules that agents get at the start. Scoped rules are left out if every agent has rule files for them. */
export function sharedRules(rules: readonly Rule[], agents: readonly Agent[]): Rule[] {
  const allScope = agents.every((agent) => agent.locks.scopedRule);
  return rules.filter((rule) => rule.scope.length === 0 || !allScope);
}
