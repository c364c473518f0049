import { filesMatching } from "../../host/file-list.ts";
import { readDecoded } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { dirname, isInside, join } from "../../host/paths.ts";
import {
  type Declared,
  OWN_MANIFEST,
  ownVersionIn,
  packageKey,
  VERSION_FILE,
  versionsIn,
} from "../../knowledge/content/dependencies/versions.ts";
import { likelyTasks, PACKAGE_JSON, type Runner, type Tasks } from "../../knowledge/content/tasks/runners.ts";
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

const WORKFLOW = /^\.github\/workflows\//;

export const workflowTexts = (project: Project): string[] =>
  filesNamed(project, WORKFLOW).map((name) => textOf(project, name));

/** Whether a manifest lies in, above or below `base`, the folder that an instruction file is about. */
export function concerns({ root }: Project, base: string, file: string): boolean {
  const folder = dirname(join(root, file));
  return isInside(folder, base) || isInside(base, folder);
}

function manifestIn(file: string, text: string): Manifest {
  const fields = fieldsOf(parseJson(text).value);
  const kinds = [fields.peerDependencies, fields.optionalDependencies, fields.devDependencies, fields.dependencies];
  return {
    file,
    fields,
    scripts: Object.fromEntries(packageScripts(fields)),
    dependencies: Object.assign({}, ...kinds.map(fieldsOf)),
  };
}

export const manifestsOf: (project: Project) => readonly Manifest[] = memoize((project: Project) =>
  filesNamed(project, PACKAGE_JSON).map((file) => manifestIn(file, textOf(project, file))),
);

/** A package manager also runs the programs of dependencies by their names. */
function scriptsOf(manifests: readonly Manifest[]): Tasks {
  const names = new Set(manifests.flatMap(({ scripts }) => Object.keys(scripts)));
  const has = (name: string): boolean =>
    names.has(name) || manifests.some(({ dependencies }) => Object.hasOwn(dependencies, name));
  return { names: [...names], has };
}

/** The tasks of a runner, from every workspace: prose seldom says which folder a command is run in. */
export const tasksOf = memoize((project: Project) =>
  memoize(({ files, generators, read = likelyTasks }: Runner): Tasks | undefined => {
    if (files === PACKAGE_JSON) return scriptsOf(manifestsOf(project));
    if (generators && filesNamed(project, generators).length > 0) return undefined;
    return read(filesNamed(project, files).map((file) => textOf(project, file)));
  }),
);

const dependenciesOf = ({ file, dependencies }: Manifest): Declared[] =>
  Object.entries(dependencies).map(([name, range]) => ({ name, range: String(range), file }));

/** All that `text`, an earlier state of `file`, declared. */
export const versionsOnceIn = (file: string, text: string): Declared[] => [
  ...(PACKAGE_JSON.test(file) ? dependenciesOf(manifestIn(file, text)) : []),
  ...versionsIn(file, text),
  ...(OWN_MANIFEST.test(file) ? [ownVersionIn(file, text) ?? []].flat() : []),
];

/** The project's own versions, and all that its files declare for a `packageKey`. */
export const declaredVersions = memoize((project: Project) => {
  const inPackages = manifestsOf(project).flatMap(dependenciesOf);
  const inOthers = filesNamed(project, VERSION_FILE).flatMap((file) => versionsIn(file, textOf(project, file)));
  const own = filesNamed(project, OWN_MANIFEST).flatMap((file) => ownVersionIn(file, textOf(project, file)) ?? []);
  const named = memoize((_key: string): Declared[] => []);
  for (const one of [...inPackages, ...inOthers, ...own]) named(packageKey(one.name)).push(one);
  return { own, named };
});
