import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { largeRepository } from "../inputs.mjs";
import { CLI, ENV, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

export default function measure() {
  const cwd = scratchFolder();
  execFileSync("cp", ["-a", `${largeRepository()}/.`, cwd]);
  // The copy's files have new inodes, which git would otherwise look into on every run.
  execFileSync("git", ["status", "--short"], { cwd, env: ENV });
  fs.mkdirSync(path.join(cwd, ".claude"), { recursive: true });
  const permissions = { allow: ["Bash(git *)"], deny: ["Bash(git push --force *)", "Read(.env)"] };
  fs.writeFileSync(path.join(cwd, ".claude/settings.json"), JSON.stringify({ permissions }));
  const cerrojo = (...args) => ({ argv: [process.execPath, CLI, ...args], cwd, statuses: [0, 1] });
  const { check, ...diffs } = medianTimes(
    {
      check: cerrojo("check"),
      "new permissions in the working tree": cerrojo("diff", "HEAD"),
      "two revisions 500 commits apart": cerrojo("diff", "HEAD~500", "HEAD"),
    },
    5,
  );
  return [
    ...Object.entries(diffs).flatMap(([what, value]) => [
      { what: `28,000 files, ${what}`, value, unit: "ms" },
      { what: "  against check", value: value / check, unit: "x", limit: 3 },
    ]),
    { what: "28,000 files: peak memory", value: peakMegabytes(cerrojo("diff", "HEAD")), unit: "MB", limit: 300 },
  ];
}
