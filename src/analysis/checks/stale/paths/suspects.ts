import { ignoredAmong } from "../../../../host/git-facts.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join } from "../../../../host/paths.ts";
import type { Project } from "../../project.ts";
import { filesInUse } from "../files-in-use.ts";
import { type Hedge, hedgesAt } from "../hedges.ts";
import { parentOf, type Tree, treeOf } from "../tree.ts";
import { type Located, locatedIn } from "./locate.ts";

/** Tools make these, and a `.gitignore` that says so may be in a folder that the text does not name. */
const GENERATED =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|te?mp|logs?|vendor|\.?venv|\.git|\.next|\.cache|__pycache__|worktrees|agent-memory|\.env[\w.]*|[\w-]+\.local\.\w+)(?:\/|$)/;
/** Git refs, and routes of a site. */
const NO_FILE = /^(?:origin|upstream|refs)\/|^\/[^.]*[^./]$|^\/[^/.]*\/$/;
/** Names that a prompt lists without meaning this project's file: manifests, lockfiles, notes, one plain word. */
const IN_ANY_PROJECT = /^\.|lock|compose|\.config\.|\.md$|^[a-zA-Z]+\.\w+$/;
const ALWAYS_EXCUSE: readonly Hedge[] = ["gone", "elsewhere", "negated"];

export const hedgesOf = memoize(({ file, block, start }: Located) => hedgesAt(file.markdown, block, start));

export const likeliest = ({ anchored, readings }: Located): string => anchored ?? readings[0] ?? "";

/** The link or submodule on the way to `path`. Git lists it as a file, and refuses questions about what lies past it. */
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

function withoutIgnored(project: Project, mentions: readonly Located[]): Located[] {
  const { repository } = project;
  const spellings = (mention: Located): string[] => {
    const path = likeliest(mention);
    // Not `path/`: git matches that against a blank line of a .gitignore with CRLF.
    return boundaryOf(treeOf(project), path) ? [] : [path, `${path}/x`];
  };
  const ignored = repository && ignoredAmong(repository, [...new Set(mentions.flatMap(spellings))]);
  return mentions.filter((mention) => !spellings(mention).some((path) => ignored?.has(path)));
}

function couldBeStale({ kind, cut, written, tails, file }: Located): boolean {
  if (kind === "made" || cut === "stand-in" || NO_FILE.test(written) || GENERATED.test(written)) return false;
  if (kind === "link") return true;
  // A bare name is a kind of file as often as it is a file.
  const isOwnName = file.kind !== "skill" && !IN_ANY_PROJECT.test(written);
  if (!written.includes("/")) return tails.length === 0 && (file.kind === "instructions" || isOwnName);
  // To a skill, `.cursor/` is where that tool keeps its files in any project.
  if (tails.length === 0) return file.kind !== "skill" || !/^\.[^/]+\/$/.test(written);
  // Rules and skills often speak from inside the package that they are about.
  return tails.length < 3 && (kind === "run" || file.kind === "instructions");
}

export const absentPaths = memoize((project: Project): readonly Located[] =>
  filesInUse(project)
    .flatMap((file) => locatedIn(project, file))
    .filter(({ exists, readings }) => !exists && readings.length > 0),
);

/** The absent paths that are worth asking history about. */
export const suspectPaths = memoize((project: Project): readonly Located[] => {
  const suspects = absentPaths(project).filter(
    (mention) =>
      couldBeStale(mention) &&
      !mention.readings.some((path) => isOutOfSight(project, path)) &&
      (mention.kind === "link" || !ALWAYS_EXCUSE.some((hedge) => hedgesOf(mention).has(hedge))),
  );
  return withoutIgnored(project, suspects);
});
