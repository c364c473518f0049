import { foldersNamed } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { startPaths } from "../../../../../analysis/checks/standing-files.ts";
import { claude } from "../../index.ts";

export const usesClaude = (project: Project): boolean => project.agentsInUse().includes(claude);

/** The `.claude` folders of the project, the root's first. */
export const dotClaudeFolders = (project: Project): string[] => foldersNamed(project, ".claude");

/** The real paths of what Claude Code loads when it starts at the root. */
export const loadedAtStart = (project: Project): ReadonlySet<string> => startPaths(project)(claude);
