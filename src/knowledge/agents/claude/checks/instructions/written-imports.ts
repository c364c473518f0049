import type { InstructionFile } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { dirname } from "../../../../../host/paths.ts";
import { type Import, importsIn, importTarget } from "../../../../../syntax/markdown/imports.ts";
import { claudeInstructions } from "./claude-files.ts";

export interface WrittenImport extends Import {
  readonly file: InstructionFile;
  /** Where the client looks for it. */
  readonly path: string;
}

export const writtenImports = memoize((project: Project): readonly WrittenImport[] =>
  claudeInstructions(project).flatMap((file) =>
    importsIn(file.markdown).flatMap((found) => {
      const path = importTarget(project.host, dirname(file.path), found.target);
      return path === undefined ? [] : { ...found, file, path };
    }),
  ),
);
