import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { runProcess } from "../../src/apps/subprocess/run-process.ts";
import { scratchFolder } from "../support/scratch.ts";

const launch = (script, more = {}) => ({
  argv: ["/bin/sh", "-c", script],
  cwd: scratchFolder(),
  env: {},
  stdin: "",
  timeoutMs: 20_000,
  ...more,
});

/** A process that has ended but was never reaped still has an entry. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !fs.existsSync("/proc") || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("gives the hook its input and only the chosen environment", async () => {
  const hook = launch('cat; echo "$A $B $HOME" >&2; exit 2', { stdin: "añb", env: { A: "own" } });
  const run = await runProcess(hook, { env: { PATH: process.env.PATH, B: "inherited" } });
  expect(run).toEqual({ status: 2, stdout: "añb", stderr: "own inherited \n" });
});

test.each([
  ["times out", "wait", { timedOut: true, status: null }],
  ["ends first", "exit 0", { status: 0 }],
])("leaves no child behind when the hook %s", async (_, ending, outcome) => {
  const hook = launch(`sleep 60 & echo $! > pid; ${ending}`);
  expect(await runProcess(hook, { maxMs: 1500 })).toMatchObject(outcome);
  const pid = Number(fs.readFileSync(path.join(hook.cwd, "pid"), "utf8"));
  await vi.waitFor(() => expect(isRunning(pid)).toBe(false));
});

test("stops a hook that floods its output", async () => {
  expect(await runProcess(launch("yes"))).toMatchObject({ flooded: true, status: null });
});

test("stops on an abort", async () => {
  expect((await runProcess(launch("sleep 60"), { signal: AbortSignal.timeout(50) })).status).toBeNull();
});

test.each([[["no-such-program"]], [["nul\0"]]])("reports %j, which cannot start", async (argv) => {
  expect(await runProcess(launch("", { argv }))).toMatchObject({ status: null, stderr: expect.stringMatching(/./) });
});

test("runs what the wrapper makes of it", async () => {
  const wrap = (hook) => ({ ...hook, argv: ["env", "A=wrapped", ...hook.argv] });
  expect((await runProcess(launch("echo $A"), { wrap })).stdout).toBe("wrapped\n");
});
