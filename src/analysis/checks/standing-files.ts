import { memoize } from "../../host/lazy.ts";
import { directivesIn } from "../../knowledge/policy/prohibitions.ts";
import { type InstructionFile, instructionFiles } from "./instruction-files.ts";
import type { Project } from "./project.ts";

/** Files of standing rules, as against skills, subagents and commands, which are about one task. */
export const standingFiles = memoize((project: Project): readonly InstructionFile[] =>
  instructionFiles(project).filter(({ kind }) => kind === "instructions" || kind === "rule" || kind === "import"),
);

/** For each agent in use, the project's files that it has from the start, and so applies to all the code. */
export const startingSets = memoize((project: Project): readonly (readonly InstructionFile[])[] =>
  project.agentsInUse().map((agent) => {
    const loaded = new Set(project.context(agent).start.map(({ path }) => project.host.realPath(path)));
    return standingFiles(project).filter(({ path }) => loaded.has(path));
  }),
);

export const directivesOf = memoize(({ markdown, path }: InstructionFile) => directivesIn(markdown, path));
