import path from "node:path";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

const root = path.resolve(import.meta.dirname, "..");

/** All that these files of `src/` export, built into `.cache/NAME.mjs`. */
export async function exportsOf(name, ...sources) {
  const outfile = path.join(root, `.cache/${name}.mjs`);
  const contents = sources.map((file) => `export * from "./src/${file}.ts";`).join("");
  const stdin = { contents, resolveDir: root };
  const banner = { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' };
  await build({
    ...bundle,
    stdin,
    banner,
    format: "esm",
    packages: "external",
    minify: false,
    outfile,
  });
  return import(outfile);
}
