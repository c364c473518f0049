import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** An effect's `manual` is for people. With nothing to export it, the bundler drops it and all that only it uses. */
export const withoutManuals = {
  name: "without-manuals",
  setup(build) {
    build.onLoad({ filter: /policy\/effects\/[\w-]+\.ts$/, namespace: "file" }, ({ path: file }) => ({
      contents: readFileSync(file, "utf8").replace(/^export const manual\b/m, "const manual"),
      loader: "ts",
    }));
  },
};

const lazyFiles = () =>
  readdirSync("src", { recursive: true })
    .filter((file) => file.endsWith(".lazy.ts"))
    .sort();

/** Forwards each exported function to the real module, which is loaded by the first call. */
function forwarder(file) {
  const source = readFileSync(path.join("src", file), "utf8");
  const [other] = source.match(/^export (?!function |interface |type |const examples\b).*/m) ?? [];
  if (other) throw new Error(`src/${file} may export only functions and types, not: ${other}`);
  const module = `require("./guard-lazy.cjs").modules[${JSON.stringify(file)}]()`;
  const names = Array.from(source.matchAll(/^export function\*? (\w+)/gm), ([, name]) => name);
  return names.map((name) => `export const ${name} = (...args) => ${module}.${name}(...args);`).join("\n");
}

/**
 * Every `*.lazy.ts` goes into `guard-lazy.cjs`, which the guard reads only when it calls one of their functions, and
 * of which it then runs only that module. Outside the guard they are ordinary modules.
 */
export const lazyModules = {
  name: "lazy-modules",
  setup(build) {
    build.onResolve({ filter: /^lazy-modules$/ }, () => ({ path: "all", namespace: "lazy-list" }));
    build.onLoad({ filter: /./, namespace: "lazy-list" }, () => ({
      contents: `export const modules = {${lazyFiles().map((file) => `${JSON.stringify(file)}: () => require(${JSON.stringify(`./${file}`)})`)}};`,
      resolveDir: "src",
    }));
    build.onResolve({ filter: /\.lazy\.ts$/ }, ({ path: file, namespace, resolveDir }) =>
      namespace === "lazy-list"
        ? undefined
        : { path: path.relative("src", path.join(resolveDir, file)), namespace: "lazy-forwarder" },
    );
    build.onLoad({ filter: /./, namespace: "lazy-forwarder" }, ({ path: file }) => ({ contents: forwarder(file) }));
  },
};
