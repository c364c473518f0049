import { dirname } from "../../host/paths.ts";
import { assign, type Context, deeper, inFolder, subshell, withStep } from "../context.ts";
import { kindOf } from "../files.ts";
import { type Flow, joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { once } from "../interpreter/script-files.ts";
import { placeIn, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { Makefile, type RecipeLine } from "./makefile.ts";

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

function run(outer: Call): Result {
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
    makefile.load(file, file === "-" ? call.stdin.text() : undefined);
  if (options.has("-E")) makefile.load("--eval", options.values("-E").join("\n"));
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

export const make: readonly Program[] = [
  {
    names: "make gmake",
    options:
      "-C,--directory= -f,--file,--makefile= -n,--dry-run,--just-print,--recon -q,--question -t,--touch -j,--jobs? -E,--eval= -I= -o= -W=",
    tasks: /./,
    run,
  },
];

export const examples: Examples = {
  make: ["delete docs/**"],
  "make clean OUT=b.md": ["delete b.md"],
  "make -n clean": [],
  "printf 'F = b.md\\nG := $(F)\\nF = a.md\\nx: ; rm $(G)' | make -f -": ["delete b.md"],
  "printf 'ifeq (a,a)\\nF = b.md\\nelse ifeq (a,b)\\nelse\\nF = a.md\\nendif\\nx: ; rm $(F)' | make -f -": [
    "delete b.md",
  ],
  "cd docs && make -j 2 -C .. ship": ["delete docs/**", "push work to origin"],
};
