// Runs a command with no network, no inherited environment, and nothing writable but one folder.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const TOOLS = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const NODE_HOME = path.dirname(path.dirname(fs.realpathSync(process.execPath)));

const DRIVER = path.join(TOOLS, "../dist/live-driver.cjs");

function caseFolder(dir) {
  const tops = ["repo", "home", "managed"];
  if (dir === undefined) return ["--tmpfs", "/case", ...tops.flatMap((top) => ["--dir", `/case/${top}`])];
  for (const top of tops) fs.mkdirSync(path.join(dir, top), { recursive: true });
  return ["--bind", dir, "/case", "--bind", path.join(dir, "managed"), "/etc/claude-code"];
}

/**
 * Inside, `dir` is /case, HOME is /case/home, `dir`/managed is /etc/claude-code, these tools are
 * /opt/tools, and the npm folder named by CLIENTS is /opt/clients. Without `dir`, /case is empty and in memory.
 */
export function jail(dir, argv, { cwd = "/case/repo", env = {}, input = "", readOnly = {}, timeoutMs = 90_000 } = {}) {
  const mounts = {
    "/usr": "/usr",
    "/etc/alternatives": "/etc/alternatives",
    "/opt/node": NODE_HOME,
    "/opt/tools": TOOLS,
    ...readOnly,
  };
  if (process.env.CLIENTS) mounts["/opt/clients"] = process.env.CLIENTS;
  const variables = {
    HOME: "/case/home",
    PATH: "/opt/clients/node_modules/.bin:/opt/node/bin:/usr/local/bin:/usr/bin:/bin",
    LANG: "C.UTF-8",
    SHELL: "/bin/bash",
    ...env,
  };
  const args = [
    ...["--unshare-all", "--die-with-parent", "--new-session", "--clearenv", "--uid", "1000", "--gid", "1000"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"], // first, so that a mount under /tmp is not hidden
    ...Object.entries(mounts).flatMap(([inside, outside]) => ["--ro-bind", outside, inside]),
    ...["bin", "sbin", "lib", "lib64"].flatMap((name) => ["--symlink", `usr/${name}`, `/${name}`]),
    ...[...caseFolder(dir), "--chdir", cwd],
    ...Object.entries(variables).flatMap(([name, value]) => ["--setenv", name, value]),
  ];
  return new Promise((resolve, reject) => {
    const child = spawn("bwrap", [...args, ...argv], { timeout: timeoutMs, killSignal: "SIGKILL" });
    const out = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (text) => (out[stream] += text));
    child.on("error", reject).on("close", (status) => resolve({ status, ...out }));
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Runs a real client against a scripted model: `Script` and `Seen` in src/apps/real-clients/ say what goes in and comes out. */
export async function drive(dir, agent, script, options = {}) {
  const input = JSON.stringify(script).replaceAll("$ROOT", "/case");
  const readOnly = { ...options.readOnly, "/opt/driver.cjs": DRIVER };
  const run = await jail(dir, ["node", "/opt/driver.cjs", agent], { timeoutMs: 180_000, ...options, input, readOnly });
  if (run.status !== 0) throw new Error(`The driver of ${agent} failed: ${run.stderr}`);
  return JSON.parse(run.stdout);
}
