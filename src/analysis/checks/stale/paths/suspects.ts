import { ignoredAmong } from "../../../../host/git-facts.ts";
import type { ChangedFile } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join } from "../../../../host/paths.ts";
import { manifestsOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { supportingPages } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { filesWith } from "../names/code.ts";
import { isBelow, nameOf, parentOf, stemOf, type Tree, treeOf } from "../tree.ts";
import { changesSinceWritten } from "../when-written.ts";
import { type Located, locatedIn, standsFor } from "./locate.ts";
import { hasExtension, isCode } from "./mentions.ts";
import { entriesBeside, pagesAboutProject } from "./tallies.ts";

/** An absent path that is worth asking git's history about. */
export interface Suspect {
  readonly mention: Located;
  /** The path that the mention named when its line was written. */
  readonly formerly?: string;
}

/** Tools make these, and a `.gitignore` that says so may be in a folder that the text does not name. */
const GENERATED =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|te?mp|logs?|vendor|\.?venv|\.git|\.next|\.cache|__pycache__|worktrees|agent-memory|\.env(?!\.(?:example|sample|template))[\w.]*|[\w-]+\.local\.\w+)(?:\/|$)|^(?:results|outputs?)\//;
const BARE_DATA_FILE = /^\w[\w.-]*\.(?:json[cl]?|ya?ml|toml|txt|csv|db|log|md)$/;
/** A branch, or a page of the project's wiki, which is a repository of its own. */
const OUTSIDE_THE_TREE = /^(?:origin|upstream|refs)\/|\w\.wiki\//;
/** Names that a prompt lists without meaning this project's file: manifests, lockfiles, notes, entry points. */
const IN_ANY_PROJECT =
  /^\.|lock|compose|\.config\.|^(?:readme|claude|agents|changelog|contributing|skill)\.md$|^[a-z]+\.(?:json|toml|txt|ya?ml|xml|ini|cfg|mod|gradle)$|^(?:setup|index|main)\.|^\w+file$/i;

export const hedgesOf = memoize(({ file, block, start }: Located) => hedgesAt(file.markdown, block, start));

export const likeliest = ({ anchored, readings }: Located): string => anchored ?? readings[0] ?? "";

/** The symbolic link or submodule on the way to `path`. Git lists it as a file, and knows nothing of what lies past it. */
function boundaryOf(tree: Tree, path: string): string | undefined {
  if (path === "") return undefined;
  return tree.isFile(path) ? path : boundaryOf(tree, parentOf(path));
}

function isOutOfSight(project: Project, path: string): boolean {
  const tree = treeOf(project);
  const boundary = boundaryOf(tree, path);
  if (boundary === undefined) return false;
  return !(project.host.linkTarget(join(project.root, boundary)) && tree.has(`${boundary}/.`));
}

function withoutIgnored(project: Project, suspects: readonly Suspect[]): Suspect[] {
  const { repository } = project;
  function spellings({ mention, formerly = likeliest(mention) }: Suspect): string[] {
    if (boundaryOf(treeOf(project), formerly) || mention.fromAbove) return [];
    // A lone name has no first folder to show where it starts.
    const others = mention.kind === "span" && !/\/./.test(mention.written) ? mention.readings : [];
    // Git may ignore just the files that a pattern stands for.
    const filled = mention.pattern?.slice(mention.written.length).replace(/<[^>]*>|\{[^}]*\}|\*+/g, "x");
    const paths = [
      formerly,
      ...(filled ? [join(formerly, filled)] : []),
      ...others.filter((path) => !boundaryOf(treeOf(project), path)),
    ];
    // Not `path/`: git matches that against a blank line of a .gitignore with CRLF.
    return paths.flatMap((path) => (hasExtension(path) ? path : [path, `${path}/x`]));
  }
  const ignored = repository && ignoredAmong(repository, [...new Set(suspects.flatMap(spellings))], "untracked");
  return suspects.filter((suspect) => !spellings(suspect).some((path) => ignored?.has(path)));
}

/** A bare `plan.json` that the code still names is a file that the program writes, wherever a copy was once committed. */
function withoutProgramsOwn({ repository }: Project, suspects: readonly Suspect[]): Suspect[] {
  const names = suspects.flatMap(({ mention: { written }, formerly }) =>
    formerly && BARE_DATA_FILE.test(written) ? written : [],
  );
  const filesOf = repository && filesWith(repository, names);
  return suspects.filter(({ mention: { written } }) => !filesOf?.(written).size);
}

const isTrackedFolder = (tree: Tree, tail: string): boolean =>
  tree.withStemOf(tail).some((real) => tree.isFolder(real) && `/${real}`.endsWith(`/${tail}`));

/** A folder called `build` or `log` whose files git tracks holds source. */
const isGenerated = (tree: Tree, path: string): boolean =>
  GENERATED.test(hasExtension(path) && isTrackedFolder(tree, parentOf(path)) ? nameOf(path) : path);

function couldBeStale(tree: Tree, { kind, written, tails, file }: Located): boolean {
  if (kind === "made" || OUTSIDE_THE_TREE.test(written) || isGenerated(tree, written)) return false;
  if (kind === "link") return true;
  if (kind === "run" || (kind === "operand" && !written.includes("/"))) return tails.length < 3;
  if (!written.includes("/"))
    return tails.length === 0 && (file.kind === "instructions" || !IN_ANY_PROJECT.test(written));
  // To a skill, `.cursor/` is where that tool keeps its files in any project.
  if (tails.length === 0) return file.kind !== "skill" || !/^\.[^/]+\/$/.test(written);
  // Rules and skills often speak from inside the package that they are about.
  return file.kind === "instructions" && (tails.length < 3 || /^\/?[^/]+\/?$/.test(written));
}

/** `remix/server` is a module of the package `remix`, although a folder of that name was here once. */
const namesDependency = (project: Project, { kind, written, anchored }: Located): boolean =>
  kind === "span" &&
  anchored === undefined &&
  /^[\w-]+\/[\w-]+$/.test(written) &&
  manifestsOf(project).some(({ dependencies }) => Object.hasOwn(dependencies, parentOf(written)));

/** The deleted files, and the folders that held them, by their stem. */
const deletedByName = memoize((changes: readonly ChangedFile[]) => {
  const byName = memoize((_: string) => new Set<string>());
  for (const { path } of changes.filter(({ change }) => change === "deleted")) {
    for (let part = path; part !== ""; part = parentOf(part)) byName(stemOf(part)).add(part);
  }
  return byName;
});

/** A name that more deleted files had, such as `default.py`, means a kind of file. */
const MOST_NAMESAKES = 10;

/** Among the paths that have gone since the line was written, the one that it named. */
function formerPath(project: Project, mention: Located, changes: readonly ChangedFile[]): string | undefined {
  const { readings, tails, within, kind, choice: written = mention.written } = mention;
  const tail = written.replace(/^(?:\.{0,2}\/)+|\/$/g, "");
  const name = nameOf(tail);
  const tree = treeOf(project);
  // A sample may import the modules of some other project, so their folder must still be here.
  const isNamed = (path: string): boolean =>
    mention.isImported
      ? isCode(path) &&
        standsFor(name, nameOf(path)) &&
        (mention.block.kind !== "code" || tree.isFolder(parentOf(path)))
      : nameOf(path) === name;
  const gone = [...deletedByName(changes)(stemOf(tail))].filter((path) => isNamed(path) && !tree.has(path));
  const asWritten = (path: string): string => join(parentOf(path), name);
  const entries = entriesBeside(project, mention);
  const isBeside = (path: string, { exists, readings, tails }: Located): boolean =>
    (exists ? readings : tails.slice(0, 20)).some((other) => parentOf(other) === parentOf(path));
  const hasNeighbours = (path: string): boolean =>
    entries.filter((entry) => isBeside(path, entry)).length >= (entries.length === 2 && mention.block.item ? 1 : 2);
  const ending = gone.filter((path) => `/${asWritten(path)}`.endsWith(`/${tail}`));
  // `/ship` is a slash command or a route, unless it is listed among the folders beside one of that name.
  if (/^\/[\w-]+$/.test(written)) return ending.find((path) => !path.startsWith(".") && hasNeighbours(path));
  const exact = readings.flatMap((reading) => gone.filter((path) => asWritten(path) === reading))[0];
  if (exact !== undefined || within || kind === "link") return exact;
  if (tails.length > 0 || written.startsWith("/")) return ending.find(hasNeighbours);
  const home = parentOf(readings[0] ?? "")
    .slice(0, -parentOf(tail).length || undefined)
    .replace(/\/$/, "");
  // One word, such as `branch/`, ends the path of some folder by chance.
  const isWord = !tail.includes("/") && !hasExtension(tail);
  if (ending.length > MOST_NAMESAKES) return undefined;
  return ending.find((path) => isBelow(home, path)) ?? (isWord ? undefined : ending[0]);
}

export const absentPaths = memoize((project: Project): readonly Located[] => {
  const pages = new Set(pagesAboutProject(project));
  // Of a borrowed skill's other pages, only the links are followed.
  const links = supportingPages(project)
    .filter(({ page }) => !pages.has(page) && page.markdown.text.includes("](."))
    .flatMap(({ page }) => locatedIn(project, page).filter(({ kind }) => kind === "link"));
  const all = [...[...pages].flatMap((file) => locatedIn(project, file)), ...links];
  return all.filter(({ exists, readings }) => !exists && readings.length > 0);
});

export const suspectPaths = memoize((project: Project): readonly Suspect[] => {
  // From a project below the top of its repository, a link may rightly climb to the files above.
  const isNested = project.repository !== undefined && !project.host.stat(join(project.root, ".git"));
  const mentions = absentPaths(project).filter(
    (mention) =>
      !(isNested && mention.readings[0]?.startsWith("../")) &&
      couldBeStale(treeOf(project), mention) &&
      !namesDependency(project, mention) &&
      (mention.fromAbove !== undefined || !mention.readings.some((path) => isOutOfSight(project, path))),
  );
  // A path with an existing first folder names one place. Any other may have been anywhere when the line was written.
  const searchedText = ({ kind, written }: Located): string =>
    kind === "drawn" ? nameOf(written.replace(/\/$/, "")) : written;
  const isLoose = ({ isVague, anchored, kind }: Located): boolean =>
    isVague || (anchored === undefined && kind !== "link");
  const changesSince = changesSinceWritten(project, mentions.filter(isLoose).map(searchedText));
  const suspects = mentions.flatMap((mention) => {
    const changes = isLoose(mention) ? changesSince(searchedText(mention)) : [];
    const formerly = changes.map((files) => formerPath(project, mention, files)).findLast((path) => path !== undefined);
    if (mention.isVague && formerly === undefined) return [];
    const isHopeless = mention.kind !== "link" && hedgesOf(mention).get("gone") === "close";
    return isHopeless || isGenerated(treeOf(project), formerly ?? "") ? [] : { mention, formerly };
  });
  return withoutIgnored(project, withoutProgramsOwn(project, suspects));
});
