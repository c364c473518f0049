import { memoize } from "../../../host/lazy.ts";
import { relative } from "../../../host/paths.ts";
import { type InstructionFile, instructionFiles } from "../instruction-files.ts";
import type { Project } from "../project.ts";

const SHELVED = /(?:^|\/)[._]?(?:archived?|deprecated|backups?|old)\/(?!SKILL\.md$)/i;

export const isShelved = (path: string): boolean => SHELVED.test(path);

/** The instructions that the team keeps up. It knows that those it has shelved are stale. */
export const filesInUse = memoize((project: Project): readonly InstructionFile[] =>
  instructionFiles(project).filter(({ path }) => !isShelved(relative(project.root, path))),
);
