import { type InstructionFile, instructionFiles } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";

export const claudeRules = (project: Project): InstructionFile[] =>
  instructionFiles(project).filter(
    ({ kind, agent, path }) => kind === "rule" && agent === "claude" && path.endsWith(".md"),
  );

/** Keys that people write in place of `paths`: other agents' keys, and typos. */
export const isScopeKey = (name: string): boolean =>
  /^(?:paths?|globs?|appl(?:y|ies)[-_]?to|(?:file[-_]?)?patterns?|fileMatchPattern|files|include)$/i.test(name);
