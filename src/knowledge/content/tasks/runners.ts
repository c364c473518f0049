import { parseJustfile } from "../../../effects/programs/justfile.lazy.ts";
import { globMatcher, splitGlobs } from "../../../syntax/formats/glob.ts";
import { makeTargets } from "../../../syntax/formats/makefile.ts";

// The programs that run a project's named tasks, and how their files define those.

export interface Tasks {
  readonly names: readonly string[];
  has(name: string): boolean;
}

export interface Runner {
  /** The words before a task's name. */
  readonly call: RegExp;
  readonly noun: string;
  readonly kindOfFile: string;
  readonly files: RegExp;
  readonly takesSeveral?: boolean;
  /** Files from which the runner's own are written, so that its tasks are in none that can be read. */
  readonly generators?: RegExp;
  /** Undefined where the tasks cannot all be known. Without this, only history shows that a task is missing. */
  read?(texts: readonly string[]): Tasks | undefined;
}

/** A target that is computed, or comes from a file outside the repository, could have any name. */
const OPEN_MAKEFILE =
  /^(?:-?include\s(?!\s*\S*\.env)[^\n]*[$/]|(?:%|\.DEFAULT|\$[({](?!\w*(?:BIN|DIR)\b)[^\n:=]{0,200})\s*:(?!=))|\$\(eval/m;
/** `"build": "tsc",` in JSON; `build: deps` in a Makefile or justfile; `  build:` in YAML; `[tasks.build]`; `task :build`; `def build`. */
const DEFINITION =
  /^\s*"([^"]+)"\s*:\s*(?:"(.*)",?\s*$|[[{])|^(?:\[(?:[\w.]*tasks\."?|testenv:)|def |\s*task [:"'])([\w:.-]+)|^ +["']?([\w:.*-]+)["']?:(?:\s|$)|^@?([\w.-]+)(?:[^:=]*:(?!=)| = )/;

/** The tasks that these lines define, each with its command where the line has it. */
export function definitions(lines: readonly string[]): Map<string, string | undefined> {
  const matches = lines.map((line) => DEFINITION.exec(line.slice(0, 2000))).filter((match) => match !== null);
  return new Map(matches.map(([, script, body, ...others]) => [script ?? others.find(Boolean) ?? "", body]));
}

function isOneOf(patterns: readonly string[], wildcard: string): (name: string) => boolean {
  const parts = patterns.map((pattern) => pattern.split(wildcard));
  return (name) =>
    parts.some(([start = "", end]) =>
      end === undefined ? name === start : name.startsWith(start) && name.endsWith(end),
    );
}

function makeTasks(texts: readonly string[]): Tasks | undefined {
  if (texts.some((text) => OPEN_MAKEFILE.test(text))) return undefined;
  const names = texts.flatMap(makeTargets);
  return { names, has: isOneOf(names, "%") };
}

function justRecipes(texts: readonly string[]): Tasks {
  const parsed = texts.map((text) => parseJustfile("justfile", text));
  const names = parsed.flatMap(({ recipes, aliases }) => [...recipes.keys(), ...aliases.keys()]);
  const has = (name: string): boolean =>
    names.includes(name) || parsed.some(({ modules }) => modules.has(name.split(":")[0] ?? ""));
  return { names, has };
}

/** All that looks like a task, for a runner without a reader. A task of an included file stands there without its prefix. */
export function likelyTasks(texts: readonly string[]): Tasks {
  const isKey = isOneOf([...definitions(texts.flatMap((text) => text.split("\n"))).keys()], "*");
  const aliases = texts
    .flatMap((text) => text.match(/\b(?:alias(?:es)?|env_?list|name) ?[:=](?:.*\S|(?:\s+- .*)+)/g) ?? [])
    .join();
  // Tox makes several environments of `docs{,-pdf}`.
  const isInBraces = globMatcher(
    texts.flatMap((text) => text.match(/(?<=^\[testenv:).*\{.*(?=\])/gm) ?? []).flatMap(splitGlobs),
  );
  const isThere = (name: string) => isKey(name) || isInBraces(name) || aliases.split(/[\s,"'[\]]+/).includes(name);
  return { names: [], has: (name) => isThere(name) || isThere(name.slice(name.lastIndexOf(":") + 1)) };
}

export const PACKAGE_JSON = /(?:^|\/)package\.json$/;
// Of bounded length, so that only the end of each path is looked at.
const MAKEFILE = /(?:(?:^|\/)(?:GNU)?[Mm]akefile[\w.]{0,30}|[^/]\.(?:mk|make))$/;
const MAKE_GENERATOR = /(?:^|\/)(?:CMakeLists\.txt|Makefile\.(?:am|in|PL)|configure)$/;
const JUSTFILE = /(?:(?:^|\/)\.?[Jj]ustfile|[^/]\.just)$/;
const COMPOSE = /^docker[ -]compose (?:up|run|exec|logs|restart|build) /;

export const RUNNERS: readonly Runner[] = [
  { call: /^(?:p?npm|yarn|bun) /, noun: "script", kindOfFile: "package.json", files: PACKAGE_JSON },
  {
    call: /^make /,
    noun: "target",
    kindOfFile: "Makefile",
    files: MAKEFILE,
    generators: MAKE_GENERATOR,
    takesSeveral: true,
    read: makeTasks,
  },
  { call: /^just /, noun: "recipe", kindOfFile: "justfile", files: JUSTFILE, read: justRecipes },
  { call: /^task /, noun: "task", kindOfFile: "Taskfile.yml", files: /[Tt]ask[\w./-]{0,40}\.ya?ml$/ },
  { call: /^composer (?:run\S* )?/, noun: "script", kindOfFile: "composer.json", files: /composer\.json$/ },
  { call: /^deno task /, noun: "task", kindOfFile: "deno.json", files: /(?:deno\.jsonc?|package\.json)$/ },
  { call: /^mise run /, noun: "task", kindOfFile: "mise.toml", files: /(?:mise|tasks)[\w./-]{0,40}\.toml$/ },
  { call: /^(?:bundle exec )?rake /, noun: "task", kindOfFile: "Rakefile", files: /(?:Rakefile|\.rake)$/ },
  { call: /^(?:uvx? (?:run )?)?tox (?:run )?-e /, noun: "environment", kindOfFile: "tox.ini", files: /tox\.ini$/ },
  { call: /^(?:uvx? (?:run )?)?nox -s /, noun: "session", kindOfFile: "noxfile.py", files: /noxfile\.py$/ },
  {
    call: /^(?:(?:uv|poetry) run )?poe /,
    noun: "task",
    kindOfFile: "pyproject.toml",
    files: /(?:pyproject|poe_tasks)\.toml$/,
  },
  { call: /^cargo make /, noun: "task", kindOfFile: "Makefile.toml", files: /Makefile\.toml$/ },
  { call: /^(?:npx |pnpm )?turbo run /, noun: "task", kindOfFile: "turbo.json", files: /(?:turbo|package)\.json$/ },
  { call: COMPOSE, noun: "service", kindOfFile: "compose.yaml", files: /compose[\w.-]{0,30}\.ya?ml$/ },
];
