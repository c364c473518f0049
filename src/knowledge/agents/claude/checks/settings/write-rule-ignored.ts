import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { allowing, denying } from "../../../../../analysis/checks/examples.ts";
import { removeItem, replaceValue } from "../../../../../analysis/checks/json-repairs.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { type PermissionRule, permissionRules, rulesInForce } from "../../permissions/rules.ts";
import { ANYTHING, shadowOf } from "../../permissions/shadow.ts";
import { DOES_NOTHING } from "./rule-faults.ts";

/** A deny rule in the same file that covers the same paths. Denying `Read` also denies editing. */
function denialOver({ session }: Project, rule: PermissionRule, instead: string): PermissionRule | undefined {
  const denials = rulesInForce(session).deny.filter(({ at }) => at.file === rule.at.file);
  const { pattern = "" } = rule;
  // A name without a slash matches in every folder.
  const anywhere = pattern.includes("/") ? pattern : `**/${pattern}`;
  const sample = anywhere.replaceAll("**", "*/*").replaceAll("*", ANYTHING);
  return (instead.startsWith("Edit") ? ["Edit", "Read"] : ["Read"])
    .flatMap((tool) => [pattern, sample].map((one) => shadowOf(session, { ...rule, tool, pattern: one }, denials)))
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
      // To deny the whole of `Write` leaves `Edit` open.
      const twin = [inert.instead, ...(list === "allow" ? [rule.tool] : [])].find((one) =>
        written.has(keyOf(at.file, list, one)),
      );
      const corrected = list === "allow" ? undefined : replaceValue(file, path, inert.instead);
      const cover = twin || list === "allow" ? undefined : denialOver(project, rule, inert.instead);
      const isShellOpen = cover?.tool === "Read" && inert.instead.startsWith("Edit");
      const covered = isShellOpen
        ? ` ${cover.text} already stops the file tools from writing there, but not a shell's \`>\`.`
        : cover && ` ${cover.text} already denies those paths.`;
      yield {
        at,
        severity: twin || cover ? "info" : list === "allow" ? "warning" : "error",
        message: `${text} ${cover ? "is ignored" : DOES_NOTHING[list]}: ${inert.why}.${covered ?? ""}`,
        fix: twin ? `remove it. \`${twin}\` already does the job.` : `replace it with \`${inert.instead}\`.`,
        cause: `${at.file} ${list} ${cover?.tool}`,
        change: twin ? "remove" : inert.why,
        repairs: twin ? removeItem(file, path) : corrected,
      };
    }
  },
  fires: {
    denied: denying("Write(.env)"),
    "beside the correct rule, as info": denying("Edit(.env)", "Write(.env)"),
    "beside a Read rule, as info": denying("Read(keys/**)", "Write(keys/**)"),
    "denied beside the whole tool": denying("Write", "Write(.env)"),
    allowed: allowing("Write(src/**)"),
    "beside the whole tool, as info": allowing("Write", "Write(src/**)"),
  },
  quiet: { "whole tool": allowing("Write", "Glob(*)"), "Edit rule": denying("Edit(.env)") },
});
