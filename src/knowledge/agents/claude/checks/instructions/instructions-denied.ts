import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { denying } from "../../../../../analysis/checks/examples.ts";
import { importingFiles } from "../../../../../analysis/checks/standing-files.ts";
import { denialOf } from "../../context/admission.ts";

export const instructionsDenied = defineCheck({
  code: "instructions-denied",
  severity: "warning",
  what: "A `Read` deny rule covers an instruction file, a rule or an import.",
  why: "Claude Code then does not load the file, so a rule that was meant to protect it switches it off.",
  fix: "Deny `Edit` instead, or narrow the pattern.",
  find: (project) =>
    importingFiles(project).flatMap(({ foundAs, base }): Claim | [] => {
      // If the whole folder is denied, its instructions are not needed.
      if (base !== project.root && denialOf(project.session, `${base}/file`, "project")) return [];
      const at = denialOf(project.session, foundAs, "project")?.cause;
      if (!at) return [];
      const message = `This deny rule keeps Claude Code from loading ${project.show(foundAs)}.`;
      return { at, message, cause: `${at.file}:${at.line}`, fix: "narrow it, or make it an `Edit` rule." };
    }),
  fires: { "all of .claude": { ...denying("Read(./.claude/**)"), ".claude/rules/a.md": "Use pnpm." } },
  quiet: {
    "an Edit rule": { ...denying("Edit(./.claude/**)"), ".claude/rules/a.md": "Use pnpm." },
    "a closed folder": { ...denying("Read(./legacy/**)"), "legacy/CLAUDE.md": "Use npm." },
  },
});
