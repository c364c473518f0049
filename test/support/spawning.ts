// On Linux, Node starts a program by forking itself, which costs more the larger the process is. In a test worker that is
// several times what a git command costs, and the tests run tens of thousands. So a small process starts them instead.
import childProcess from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import path from "node:path";
import { lazy } from "../../src/host/lazy.ts";
import { receive, send } from "./spawner.mjs";

const spawner = lazy(() => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cerrojo-spawner-"));
  const pipes = ["requests", "answers"].map((name) => path.join(folder, name));
  childProcess.execFileSync("mkfifo", pipes);
  const program = path.join(import.meta.dirname, "spawner.mjs");
  childProcess.spawn(process.execPath, [program, ...pipes], { stdio: "ignore" }).unref();
  const ends = { requests: fs.openSync(pipes[0], "w"), answers: fs.openSync(pipes[1], "r") };
  fs.rmSync(folder, { recursive: true });
  return ends;
});

function spawnFromSpawner(program, args, options) {
  const { requests, answers } = spawner();
  const inherited = { cwd: path.resolve(options.cwd ?? "."), env: { ...(options.env ?? process.env) } };
  send(requests, [program, args, { ...options, ...inherited }]);
  const { result, error, thrown } = receive(answers);
  if (thrown) throw thrown;
  return error ? { ...result, error: Object.assign(new Error(error.message), error) } : result;
}

/** Replaces `spawnSync`, for the tests and for the code under test. A call that chooses its streams starts here, as before. */
export const useSpawner = lazy(() => {
  if (process.platform !== "linux") return;
  const { spawnSync } = childProcess;
  childProcess.spawnSync = (program, args, options = {}) =>
    Array.isArray(args) && !options.stdio
      ? spawnFromSpawner(program, args, options)
      : spawnSync(program, args, options);
  syncBuiltinESMExports();
});
