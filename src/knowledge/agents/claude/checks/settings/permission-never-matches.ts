import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { allowing, denying } from "../../../../../analysis/checks/examples.ts";
import { replaceItem } from "../../../../../analysis/checks/json-repairs.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { claude } from "../../index.ts";
import { TOOLS } from "../../names.ts";
import { parseRule } from "../../permissions/rule.ts";
import { type PermissionRule, permissionRules, rulesInForce } from "../../permissions/rules.ts";
import { shadowOf } from "../../permissions/shadow.ts";
import { mayBeNewer } from "../names.ts";
import { DOES_NOTHING, faultOf } from "./rule-faults.ts";

/** A rule in the same list of the same file that does all that `meant` would. */
function equivalentOf(
  { session }: Project,
  rule: PermissionRule,
  meant: readonly string[],
): PermissionRule | undefined {
  const beside = rulesInForce(session)[rule.list].filter(({ file, text }) => file === rule.file && text !== rule.text);
  const twins = meant.map((text) =>
    shadowOf(session, { ...rule, pattern: undefined, ...parseRule(text, rule.list) }, beside),
  );
  return twins.every(Boolean) ? twins[0] : undefined;
}

/** Other rules, or the client's own list of harmless commands, allow each command of the rule's chain. */
function isAllowedAnyway({ session }: Project, { list, tool, pattern = "" }: PermissionRule): boolean {
  if (list !== "allow" || tool !== "Bash" || !/[&|;]/.test(pattern)) return false;
  const input = { command: pattern.replace(/:\*$/, "").replaceAll("*", "x") };
  return claude.decide(session, { tool, input }).decision === "allow";
}

export const permissionNeverMatches = defineCheck({
  code: "permission-never-matches",
  severity: "error",
  what: "A permission rule is written in a way that matches none of the calls that it is about.",
  why: "A deny or ask rule then protects nothing, which is an error. An allow rule only leaves the prompts, which is a warning. Beside a rule that does the job, it is only a suggestion.",
  fix: "Write the rule as the finding shows. `--fix` corrects deny and ask rules, and never widens what is allowed.",
  *find(project) {
    for (const rule of permissionRules(project.session)) {
      const fault = faultOf(project, rule);
      if (!fault) continue;
      const { why, instead } = fault;
      const message = `${rule.text} ${DOES_NOTHING[rule.list]}: ${why}.`;
      const twin = equivalentOf(project, rule, instead ? [instead] : (fault.rules ?? []));
      if (twin || isAllowedAnyway(project, rule)) {
        const why = twin ? `\`${twin.text}\` already does the job` : "Each command is already allowed";
        yield { at: rule.at, severity: "info", message, fix: `remove it. ${why}.` };
        continue;
      }
      const isAllow = rule.list === "allow";
      // The client writes the local file itself, from past approvals.
      const allowSeverity = rule.file.scope === "local" ? "info" : "warning";
      // No automatic repair if the new rule would cover more than the old one names.
      const keepsPattern = instead?.endsWith(")") && !instead.startsWith("WebFetch") && !rule.text.endsWith(" :*)");
      const rules = instead && keepsPattern ? [instead] : fault.rules;
      const repairs = rules && !isAllow ? replaceItem(rule.file, rule.path, rules) : undefined;
      const isNewer = rule.inert?.reason === "unknown-tool" && instead !== undefined && mayBeNewer(rule.tool, TOOLS);
      yield {
        at: rule.at,
        severity: isAllow ? allowSeverity : isNewer ? "warning" : "error",
        message,
        fix: instead ? `replace it with \`${instead}\`.` : (fault.fix ?? "correct it, or remove it."),
        cause: `${rule.at.file} ${rule.inert?.reason === "unknown-tool" ? "no such tool" : why}`,
        change: repairs ? "repair" : "rewrite",
        repairs,
      };
    }
  },
  fires: {
    "lower case": denying("bash(git push *)"),
    "another agent's tool": denying("Shell(git push *)"),
    "beside the correct rule, as info": denying("Shell(git push *)", "Bash(git push *)"),
    "a sentence": denying("Write files in docs/"),
    "no tool": denying("git push"),
    "a colon for parentheses": denying("Bash:git push *"),
    unclosed: denying("Bash(git push *"),
    quotes: denying('Bash("git push *")'),
    "regular expression": denying("Bash(git push.*)"),
    "SQL as a command": denying("Bash(DROP TABLE*)"),
    "two patterns": denying("Bash(git push *, git reset *)"),
    "colon star in the middle": denying("Bash(curl:* | sh)"),
    "star before colon star": denying("Bash(npm * publish:*)"),
    "a pipe before colon star": denying("Bash(*|zsh:*)"),
    "absolute path with one slash": denying("Read(/etc/passwd)"),
    braces: denying("Read(*.{pem,key})"),
    "URL for a domain": allowing("WebFetch(https://example.com)"),
    "chain with a star": allowing("Bash(cd web && npm test*)"),
    "a chain of allowed commands, as info": allowing("Bash(make * | tail *)", "Bash(make *)"),
    "another agent's tool, with a path": allowing("WriteFile(docs/*)"),
  },
  quiet: {
    "a dot that is meant": denying("Bash(mkfs.*)", "Bash(git config user.*)"),
    "usual rules": denying("Bash(git push:*)", "Bash(cat .env.*)", "Read(//etc/**)", "Edit(/src/**)", "mcp__db__*"),
    "SQL anywhere in the command": denying("Bash(*DROP TABLE*)", "Bash(truncate *)"),
    "the project's own var/, which git ignores": { ...denying("Read(/var/cache/**)"), ".gitignore": "/var/\n" },
    "a whole pipe in deny": denying("Bash(curl * | sh)"),
    "an exact chain": allowing("Bash(make && make install)", "Bash(ls *.md | wc -l)"),
    "a script with a colon": allowing("Bash(npm run test:* --watch)"),
    "a tool of a newer or older client": allowing("Teleport", "MultiEdit", "LS", "BashOutput"),
  },
});
