import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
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

/** To `import` it makes Node compute each of its properties, which opens standard input and loads what that needs. */
const globalProcess = {
  name: "global-process",
  setup(build) {
    build.onResolve({ filter: /^node:process$/ }, ({ path, importer }) =>
      importer.endsWith(".ts") ? { path, namespace: "global" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "global" }, () => ({ contents: "export default process" }));
  },
};

rmSync("dist", { recursive: true, force: true });

const results = await Promise.all([
  build({
    ...bundle,
    entryPoints: ["src/apps/cli/bin.ts"],
    outfile: "dist/cli.cjs",
    external: ["./main.js", "./guard.cjs"],
  }),
  // Split, so that a command loads only its own code.
  build({
    ...bundle,
    entryPoints: { main: "src/apps/cli/main.ts", library: "src/library.ts" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    plugins: [globalProcess],
    chunkNames: "[name]-[hash]",
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
    define: { __filename: "import.meta.filename" },
  }),
  build({ ...bundle, entryPoints: ["src/apps/real-clients/driver/main.ts"], outfile: "dist/live-driver.cjs" }),
  buildGuard(),
  buildLab(),
]);
chmodSync("dist/cli.cjs", 0o755);
writeLibraryTypes();
writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  licencesOf(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
