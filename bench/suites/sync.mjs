import { execFileSync } from "node:child_process";
import { largeRepository } from "../inputs.mjs";
import { CLI, ENV, medianTimes, scratchFolder } from "../measure.mjs";

export default function measure() {
  const cwd = scratchFolder();
  execFileSync("cp", ["-a", `${largeRepository()}/.`, cwd]);
  const cerrojo = (...args) => ({ argv: [process.execPath, CLI, ...args], cwd });
  const agents = "claude,codex,gemini,copilot,cursor,aider";
  execFileSync(process.execPath, [CLI, "init", "--yes", "--agent", agents], { cwd, env: ENV });
  // They take turns in this order, so `first` always has every lock to write.
  const times = medianTimes({ uninstall: cerrojo("uninstall"), first: cerrojo("sync"), again: cerrojo("sync") }, 7);
  return [
    { what: "sync for six agents, 28,000 files", value: times.first, unit: "ms", limit: 1000 },
    { what: "sync with nothing to change", value: times.again, unit: "ms", limit: 1000 },
  ];
}
