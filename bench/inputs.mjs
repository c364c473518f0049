import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const PEERS = ["claude-code-lint@0.5.0", "@yawlabs/ctxlint@0.14.1", "cc-safety-net@2.4.5"];

let isRefreshed = false;

/** A checkout of biomejs/biome, which has 28,000 files. Benchmarks change none of them. */
export function largeRepository() {
  const folder = process.env.BENCH_REPO;
  if (!folder) throw new Error("Set BENCH_REPO to a full clone of biomejs/biome.");
  // Until its index is refreshed, git reads many files of a new clone whole for every `status`.
  if (!isRefreshed) spawnSync("git", ["update-index", "-q", "--refresh"], { cwd: folder });
  isRefreshed = true;
  return fs.realpathSync(folder);
}

/** The command line that starts one of the peers. They are installed on first use, in BENCH_PEERS or `.cache/peers`. */
export function peer(name) {
  const prefix = path.resolve(process.env.BENCH_PEERS ?? ".cache/peers");
  const folder = path.join(prefix, "node_modules", name);
  if (!fs.existsSync(folder)) execFileSync("npm", ["install", "--ignore-scripts", "--prefix", prefix, ...PEERS]);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const script = typeof bin === "string" ? bin : (bin[path.basename(name)] ?? Object.values(bin)[0]);
  return [process.execPath, path.join(folder, script)];
}
