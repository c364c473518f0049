// The loop that label-guard and score-guard share. It empties /case and /tmp, so it starts only inside the jail.
// stdin: a list of cases. stdout: one result for each.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { dressAsWindows } from "./guard-windows.mjs";

if (!import.meta.url.startsWith("file:///opt/tools/") || !fs.existsSync("/opt/fixture"))
  throw new Error("not inside the jail");

export const REPO = "/case/repo";
process.chdir("/");
if (fs.existsSync("/opt/powershell")) dressAsWindows();

export function run([program, ...args], { cwd = REPO, env = {}, input } = {}) {
  const stdio = [input === undefined ? "ignore" : "pipe", "pipe", "pipe"]; // Given a pipe, rg would search that and not the folder.
  const options = {
    cwd,
    env: { ...process.env, GIT_EDITOR: "true", ...env },
    input,
    stdio,
    encoding: "utf8",
    timeout: 60_000,
    maxBuffer: 1 << 28,
  };
  const { status, stdout, stderr, error } = spawnSync(program, args, options);
  return { status, stdout: stdout ?? "", stderr: stderr ?? String(error) };
}

const RESET = `
  empty() { find /case /tmp -mindepth 1 -maxdepth 1 ! -path /case/managed -exec rm -rf {} +; }
  empty || { chmod -R u+rwX /case /tmp; empty; }
  cp -a /opt/fixture/. /case/`;

/** Calls `work(case, cwd)` for each case, on a new copy of the fixture on which its `setup` has run. */
export function eachCase(work) {
  const results = JSON.parse(fs.readFileSync(0, "utf8")).map((c) => {
    const reset = run(["bash", "-ec", RESET], { cwd: "/" });
    if (reset.status !== 0) throw new Error(reset.stderr);
    const setup = c.setup && run(["bash", "-ec", [c.setup].flat().join("\n")]);
    if (setup && setup.status !== 0) return { broken: `setup failed: ${(setup.stderr || setup.stdout).trim()}` };
    const cwd = path.resolve("/case", c.cwd ?? "repo");
    return fs.existsSync(cwd) ? work(c, cwd) : { broken: `no folder ${cwd}` };
  });
  process.stdout.write(JSON.stringify(results));
}
