import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { buildCheck } from "./build-check.mjs";
import { buildGuard } from "./build-guard.mjs";
import { buildLab } from "./build-lab.mjs";
import { bundle } from "./bundle.mjs";
import { licencesOf } from "./licences.mjs";

/** The entry's types name nothing that it imports, so that one file is all that is needed. */
function writeLibraryTypes() {
  const options = [
    "--ignoreConfig",
    "--noCheck",
    "--noResolve",
    "--declaration",
    "--emitDeclarationOnly",
    "--outDir",
    "dist",
  ];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "src/library.ts", ...options]);
}

/** Two of Node's modules that would slow the start of every command. */
const lighterStart = {
  name: "lighter-start",
  setup(build) {
    const replaced = (path) => ({ path, namespace: "replaced" });
    // An `import` of it computes each of its properties, which opens standard input.
    build.onResolve({ filter: /^node:process$/ }, ({ importer }) =>
      importer.endsWith(".ts") ? replaced("process") : undefined,
    );
    // Commander needs it only for subcommands that are programs of their own, and cerrojo has none.
    build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      /node_modules.commander.lib/.test(importer) ? replaced("undefined") : undefined,
    );
    build.onLoad({ filter: /./, namespace: "replaced" }, ({ path }) => ({ contents: `export default ${path}` }));
  },
};

rmSync("dist", { recursive: true, force: true });

const results = await Promise.all([
  build({
    ...bundle,
    entryPoints: ["src/apps/cli/bin.ts"],
    outfile: "dist/cli.cjs",
    external: ["./main.js", "./guard.cjs", "./check.cjs"],
  }),
  // Split, so that a command loads only its own code.
  build({
    ...bundle,
    entryPoints: { main: "src/apps/cli/main.ts", library: "src/library.ts" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    plugins: [lighterStart],
    chunkNames: "[name]-[hash]",
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
    define: { __filename: "import.meta.filename" },
  }),
  build({ ...bundle, entryPoints: ["src/apps/real-clients/driver/main.ts"], outfile: "dist/live-driver.cjs" }),
  buildCheck([lighterStart]),
  buildGuard(),
  buildLab(),
]);
chmodSync("dist/cli.cjs", 0o755);
writeLibraryTypes();
writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  licencesOf(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
