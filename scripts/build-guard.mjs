import { existsSync } from "node:fs";
import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

const ENTRIES = {
  guard: "src/guard/main.ts",
  "guard-hook": "src/guard/hook.ts",
  "guard-secrets": "src/formats/secrets.ts",
  "guard-gates": "src/guard/gates/main.ts",
};

/** The guard starts on every tool call, so each part that only some calls need is a CommonJS file of its own. */
export const buildGuard = () =>
  build({
    ...bundle,
    entryPoints: Object.fromEntries(Object.entries(ENTRIES).filter(([, file]) => existsSync(file))),
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    external: ["./guard-*.cjs"],
  });
