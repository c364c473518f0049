// npm runs this for `npm ci`, `npm pack` and an install from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";

const npm = (...args) => execFileSync(process.execPath, [process.env.npm_execpath, ...args], { encoding: "utf8" });

// In a global install from git, npm's inner install inherits --global, and so brings no build tools.
if (!existsSync("node_modules/esbuild")) npm("ci", "--global=false", "--prefix=.", "--include=dev", "--ignore-scripts");
// In an install from git, npm runs this twice in one temporary clone.
const isTemporaryClone = basename(process.cwd()).startsWith("git-clone");
if (!(isTemporaryClone && existsSync("dist/cli.cjs"))) await import("./build.mjs");

// That inner install also left a link to this temporary clone where the package is about to be unpacked.
if (process.env.npm_config_global === "true" && isTemporaryClone) {
  const slot = join(npm("root", "--global").trim(), process.env.npm_package_name);
  if (existsSync(slot) && realpathSync(slot) === process.cwd()) {
    unlinkSync(slot);
    mkdirSync(slot);
  }
}
