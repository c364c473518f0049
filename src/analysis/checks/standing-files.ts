import { memoize } from "../../host/lazy.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { type Directive, directivesIn } from "../../knowledge/policy/prohibitions.ts";
import type { Markdown } from "../../syntax/markdown/markdown.ts";
import { type InstructionFile, instructionFiles, takesImports } from "./instruction-files.ts";
import type { Project } from "./project.ts";

/** The instructions that apply to all work. Skills, subagents and commands are left out: each is about one task. */
export const standingFiles = memoize((project: Project): readonly InstructionFile[] =>
  instructionFiles(project).filter(({ kind }) => kind === "instructions" || kind === "rule" || kind === "import"),
);

/** For each agent in use, the project's files that it has from the start, and so applies to all the code. */
export const startingSets = memoize((project: Project): readonly (readonly InstructionFile[])[] =>
  project
    .agentsInUse()
    .map((agent) => standingFiles(project).filter(({ path }) => startPaths(project)(agent).has(path))),
);

const directivesAt = memoize((markdown: Markdown) => memoize((path: string) => directivesIn(markdown, path)));

export const directivesOf = ({ markdown, path }: Pick<InstructionFile, "markdown" | "path">): readonly Directive[] =>
  directivesAt(markdown)(path);

/** The instruction files that take `@path` imports, and what they import. */
export const importingFiles = memoize((project: Project) => instructionFiles(project).filter(takesImports));

/** The real paths of what an agent loads when it starts at the root. */
export const startPaths = memoize(({ host, context }: Project) =>
  memoize(
    (agent: Agent): ReadonlySet<string> => new Set(context(agent).start.map(({ path }) => host.realPath(path) ?? path)),
  ),
);
