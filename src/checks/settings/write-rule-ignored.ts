import { permissionRules } from "../../agents/claude/permissions/rules.ts";
import { defineCheck } from "../check.ts";
import { allowing, denying } from "../examples.ts";
import { removeItem, replaceValue } from "../json-repairs.ts";
import { DOES_NOTHING } from "./rule-faults.ts";

export const writeRuleIgnored = defineCheck({
  code: "write-rule-ignored",
  severity: "warning",
  what: "A permission rule gives a path to Write, MultiEdit, NotebookEdit, Glob or Grep.",
  why: "Claude Code takes paths only from Edit and Read rules. In `deny` or `ask` with no such twin, the files are unprotected, which is an error.",
  fix: "Use `Edit(path)` for every kind of write and `Read(path)` for searches. `--fix` never widens what is allowed.",
  *find(project) {
    const rules = permissionRules(project.session);
    const keyOf = (file: string, list: string, text: string): string => [file, list, text].join("\0");
    const written = new Set(rules.map(({ at, list, text }) => keyOf(at.file, list, text)));
    for (const { inert, text, list, at, file, path } of rules) {
      if (inert?.reason !== "path-on-wrong-tool" || !inert.instead) continue;
      const hasTwin = written.has(keyOf(at.file, list, inert.instead));
      const mended = list === "allow" ? undefined : replaceValue(file, path, inert.instead);
      yield {
        at,
        severity: hasTwin || list === "allow" ? "warning" : "error",
        message: `${text} ${DOES_NOTHING[list]}: ${inert.why}.`,
        fix: hasTwin
          ? `remove it. \`${inert.instead}\` already does the job.`
          : `replace it with \`${inert.instead}\`.`,
        cause: `${at.file} ${list} ${hasTwin}`,
        repairs: hasTwin ? removeItem(file, path) : mended,
      };
    }
  },
  fires: {
    denied: denying("Write(.env)"),
    "beside its twin": denying("Edit(.env)", "Write(.env)"),
    allowed: allowing("Write(src/**)"),
  },
  quiet: { "whole tool": allowing("Write", "Glob(*)"), "Edit rule": denying("Edit(.env)") },
});
