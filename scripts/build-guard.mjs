import { build } from "esbuild";
import { bundle } from "./bundle.mjs";

/** The guard starts on every tool call, so it is one CommonJS file with nothing else in it. */
export const buildGuard = () => build({ ...bundle, entryPoints: ["src/guard/main.ts"], outfile: "dist/guard.cjs" });
