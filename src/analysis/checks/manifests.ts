import { filesMatching } from "../../host/file-list.ts";
import { readDecoded } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { dirname, isInside, join } from "../../host/paths.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { packageScripts } from "../../syntax/formats/package-scripts.ts";
import { fieldsOf } from "../../syntax/formats/record.ts";
import { isSampleFolder } from "./instruction-files.ts";
import type { Project } from "./project.ts";

/** A package.json. */
export interface Manifest {
  /** From the root. */
  readonly file: string;
  readonly scripts: Readonly<Record<string, unknown>>;
  /** Of every kind, with their ranges. */
  readonly dependencies: Readonly<Record<string, unknown>>;
  readonly fields: Readonly<Record<string, unknown>>;
}

export const textOf = ({ host, root }: Project, file: string): string => readDecoded(host, join(root, file)) ?? "";

const byName = memoize((files: readonly string[]) =>
  memoize((name: RegExp) => filesMatching(files, name).filter((file) => !isSampleFolder(file))),
);

/** The project's own files that match, templates and fixtures aside. `name` is a constant, since it is remembered. */
export const filesNamed = (project: Project, name: RegExp): readonly string[] => byName(project.files())(name);

/** Whether a manifest lies in, above or below `base`, the folder that an instruction file is about. */
export function concerns({ root }: Project, base: string, file: string): boolean {
  const folder = dirname(join(root, file));
  return isInside(folder, base) || isInside(base, folder);
}

export const PACKAGE_JSON = /(?:^|\/)package\.json$/;

export const manifestsOf: (project: Project) => readonly Manifest[] = memoize((project: Project) =>
  filesNamed(project, PACKAGE_JSON).map((file) => {
    const fields = fieldsOf(parseJson(textOf(project, file)).value);
    const kinds = [fields.peerDependencies, fields.optionalDependencies, fields.devDependencies, fields.dependencies];
    return {
      file,
      fields,
      scripts: Object.fromEntries(packageScripts(fields)),
      dependencies: Object.assign({}, ...kinds.map(fieldsOf)),
    };
  }),
);
