import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { laterEntry } from "./guard-chunks.mjs";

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

/** The files through which other code reaches the shell's interpreter, which a call on one file does not need. */
const WAYS_INTO_SHELL = [
  "effects/interpreter/nodes.ts",
  "effects/interpreter/scripts.ts",
  "effects/programs/index.ts",
  "effects/programs/powershell.ts",
  "effects/start.ts",
];
const IN_SHELL = /^effects\/(interpreter\/|programs\/|git\/|start\.ts)/;

const inSource = (file) => path.relative("src", file).replaceAll(path.sep, "/");

/** Each file that the guard runs only when it first calls one of the file's functions, and the bundle that holds it. */
export function laterFiles() {
  const lazy = readdirSync("src", { recursive: true })
    .map((file) => inSource(path.join("src", file)))
    .filter((file) => file.endsWith(".lazy.ts"))
    .sort();
  return [
    ...WAYS_INTO_SHELL.map((file) => [file, "guard-shell"]),
    ...lazy.map((file) => [file, file.startsWith("knowledge/content/") ? "guard-content" : "guard-lazy"]),
    ["effects/code/run-code.ts", "guard-lazy"],
    ["syntax/formats/yaml.ts", "guard-yaml"],
  ].map(([file, bundle], index) => ({ file, bundle, entry: laterEntry(bundle, index) }));
}

const EXPORTED_FUNCTION = /^export (?:function\*? (\w+)|const (\w+) = \(|\{ (\w+) \} from ".*\.lazy\.ts")/gm;

/** Forwards each exported function to the real module, which is loaded by the first call. */
function forwarder({ file, bundle, entry }) {
  const source = readFileSync(path.join("src", file), "utf8");
  const [other] = source.match(/^export (?!function |interface |type |const examples\b).*/m) ?? [];
  if (other && file.endsWith(".lazy.ts"))
    throw new Error(`src/${file} may export only functions and types, not: ${other}`);
  const names = Array.from(source.matchAll(EXPORTED_FUNCTION), (match) => match.slice(1).join(""));
  return [
    `let real; const load = () => (real ??= require("./${bundle}.cjs")["${entry}"]());`,
    ...names.map((name) => `export const ${name} = (...args) => load().${name}(...args);`),
  ].join("\n");
}

/** Puts a forwarder in the place of each of `laterFiles`. Outside the guard they are ordinary modules. */
export const forwarders = (later) => ({
  name: "forwarders",
  setup(build) {
    const named = (file) => later.find((one) => one.file === file);
    const filter = new RegExp(`/(${later.map(({ file }) => path.basename(file)).join("|")})$`);
    build.onResolve({ filter }, ({ path: typed, importer, kind, resolveDir }) => {
      const target = kind === "entry-point" ? undefined : named(inSource(path.join(resolveDir, typed)));
      const isWithinShell = target?.bundle === "guard-shell" && IN_SHELL.test(inSource(importer));
      return target && !isWithinShell ? { path: target.file, namespace: "forwarder" } : undefined;
    });
    build.onLoad({ filter: /./, namespace: "forwarder" }, ({ path: file }) => ({ contents: forwarder(named(file)) }));
  },
});
