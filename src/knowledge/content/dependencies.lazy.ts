import { BULKY, below, isGenerated } from "../../effects/below.ts";
import type { RunEffect } from "../../effects/effect.ts";
import { type Host, isFolder, readText } from "../../host/host.ts";
import { ancestors, basename, dirname, isInside, join, relative, resolve } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { fitsWildcard } from "../policy/wildcard.ts";
import { MANAGERS, type Manager, PACKAGE_IN, TOOLCHAIN } from "./dependencies/managers.ts";
import { type Ecosystem, MANIFESTS, type Manifest, requirementName } from "./dependencies/manifests.ts";
import type { Breach, Source, Surroundings, Versions } from "./source.ts";

/** Whether a rule is about a package. `spell` gives a name or a pattern in the ecosystem's one spelling. */
export type PackageFilter = (name: string, spell: (name: string) => string) => boolean;

type Files = Pick<Surroundings["disk"], "text" | "list">;

const MAX_WORKSPACE_DEPTH = 4;

const manifestOf = (path: string): Manifest | undefined => MANIFESTS.find(({ files }) => files.test(path));

/** Test data is not the project's own. */
export function isManifest(path: string): boolean {
  return manifestOf(path) !== undefined && !/\/(__)?(fixtures?|testdata)(__)?\//.test(path);
}

const spelling =
  (ecosystem: Ecosystem) =>
  (name: string): string =>
    ecosystem === "python" || ecosystem === "cargo" ? name.toLowerCase().replace(/[-_.]+/g, "-") : name.toLowerCase();

function namesIn(source: Source): string[] {
  const manifest = manifestOf(source.path);
  return manifest?.listed(source)?.map(({ name }) => spelling(manifest.ecosystem)(name)) ?? [];
}

/** Together, these are a project's list: `requirements.txt` beside `requirements/dev.txt` and `pyproject.toml`. */
const manifestsIn = (folder: string, ecosystem: Ecosystem, files: Files): string[] =>
  [folder, ...(ecosystem === "python" ? [join(folder, "requirements")] : [])]
    .flatMap((each) => files.list(each).map(({ name }) => join(each, name)))
    .filter((path) => manifestOf(path)?.ecosystem === ecosystem);

const sourceAt = (path: string, files: Files): Source => ({ path, text: files.text(path) ?? "", exists: true });

/** In Go, a new major version has a path of its own. */
const withoutMajor = (name: string): string => name.replace(/[/.]v\d+(?=$|\/)/, "");

function isAmong(listed: readonly string[], name: string, ecosystem: Ecosystem): boolean {
  const spelled = spelling(ecosystem)(name);
  if (ecosystem === "go") return listed.some((one) => `${withoutMajor(spelled)}/`.startsWith(`${withoutMajor(one)}/`));
  return listed.includes(spelled) || (TOOLCHAIN[ecosystem]?.test(spelled) ?? false);
}

/** The manifests near the top of a project, with the name that each gives its package. */
function packagesBelow(top: string, ecosystem: Ecosystem, files: Files): { path: string; declared: string }[] {
  const enters = (folder: string): boolean =>
    !BULKY.test(basename(folder)) && relative(top, folder).split("/").length < MAX_WORKSPACE_DEPTH;
  return [...below(files, top, enters)]
    .filter(({ path }) => manifestOf(path)?.ecosystem === ecosystem)
    .map(({ path }) => ({ path, declared: files.text(path)?.match(/\bname"?\s*[:=]\s*"([^"]+)"/)?.[1] ?? "" }));
}

/** The repository's own packages. A manifest may name one by a plain version, or through the workspace's list. */
const ownPackages = (root: string, ecosystem: Ecosystem, files: Files): string[] =>
  packagesBelow(root, ecosystem, files).flatMap(({ path, declared }) =>
    isManifest(path) && !/(^|\/)(examples?|templates?)\//.test(relative(root, path))
      ? spelling(ecosystem)(declared)
      : [],
  );

export function newDependencies({ old, now }: Versions, counts: PackageFilter, around: Surroundings): Breach[] {
  const manifest = manifestOf(now.path);
  if (!manifest || isGenerated(relative(around.root, now.path))) return [];
  const { ecosystem } = manifest;
  const entries = manifest.listed(now) ?? [];
  // If the old manifest did not parse, every word of it counts as already listed.
  const had = manifestOf(old.path)?.listed(old) ? namesIn(old) : old.text.split(/[^\w@./-]+/).map(spelling(ecosystem));
  const seen = new Set(entries.filter(({ isIncidental }) => isIncidental).map(({ name }) => name));
  const fresh = entries.filter(
    ({ name }) =>
      !seen.has(name) && seen.add(name) && !isAmong(had, name, ecosystem) && counts(name, spelling(ecosystem)),
  );
  if (fresh.length === 0) return [];
  const folder = dirname(now.path).replace(/\/requirements$/, "");
  const changed = around.others((path) => manifestOf(path)?.ecosystem === ecosystem);
  const beside = manifestsIn(folder, ecosystem, around.disk).filter(
    (path) => path !== now.path && !changed.some((other) => other.now.path === path),
  );
  const listed = [
    ...beside.flatMap((path) => namesIn(sourceAt(path, around.disk))),
    // A package that moves from one manifest to another is not new.
    ...changed.flatMap((other) => {
      const kept = dirname(other.old.path) === folder ? [] : namesIn(other.now);
      return namesIn(other.old).filter((name) => !kept.includes(name));
    }),
    ...ownPackages(around.root, ecosystem, around.disk),
    // A project may name its own extras.
    spelling(ecosystem)(now.text.match(/^name\s*=\s*"(.*)"/m)?.[1] ?? ""),
  ];
  return fresh
    .filter(({ name }) => !isAmong(listed, name, ecosystem))
    .map(({ name, offset }) => ({ what: `add the dependency ${name}`, source: now, offset, keys: [name] }));
}

/** `npm pkg set` and `go mod edit` write to the manifest and install nothing. */
const MANIFEST_EDITS: Readonly<Record<string, RegExp>> = {
  npm: /^(?:d|(?:dev|peer|optional)D)ependencies[.[]([^=\]]+)\]?=/,
  go: /^--?require=([^@]+)/,
};

function requestOf({ program, args }: Pick<RunEffect, "program" | "args">, manager: Manager) {
  // Go's long options have one dash, and would be read as a bundle of letters.
  const spelled = program === "go" ? args.map((arg) => arg.replace(/^-(?=\w\w)/, "--")) : args;
  const options = new Arguments(spelled, { options: manager.options });
  const { operands } = options;
  if (options.has("--dry-run", "--help", "-h", ...(manager.unless?.split(" ") ?? []))) return undefined;
  const count = [0, 1, 2, 3].find((length) => manager.adds.test(operands.slice(0, length).join(" ")));
  const edit = Object.hasOwn(MANIFEST_EDITS, program) ? MANIFEST_EDITS[program] : undefined;
  const names =
    count === undefined
      ? args.flatMap((arg) => (edit && arg.match(edit)?.[1]) ?? [])
      : operands.slice(count).flatMap((operand) => (PACKAGE_IN[manager.ecosystem] ?? requirementName)(operand) ?? []);
  // `yarn workspace web add` and `dotnet add web package` name a project among their operands.
  const [, project] = count === 3 ? operands : [];
  const workspaces = manager.ecosystem === "cargo" ? options.values("-p") : options.values("-F");
  return {
    names,
    folder: options.value("-C") ?? (program === "dotnet" ? project : undefined) ?? ".",
    workspaces: [...workspaces, ...(program === "yarn" && project ? [project] : [])],
  };
}

function workspaceFolders(top: string, selectors: readonly string[], ecosystem: Ecosystem, files: Files): string[] {
  return packagesBelow(top, ecosystem, files).flatMap(({ path, declared }) => {
    const names = [declared, basename(declared), relative(top, dirname(path))];
    const fits = (selector: string): boolean =>
      names.some((name) => fitsWildcard(selector.replace(/^\.\/|\.\.\.|\/$/g, ""), name));
    return selectors.some(fits) ? dirname(path) : [];
  });
}

/** The packages that a command adds and its manifest does not list. Outside the project at `root`, there are none. */
export function packagesAdded(run: RunEffect, counts: PackageFilter, host: Host, root: string): string[] {
  const files: Files = { list: (folder) => host.list(folder), text: (path) => readText(host, path) };
  return MANAGERS.filter(({ names }) => names.test(run.program)).flatMap((manager) => {
    const { ecosystem } = manager;
    const request = requestOf(run, manager);
    if (!request || request.names.length === 0) return [];
    const named = resolve(run.cwd ?? root, request.folder);
    if (!isInside(root, named)) return [];
    const above = ancestors(isFolder(host, named) ? named : dirname(named)).filter((folder) => isInside(root, folder));
    const holders = above.filter((folder) => manifestsIn(folder, ecosystem, files).length > 0);
    // One Python environment serves a whole project.
    const nearest = ecosystem === "python" ? holders : holders.slice(0, 1);
    const chosen =
      request.workspaces.length > 0
        ? workspaceFolders(holders.at(-1) ?? root, request.workspaces, ecosystem, files)
        : [];
    const listed = (chosen.length > 0 ? chosen : nearest)
      .flatMap((folder) => manifestsIn(folder, ecosystem, files))
      .flatMap((path) => namesIn(sourceAt(path, files)))
      .concat(ownPackages(root, ecosystem, files));
    return request.names.filter((name) => !isAmong(listed, name, ecosystem) && counts(name, spelling(ecosystem)));
  });
}
