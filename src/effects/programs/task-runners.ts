import { ancestors, dirname, join } from "../../host/paths.ts";
import { absolute, assign, type Context, deeper, inFolder, subshell, withStep } from "../context.ts";
import { kindOf } from "../files.ts";
import { type Flow, joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { placeIn, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";
import { Makefile, type RecipeLine } from "./makefile.ts";
import { once } from "./shells.ts";

/** Each line has a shell of its own, unless they are `together`. */
function runRecipe(
  context: Context,
  recipe: readonly RecipeLine[],
  expand: (text: string) => string,
  together: boolean,
): Flow[] {
  const commands = recipe.map((line) => ({ ...line, text: expand(line.text).replace(/^[\s@+-]+/, "") }));
  const [first] = commands;
  const runs = together && first ? [{ ...first, text: commands.map(({ text }) => text).join("\n") }] : commands;
  return runs.map(({ text, file, line }) => runShell(withStep(context, placeIn(context, file, line)), text));
}

function make(outer: Call): Result {
  const { options, operands } = outer;
  if (options.has("-n", "-q", "-t", "--version", "--help")) return SILENT;
  const call = subshell(options.values("-C").reduce(inFolder, outer));
  const given = new Map(
    operands.flatMap((operand) => (operand.includes("=") ? [operand.split(/:?=(.*)/s) as [string, string]] : [])),
  );
  for (const [name, value] of given) assign(call, name, [value], { exported: true });
  for (const [name, { values }] of options.has("-e") ? outer.shell.variables : [])
    if (!given.has(name)) given.set(name, values.join(" "));
  const goals = operands.filter((operand) => !operand.includes("=") && !/^\d+$/.test(operand));
  const makefile = new Makefile(call, given.set("MAKECMDGOALS", goals.join(" ")));
  for (const file of options.has("-f")
    ? options.values("-f")
    : [["GNUmakefile", "makefile", "Makefile"].find((name) => kindOf(call, name)) ?? "Makefile"])
    makefile.load(file);
  for (const name of makefile.exported) {
    if (name !== "PATH")
      assign(call, name, [makefile.value(name)], { exported: true, origins: makefile.carried.splice(0) });
  }
  const [done, output] = [new Set<string>(), [] as Flow[]];
  const build = (context: Context, target: string): void => {
    if (done.has(target)) return;
    done.add(target);
    const fits = (pattern: string): boolean =>
      pattern.includes("%") &&
      pattern !== "%" &&
      target.startsWith(pattern.split("%")[0] ?? "") &&
      target.endsWith(pattern.split("%")[1] ?? "");
    const name = makefile.rules.has(target) ? target : ([...makefile.rules.keys()].find(fits) ?? "");
    const rule = makefile.rules.get(name);
    if (!rule) return;
    const stem = target.slice(name.indexOf("%"), target.length - (name.length - name.indexOf("%") - 1));
    const needs = makefile.expand(rule.needs.join(" ")).replaceAll("%", stem).split(/\s+/).filter(Boolean);
    // A file that exists and needs nothing is up to date.
    if (
      needs.length === 0 &&
      kindOf(call, target) === "file" &&
      !makefile.rules.get(".PHONY")?.needs.join(" ").includes(target)
    )
      return;
    for (const need of needs) build(deeper(context, need), need);
    const automatic = {
      "@": target,
      "<": needs[0] ?? "",
      "^": needs.join(" "),
      "?": needs.join(" "),
      "*": stem,
      "@D": dirname(target),
    };
    const expand = (text: string): string => {
      makefile.carried.length = 0;
      const expanded = makefile.expand(text, automatic);
      if (/^[\s@]*(echo|printf)\b/.test(text))
        output.push(
          unknownFlow(
            "make",
            makefile.carried.filter((origin) => origin.kind === "file" && origin.effect.path !== rule.recipe[0]?.file),
          ),
        );
      return expanded;
    };
    for (const result of runRecipe(context, rule.recipe, expand, makefile.rules.has(".ONESHELL"))) output.push(result);
  };
  return once(call, ["make", ...outer.args], (inner) => {
    for (const goal of goals.length > 0 ? goals : [makefile.value(".DEFAULT_GOAL") || (makefile.firstTarget ?? "")])
      build(inner, goal);
    return joined([unknownFlow("make"), ...output]);
  });
}

interface Recipe {
  readonly parameters: readonly string[];
  readonly needs: readonly string[];
  readonly lines: RecipeLine[];
}

export function parseJustfile(
  file: string,
  text: string,
): { recipes: Map<string, Recipe>; variables: Map<string, string> } {
  const [recipes, variables] = [new Map<string, Recipe>(), new Map<string, string>()];
  let current: Recipe | undefined;
  for (const [index, line] of text
    .replace(/\\\r?\n/g, " ")
    .split(/\r?\n/)
    .entries()) {
    const [, alias, variable, value = ""] = line.match(/^(alias\s+|export\s+)?([\w-]+)\s*:=\s*(.*)/) ?? [];
    const [, name, parameters = "", needs = ""] = line.match(/^@?([\w-]+)([^:]*):(?!=)([^#]*)/) ?? [];
    if (/^\s+\S/.test(line)) current?.lines.push({ text: line.trim(), file, line: index + 1 });
    else if (variable && alias?.startsWith("alias"))
      recipes.set(variable, { parameters: [], needs: [value.trim()], lines: [] });
    else if (variable) variables.set(variable, value.trim());
    else if (name) {
      current = {
        parameters: parameters.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [],
        needs: needs.match(/\([^)]*\)|[\w-]+/g) ?? [],
        lines: [],
      };
      recipes.set(name, current);
    }
  }
  return { recipes, variables };
}

function just(outer: Call): Result {
  const { options, world } = outer;
  const nearby = (isKnown(outer.shell.cwd) ? ancestors(outer.shell.cwd) : []).flatMap((folder) =>
    ["justfile", "Justfile", ".justfile"].map((name) => join(folder, name)),
  );
  const file = [...options.values("-f").map((name) => absolute(outer, name)), ...nearby].find((path) =>
    kindOf(outer, path),
  );
  if (!file || options.has("-n", "-l", "-s", "--summary", "--evaluate", "--dump")) return unknownFlow("just");
  const call = inFolder(outer, dirname(file));
  const { recipes, variables } = parseJustfile(world.disk.real(file), world.disk.text(file) ?? "");
  for (const [name = "", value] of outer.operands.map((operand) => operand.split("=")))
    if (value !== undefined) variables.set(name, `'${value}'`);
  const evaluate = (term: string, local: ReadonlyMap<string, string>, depth = 0): string => {
    if (/^(["']).*\1$/.test(term) && !/["'] *[+/]/.test(term)) return term.slice(1, -1);
    if (/^`.*`$/.test(term)) return runShell(call, term.slice(1, -1)).text().trim();
    return (
      local.get(term) ??
      (variables.has(term) && depth < 9 ? evaluate(variables.get(term) ?? "", local, depth + 1) : hole(term))
    );
  };
  const run = (context: Context, words: string[]): Result => {
    const name = words.shift() ?? "";
    const recipe = recipes.get(name);
    const local = new Map<string, string>();
    for (const parameter of recipe?.parameters ?? []) {
      const [, many, key = "", fallback] = parameter.match(/^([*+]?)\$?([\w-]+)(?:=(.*))?/) ?? [];
      local.set(key, words.splice(0, many ? Infinity : 1).join(" ") || (fallback ? evaluate(fallback, local) : ""));
    }
    return once(context, ["just", name, ...local.values()], (inner) => {
      const needed = (recipe?.needs ?? []).map((need) =>
        run(
          inner,
          need
            .replace(/[()]/g, "")
            .split(/\s+/)
            .map((word, i) => (i > 0 ? evaluate(word, local) : word)),
        ),
      );
      const expand = (text: string): string =>
        text.replace(/\{\{([^{}]*)\}\}/g, (_, term: string) => evaluate(term.trim(), local));
      return joined([
        ...needed,
        ...runRecipe(inner, recipe?.lines ?? [], expand, recipe?.lines[0]?.text.startsWith("#!") ?? false),
      ]);
    });
  };
  const words = outer.operands.filter((operand) => !/^\w+=/.test(operand));
  const output = [run(call, words.length > 0 ? words : [...recipes.keys()].slice(0, 1))];
  while (words.length > 0) output.push(run(call, words));
  return joined(output);
}

export const taskRunners: readonly Program[] = [
  {
    names: "make gmake",
    options:
      "-C,--directory= -f,--file,--makefile= -n,--dry-run,--just-print,--recon -q,--question -t,--touch -j,--jobs? -I= -o= -W=",
    run: make,
  },
  {
    names: "just",
    options: "-f,--justfile= -d,--working-directory= -n,--dry-run -l,--list -s,--show=",
    optionsFirst: true,
    run: just,
  },
];

export const examples: Examples = {
  make: ["delete docs/**"],
  "make clean OUT=b.md": ["delete b.md"],
  "make -n clean": [],
  "cd docs && make -j 2 -C .. ship": ["delete docs/**", "push work to origin"],
  "just clean": ["delete docs/**"],
  "just clean b.md": ["delete b.md"],
};
