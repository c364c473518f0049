// Answers many calls with a project's bundled guard, which is loaded once. It takes over this process's standard streams.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";

export function loadGuard(file) {
  const code = fs.readFileSync(file, "utf8");
  // The entry file ends in one `try` statement, which answers a call. That becomes a function.
  const answerAt = code.lastIndexOf("try{");
  const body = `${code.slice(0, answerAt)};return () => {${code.slice(answerAt)}\n}`.replace(/^#!.*/, "");
  let [input, stdout] = [Buffer.alloc(0), ""];
  const { readSync, writeSync } = fs;
  const streams = {
    readSync(fd, buffer, ...rest) {
      if (fd !== 0) return readSync(fd, buffer, ...rest);
      const length = input.copy(buffer);
      input = input.subarray(length);
      return length;
    },
    writeSync(fd, bytes, ...rest) {
      if (fd !== 1) return writeSync(fd, bytes, ...rest);
      stdout += bytes;
      return bytes.length;
    },
  };
  const scope = {
    require: createRequire(file),
    module: {},
    exports: {},
    __filename: file,
    __dirname: path.dirname(file),
  };
  // The guard would save its compiled code after every call. It goes on without, as where it has no cache folder.
  vm.Script.prototype.createCachedData = undefined;
  // Its deadline would start a thread for every call.
  const { runInThisContext } = vm;
  vm.runInThisContext = (text) => runInThisContext(text);
  process.argv = [process.execPath, file];
  const answer = new Function(...Object.keys(scope), body)(...Object.values(scope));
  return (payload) => {
    const { exit } = process;
    let status = -1;
    [input, stdout] = [Buffer.from(payload), ""];
    Object.assign(fs, streams);
    process.exit = (code) => {
      status = code;
    };
    answer();
    Object.assign(fs, { readSync, writeSync });
    process.exit = exit;
    if (status !== 0) throw new Error(`The guard failed on ${payload}`);
    return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision ?? "pass";
  };
}
