import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { allowing, denying } from "../../../../../analysis/checks/examples.ts";
import { removeItem, replaceValue } from "../../../../../analysis/checks/json-repairs.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { type PermissionRule, permissionRules, rulesInForce } from "../../permissions/rules.ts";
import { ANYTHING, shadowOf } from "../../permissions/shadow.ts";
import { DOES_NOTHING } from "./rule-faults.ts";

/** A rule in the same file and list, or a deny rule, that covers the same paths. Denying `Read` also denies editing. */
function ruleOver({ session }: Project, rule: PermissionRule, instead: string): PermissionRule | undefined {
  const { deny, [rule.list]: alike } = rulesInForce(session);
  const others = (rule.list === "ask" ? [...deny, ...alike] : alike).filter(({ at }) => at.file === rule.at.file);
  const whole = others.find(({ tool, pattern }) => tool === rule.tool && pattern === undefined);
  if (whole) return whole;
  const { pattern = "" } = rule;
  // A name without a slash matches in every folder.
  const anywhere = pattern.includes("/") ? pattern : `**/${pattern}`;
  const sample = anywhere.replaceAll("**", "*/*").replaceAll("*", ANYTHING);
  return (instead.startsWith("Read") ? ["Read"] : rule.list === "allow" ? ["Edit"] : ["Edit", "Read"])
    .flatMap((tool) => [pattern, sample].map((one) => shadowOf(session, { ...rule, tool, pattern: one }, others)))
    .find(Boolean);
}

export const writeRuleIgnored = defineCheck({
  code: "write-rule-ignored",
  severity: "warning",
  what: "A permission rule gives a path to Write, MultiEdit, NotebookEdit, Glob or Grep.",
  why: "Claude Code takes paths only from Edit and Read rules. In `deny` or `ask` with no such rule over the same paths, the files are unprotected, which is an error. Beside a rule that does the job, it is only a suggestion.",
  fix: "Use `Edit(path)` for every kind of write and `Read(path)` for searches. `--fix` never widens what is allowed.",
  *find(project) {
    const rules = permissionRules(project.session);
    const keyOf = (file: string, list: string, text: string): string => [file, list, text].join("\0");
    const written = new Set(rules.map(({ at, list, text }) => keyOf(at.file, list, text)));
    for (const rule of rules) {
      const { inert, text, list, at, file, path } = rule;
      if (inert?.reason !== "path-on-wrong-tool" || !inert.instead) continue;
      const hasCorrectRule = written.has(keyOf(at.file, list, inert.instead));
      const corrected = list === "allow" ? undefined : replaceValue(file, path, inert.instead);
      const cover = hasCorrectRule ? undefined : ruleOver(project, rule, inert.instead);
      const isShellOpen = cover?.tool === "Read" && inert.instead.startsWith("Edit");
      const covered = isShellOpen
        ? ` ${cover.text} already stops the file tools from writing there, but not a shell's \`>\`.`
        : cover && ` ${cover.text} already covers those paths.`;
      yield {
        at,
        severity: hasCorrectRule || cover ? "info" : list === "allow" ? "warning" : "error",
        message: `${text} ${cover ? "is ignored" : DOES_NOTHING[list]}: ${inert.why}.${covered ?? ""}`,
        fix: hasCorrectRule
          ? `remove it. \`${inert.instead}\` already does the job.`
          : `replace it with \`${inert.instead}\`.`,
        cause: `${at.file} ${list} ${cover?.tool}`,
        change: hasCorrectRule ? "remove" : inert.why,
        repairs: hasCorrectRule ? removeItem(file, path) : corrected,
      };
    }
  },
  fires: {
    denied: denying("Write(.env)"),
    "beside the correct rule, as info": denying("Edit(.env)", "Write(.env)"),
    "beside a Read rule, as info": denying("Read(keys/**)", "Write(keys/**)"),
    "beside a wider grant, as info": allowing("Edit(src/**)", "Write(src/*.ts)"),
    allowed: allowing("Write(src/**)"),
  },
  quiet: { "whole tool": allowing("Write", "Glob(*)"), "Edit rule": denying("Edit(.env)") },
});
