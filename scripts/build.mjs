import { chmodSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildGuard } from "./build-guard.mjs";
import { bundle } from "./bundle.mjs";

rmSync("dist", { recursive: true, force: true });

await Promise.all([
  build({
    ...bundle,
    entryPoints: ["src/cli/bin.ts"],
    outfile: "dist/cli.cjs",
    external: ["./main.js", "./guard.cjs"],
  }),
  // Split, so that a command loads only its own code.
  build({
    ...bundle,
    entryPoints: { main: "src/cli/main.ts" },
    outdir: "dist",
    format: "esm",
    splitting: true,
    chunkNames: "[name]-[hash]",
    banner: { js: 'import{createRequire as __require}from"node:module";const require=__require(import.meta.url);' },
    define: { __filename: "import.meta.filename" },
  }),
  buildGuard(),
]);
chmodSync("dist/cli.cjs", 0o755);
