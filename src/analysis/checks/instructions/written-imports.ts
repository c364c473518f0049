import { memoize } from "../../../host/lazy.ts";
import { dirname } from "../../../host/paths.ts";
import type { Agent, Loading } from "../../../knowledge/agents/agent.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { type Import, importsIn, importTarget } from "../../../syntax/markdown/imports.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { importingFiles } from "../standing-files.ts";

export interface WrittenImport extends Import {
  readonly file: InstructionFile;
  /** Where the client looks for it. */
  readonly path: string;
}

export const writtenImports = memoize((project: Project): readonly WrittenImport[] =>
  importingFiles(project).flatMap((file) =>
    importsIn(file.markdown).flatMap((found) => {
      const path = importTarget(project.host, dirname(file.path), found.target);
      return path === undefined ? [] : { ...found, file, path };
    }),
  ),
);

export type Importer = Agent & { readonly loading: Loading };

/** The agents that follow these imports. */
export const importers = agents.filter((agent): agent is Importer => agent.loading !== undefined);
