import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";
import { bundle, inAscii } from "./bundle.mjs";
import { unitsOf } from "./units.mjs";

/**
 * Units load on first use anyway, and `import()` would make esbuild wrap each module in a function, which hides its
 * declarations. So it becomes a plain import, unless it loads another command.
 */
function withPlainImports(source) {
  const paths = [];
  const rest = source.replace(/\bimport\("(\.[^"]+\.ts)"\)/g, (_, path) =>
    /\/commands\/(?!check\.ts)|\/status\.ts/.test(path) ? "undefined" : `Promise.resolve($module${paths.push(path)})`,
  );
  return paths.map((path, at) => `import * as $module${at + 1} from "${path}";`).join("") + rest;
}

/** A check's examples are for the tests. The formatter puts each of the two fields at this depth. */
const withoutExamples = (source) => source.replace(/^ {2}(?:fires|quiet): \{\n(?: {4}.*\n|\n)* {2}\},\n/gm, "");

const checkAlone = {
  name: "check-alone",
  setup(build) {
    const loadWith = (filter, change) =>
      build.onLoad({ filter }, ({ path }) => ({ contents: change(readFileSync(path, "utf8")), loader: "ts" }));
    loadWith(/src[\\/]apps[\\/]cli[\\/].*\.ts$/, withPlainImports);
    loadWith(/src[\\/](?:.+[\\/])?checks[\\/].*\.ts$/, withoutExamples);
  },
};

/** For each unit, a statement that gives its function or value. `$v` holds those made so far, and `$l` makes one. */
async function statementsOf(units) {
  const numbers = new Map(units.map((unit, number) => [unit, number]));
  const refer = (unit) => `($v[${numbers.get(unit)}] ?? $l(${numbers.get(unit)}))`;
  const source = units.map((unit) => `$unit = (${unit.text(refer)})${unit.form === "function" ? "" : "()"};`);
  const { code } = await transform(source.join("\n"), { minify: true, target: bundle.target, legalComments: "none" });
  const [, ...expressions] = inAscii(code.replace(/;\n$/, "")).split(/[,;]?\$unit=/);
  if (expressions.length !== units.length) throw new Error("The minifier has merged or dropped units.");
  return expressions.map((expression) => `(${expression});\n`);
}

/** `check` runs a small part of its code, and which part depends on the repository. So each unit is compiled by itself. */
export async function buildCheck(plugins) {
  const whole = await build({
    ...bundle,
    entryPoints: ["src/apps/cli/main.ts"],
    format: "esm",
    minify: false,
    write: false,
    plugins: [...plugins, checkAlone],
  });
  const units = unitsOf(whole.outputFiles[0].text);
  const statements = await statementsOf(units);
  const starts = [0];
  for (const { length } of statements) starts.push(starts.at(-1) + length);
  const main = units.findIndex(({ names }) => names.includes("main"));
  mkdirSync("dist", { recursive: true });
  writeFileSync("dist/check-units.js", statements.join(""));
  await build({
    ...bundle,
    entryPoints: ["src/apps/cli/check-units.ts"],
    outfile: "dist/check.cjs",
    define: { UNIT_STARTS: JSON.stringify(starts), MAIN_UNIT: String(main) },
  });
  return whole;
}
