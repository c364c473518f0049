import {
  foldersNamed,
  type InstructionFile,
  instructionFiles,
  takesImports,
} from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { dirname, resolve } from "../../../../../host/paths.ts";
import { claude } from "../../index.ts";

export const usesClaude = (project: Project): boolean => project.agentsInUse().includes(claude);

/** The `.claude` folders of the project, the root's first. */
export const dotClaudeFolders = (project: Project): string[] => foldersNamed(project, ".claude");

/** CLAUDE files, AGENTS.md, rules and what they import. */
export const claudeInstructions = memoize((project: Project): readonly InstructionFile[] =>
  instructionFiles(project).filter(takesImports),
);

/** The real paths of what Claude Code loads when it starts at the root. */
export const loadedAtStart = memoize(
  (project: Project): ReadonlySet<string> =>
    new Set(project.context(claude).start.map(({ path }) => project.host.realPath(path) ?? path)),
);

/** Where a link, or a chain of them, ends without finding a file. Undefined for a loop. */
export function endOfLink({ host }: Project, path: string): string | undefined {
  const passed = new Set([path]);
  for (const here of passed) {
    const target = host.linkTarget(here);
    if (target === undefined) return here;
    passed.add(resolve(host.realPath(dirname(here)) ?? dirname(here), target));
  }
  return undefined;
}
