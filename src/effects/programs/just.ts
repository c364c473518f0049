import { memoize } from "../../host/lazy.ts";
import { basename, dirname, resolve } from "../../host/paths.ts";
import { runCode } from "../code/run-code.ts";
import { absolute, assign, environment, inFolder, subshell, withStep } from "../context.ts";
import { kindOf, loadTaskFile, nearest } from "../files.ts";
import { bounded, joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { once, withEnvFiles } from "../interpreter/script-files.ts";
import { placeIn, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole } from "../unknown.ts";
import { evaluateJust, type Justfile, parseJustfile, type Recipe, type Scope } from "./justfile.lazy.ts";

const NAMES = ["justfile", "Justfile", "JUSTFILE", ".justfile"];

/** A justfile with its imports. `call` is in the folder where its recipes run. */
interface Module extends Justfile {
  readonly call: Call;
  readonly file: string;
  readonly scope: Scope;
}

function withImports(call: Call, path: string, seen = new Set<string>()): Justfile {
  const { file, text } = loadTaskFile(call, path);
  const own = parseJustfile(file, seen.has(file) ? "" : text);
  seen.add(file);
  for (const name of own.imports) {
    const other = withImports(call, resolve(dirname(file), name), seen);
    for (const table of ["recipes", "aliases", "variables", "modules"] as const)
      for (const [key, value] of other[table]) if (!own[table].has(key)) own[table].set(key, value as never);
    for (const variable of other.exported) own.exported.add(variable);
  }
  return own;
}

function load(outer: Call, file: string, given: ReadonlyMap<string, string>, folder = dirname(file)): Module {
  const justfile = withImports(outer, file);
  const { variables } = justfile;
  const moved = inFolder(inFolder(outer, folder), variables.get("set working-directory")?.slice(1, -1));
  const call = subshell(withEnvFiles(moved, variables.has("set dotenv-load") && kindOf(moved, ".env") ? [".env"] : []));
  const evaluating = new Set<string>();
  const scope: Scope = {
    value: memoize((name: string) => {
      const text = evaluating.has(name) ? undefined : variables.get(name);
      evaluating.add(name);
      return given.get(name) ?? (text === undefined ? hole(name) : bounded(evaluateJust(text, scope)[0] ?? ""));
    }),
    environment: (name) => environment(call, name),
    shell: (command) => runShell(call, command).text().trim(),
    folders: {
      justfile: dirname(file),
      source: dirname(file),
      invocation: outer.shell.cwd,
      home: environment(call, "HOME"),
    },
  };
  for (const name of variables.has("set export") ? variables.keys() : justfile.exported)
    if (name !== "PATH" && !name.startsWith("set ")) assign(call, name, [scope.value(name)], { exported: true });
  return { ...justfile, call, file, scope };
}

function runLines(call: Call, { lines, file, attributes }: Recipe, scope: Scope, args: readonly string[]): Result {
  const indent = lines[0]?.text.search(/\S/) ?? 0;
  const expanded = lines.map(({ text }) =>
    text.slice(indent).replace(/\{\{([^{].*?)\}\}/g, (_, term: string) => evaluateJust(term, scope)[0] ?? ""),
  );
  const at = (index: number): Call => withStep(call, placeIn(call, file, lines[index]?.line));
  const interpreter = expanded[0]?.match(/^#!.*?(\w*sh|python|uv|node|ruby|perl)[\d.]*\b/)?.[1];
  if (interpreter && !interpreter.endsWith("sh"))
    return runCode(
      { ...at(0), name: interpreter === "uv" ? "python" : interpreter },
      { text: expanded.join("\n") },
      args.slice(1),
    );
  if (interpreter || attributes.includes("[script")) return runShell(at(0), expanded.join("\n"), args);
  const output: Result[] = [];
  for (let first = 0, last = 0; first < expanded.length; first = ++last) {
    while (expanded[last]?.endsWith("\\")) last++;
    const command = expanded.slice(first, last + 1).join("\n");
    output.push(runShell(at(first), command.replace(/^[\s@-]+/, ""), args));
  }
  return joined(output);
}

/** Takes a recipe and its arguments off `words`, and runs it. */
function runNext(context: Call, module: Module, words: string[]): Result {
  const [first = module.recipes.keys().next().value ?? "", ...inner] = words.shift()?.split("::") ?? [];
  const name = module.aliases.get(first) ?? first;
  words.unshift(...inner);
  if (module.modules.has(name)) {
    const named = resolve(dirname(module.file), module.modules.get(name) ?? name);
    const file = [named, `${named}.just`, ...["mod.just", ...NAMES].map((each) => `${named}/${each}`)].find(
      (path) => kindOf(context, path) === "file",
    );
    return file
      ? once(context, [file, basename(named)], (call) => runNext(call, load(call, file, new Map()), words))
      : SILENT;
  }
  const recipe = module.recipes.get(name);
  if (!recipe) return unknownFlow("just");
  const local = new Map<string, string>();
  const scope = { ...module.scope, value: (key: string) => local.get(key) ?? module.scope.value(key) };
  const call = subshell({ ...context, shell: module.call.shell });
  const args = [name];
  for (const parameter of recipe.parameters) {
    const [, many, exported, key = "", fallback = ""] = parameter.match(/^([*+]?)(\$?)([\w-]+)(?:=(.*))?/) ?? [];
    const taken = words.splice(0, many ? Infinity : 1);
    const values = taken.length > 0 ? taken : evaluateJust(fallback, scope);
    args.push(...values);
    local.set(key, values.join(" "));
    if (exported || module.variables.has("set export")) assign(call, key, [values.join(" ")], { exported: true });
  }
  const folder = recipe.attributes.includes("no-cd")
    ? scope.folders.invocation
    : recipe.attributes.match(/working-directory[:(]\s*["']([^"']+)/)?.[1];
  return once(call, ["just", module.file, ...args], (each) => {
    const needed = recipe.needs.map((need) => {
      const [, other = "", given = ""] = need.match(/^\(?\s*([\w:-]*)([^)]*)/) ?? [];
      return runNext(each, module, [other, ...evaluateJust(given, scope)]);
    });
    return joined([...needed, runLines(inFolder(each, folder), recipe, scope, args)]);
  });
}

function run(call: Call): Result {
  const { options, operands } = call;
  const named = options.value("-f");
  const file = named === undefined ? nearest(call, NAMES) : absolute(call, named);
  if (!file || options.has("-n", "-l", "-s", "--summary", "--evaluate", "--dump", "--fmt", "--help", "--version"))
    return unknownFlow("just");
  const count = operands.findIndex((operand) => !/^[\w-]+=/.test(operand));
  const words = [...operands];
  const given = words
    .splice(0, count === -1 ? words.length : count)
    .map((word) => word.split(/=(.*)/s) as [string, string]);
  const module = load(call, file, new Map(given), options.value("-d"));
  const output = [runNext(call, module, words)];
  while (words.length > 0) output.push(runNext(call, module, words));
  return joined(output);
}

export const just: readonly Program[] = [
  {
    names: "just",
    options: "-f,--justfile= -d,--working-directory= -n,--dry-run -l,--list -s,--show=",
    optionsFirst: true,
    run,
  },
];

export const examples: Examples = {
  "just clean": ["delete docs/**"],
  "just clean b.md": ["delete b.md"],
  "just -n clean": [],
  'printf \'alias r := a\\nd := "do" + "cs"\\na x:\\n rm {{d / x}}\' > j; just -f j r c.md': [
    "create j",
    "delete docs/c.md",
  ],
  'printf \'a: a\\n rm {{ if os() == "x" { "b.md" } else { "" } }}\' > j; just -f j': ["create j", "delete b.md"],
};
