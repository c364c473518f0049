// The hooks are run as `sync` registers them, launcher and all.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, ENV, medianTimes, scratchFolder } from "../measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 21);
const FILES = 5000;
const ON_FILES = '{ effect = "add", text = ["utcnow("], paths = ["*.py"] }';
const NOT_ON_FILES = '{ effect = "push", force = true }';

function project(pattern) {
  const root = scratchFolder();
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env: ENV, stdio: "pipe" });
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  };
  write("cerrojo.toml", `version = 1\nagents = ["claude"]\n[[rule]]\nid = "a"\nsay = "A."\ndeny = [${pattern}]\n`);
  for (let file = 0; file < FILES; file++) write(`src/${file % 50}/${file}.py`, "x = 1\n");
  run("git", "init", "-q");
  run(process.execPath, CLI, "sync");
  // Git reads a file whole for every `status` while it is as new as the index.
  run("find", "src", "-exec", "touch", "-t", "202001010000", "{}", "+");
  run("git", "add", "-A");
  run("git", "-c", "user.name=a", "-c", "user.email=a@a", "-c", "gc.auto=0", "commit", "-qnm", "Start");
  for (let file = 0; file < 20; file++) write(`src/${file}/${file}.py`, "x = 2\n");

  const { hooks } = JSON.parse(fs.readFileSync(path.join(root, ".claude/settings.json"), "utf8"));
  const hook = (event, command) => ({
    ...{ argv: ["sh", "-c", hooks[event][0].hooks[0].command], cwd: root, env: { ...ENV, CLAUDE_PROJECT_DIR: root } },
    input: JSON.stringify({
      session_id: "0",
      hook_event_name: event,
      cwd: root,
      tool_name: "Bash",
      tool_input: { command },
    }),
  });
  return { root, before: (command) => hook("PreToolUse", command), after: (command) => hook("PostToolUse", command) };
}

/** How many times each hook in turn starts `git status`. */
function statusCounts(...hooks) {
  const folder = scratchFolder();
  const git = execFileSync("sh", ["-c", "command -v git"], { env: ENV, encoding: "utf8" }).trim();
  fs.writeFileSync(`${folder}/git`, `#!/bin/sh\necho "$*" >> "${folder}/log"\nexec "${git}" "$@"\n`, { mode: 0o755 });
  return hooks.map(({ argv: [program, ...args], env, ...options }) => {
    fs.writeFileSync(`${folder}/log`, "");
    execFileSync(program, args, { ...options, env: { ...env, PATH: `${folder}:${env.PATH}` } });
    return fs.readFileSync(`${folder}/log`, "utf8").split(" status ").length - 1;
  });
}

const KNOWN = "echo 'y = 2' >> src/0/0.py";
const UNKNOWN = "pytest -q";

export default function measure() {
  const [looks, plain] = [project(ON_FILES), project(NOT_ON_FILES)];
  const commands = {
    knownBefore: looks.before(KNOWN),
    knownAfter: looks.after(KNOWN),
    before: looks.before(UNKNOWN),
    after: looks.after(UNKNOWN),
    plain: plain.before(UNKNOWN),
  };
  const [knownBefore, knownAfter, before, after, unneeded] = statusCounts(...Object.values(commands));
  const times = medianTimes(
    {
      ...commands,
      empty: { argv: [process.execPath, "-e", "0"] },
      status: { argv: ["git", "--no-optional-locks", "status", "--porcelain", "-uall"], cwd: looks.root },
    },
    ROUNDS,
  );
  const ratio = (what, time, limit) => ({ what, value: time / times.empty, unit: "x", limit });
  return [
    { what: "`git status` around a call that is fully known", value: knownBefore + knownAfter, unit: "", limit: 0 },
    { what: "`git status` before a call that is not", value: before, unit: "", limit: 1 },
    { what: "`git status` after it", value: after, unit: "", limit: 1 },
    { what: "`git status` before it, with no rule on files", value: unneeded, unit: "", limit: 0 },
    { what: "an empty Node process, the unit of the ratios below", value: times.empty, unit: "ms" },
    ratio(`\`git status\` alone, among ${FILES} files`, times.status),
    ratio("the hook after a call that is fully known", times.knownAfter, 0.25),
    ratio("the hook before a call that is not, with no rule on files", times.plain),
    ratio("the same, with a rule on files", times.before),
    ratio("the hook after it", times.after),
  ];
}
