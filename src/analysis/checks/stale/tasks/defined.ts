import { parseJustfile } from "../../../../effects/programs/justfile.lazy.ts";
import { memoize } from "../../../../host/lazy.ts";
import { makeTargets } from "../../../../syntax/formats/makefile.ts";
import { filesNamed, manifestsOf, textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import type { Runner } from "./calls.ts";

/** The tasks of one runner, from every workspace: prose seldom says which folder a command is run in. */
interface Tasks {
  readonly kindOfFile: string;
  readonly files: readonly string[];
  readonly names: readonly string[];
  has(name: string): boolean;
}

// Of bounded length, so that only the end of each path is looked at.
const MAKEFILE = /(?:(?:^|\/)(?:GNU)?[Mm]akefile[\w.]{0,30}|[^/]\.(?:mk|make))$/;
const JUSTFILE = /(?:(?:^|\/)\.?[Jj]ustfile|[^/]\.just)$/;
/** These write the Makefile, so its targets are in no file that we can read. */
const MAKE_GENERATOR = /(?:^|\/)(?:CMakeLists\.txt|Makefile\.(?:am|in|PL)|configure)$/;
/** A target that is computed, or comes from a file outside the repository, could have any name. */
const OPEN_MAKEFILE =
  /^(?:-?include\s(?!\s*\S*\.env)[^\n]*[$/]|(?:%|\.DEFAULT|\$[({](?!\w*(?:BIN|DIR)\b)[^\n:=]{0,200})\s*:(?!=))|\$\(eval/m;

function packageScripts(project: Project): Tasks {
  const manifests = manifestsOf(project);
  const names = new Set(manifests.flatMap(({ scripts }) => Object.keys(scripts)));
  const has = (name: string): boolean =>
    names.has(name) || manifests.some(({ dependencies }) => Object.hasOwn(dependencies, name));
  return { kindOfFile: "package.json", files: manifests.map(({ file }) => file), names: [...names], has };
}

function makeTasks(project: Project): Tasks | undefined {
  const files = filesNamed(project, MAKEFILE);
  const texts = files.map((file) => textOf(project, file));
  if (filesNamed(project, MAKE_GENERATOR).length > 0 || texts.some((text) => OPEN_MAKEFILE.test(text)))
    return undefined;
  const names = texts.flatMap(makeTargets);
  const fitsPattern = (name: string, target: string): boolean => {
    const [before = "", after] = target.split("%");
    return after === undefined ? name === target : name.startsWith(before) && name.endsWith(after);
  };
  return { kindOfFile: "Makefile", files, names, has: (name) => names.some((target) => fitsPattern(name, target)) };
}

function justRecipes(project: Project): Tasks {
  const files = filesNamed(project, JUSTFILE);
  const texts = files.map((file) => textOf(project, file));
  const parsed = texts.map((text) => parseJustfile("justfile", text));
  const names = parsed.flatMap(({ recipes, aliases }) => [...recipes.keys(), ...aliases.keys()]);
  const has = (name: string): boolean =>
    names.includes(name) || parsed.some(({ modules }) => modules.has(name.split(":")[0] ?? ""));
  return { kindOfFile: "justfile", files, names, has };
}

const READERS = { package: packageScripts, make: makeTasks, just: justRecipes };

const tasksOf = memoize((project: Project) => memoize((runner: Runner) => READERS[runner](project)));

/** Undefined where the tasks cannot all be known. */
export const definedTasks = (project: Project, runner: Runner): Tasks | undefined => tasksOf(project)(runner);
