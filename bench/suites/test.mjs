import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { largeRepository } from "../inputs.mjs";
import { manyRules } from "../many-rules.mjs";
import { CLI, ENV, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

const LIMIT_MS = 5000;

/** Writes the locks, by default of the stock policy for Claude Code, and gives the command that tests them. */
function stockTest(cwd, install = ["init", "--yes", "--agent", "claude"]) {
  execFileSync(process.execPath, [CLI, ...install], { cwd, env: ENV });
  return { argv: [process.execPath, CLI, "test", "--strict", "--managed-dir", scratchFolder()], cwd };
}

function fiftyRules(cwd) {
  fs.writeFileSync(`${cwd}/cerrojo.toml`, manyRules(50, 0, 'agents = ["claude"]'));
  return stockTest(cwd, ["sync"]);
}

function small() {
  const cwd = scratchFolder();
  fs.cpSync(new URL("../../examples/shop", import.meta.url), cwd, { recursive: true });
  fs.rmSync(`${cwd}/.claude`, { recursive: true });
  const commit = "git init -qb main && git add -A && git -c user.name=B -c user.email=b@example.com commit -qm Start";
  execFileSync("sh", ["-c", commit], { cwd, env: ENV });
  return cwd;
}

function large() {
  const cwd = scratchFolder();
  execFileSync("cp", ["-a", `${largeRepository()}/.`, cwd]);
  return cwd;
}

export default function measure() {
  const onLarge = stockTest(large());
  // The clone is somebody else's code, so nothing of it is run.
  onLarge.argv.push("--no-hooks");
  const times = medianTimes({ small: stockTest(small()), fifty: fiftyRules(small()), large: onLarge }, 3);
  return [
    { what: "test of the stock policy with drills, small project", value: times.small, unit: "ms", limit: LIMIT_MS },
    { what: "the same, 28,000 files", value: times.large, unit: "ms", limit: LIMIT_MS },
    { what: "test of 50 rules, against the stock policy", value: times.fifty / times.small, unit: "x", limit: 3 },
    { what: "peak memory with 28,000 files", value: peakMegabytes(onLarge), unit: "MB" },
  ];
}
