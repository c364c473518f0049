import { CLI, scratch } from "../support/scratch.ts";

export const SETTINGS = ".claude/settings.json";
export const HOOK = ".claude/hooks/lock.sh";
export const NO_FORCE = 'deny = [{ effect = "push", force = true }]';

/** Settings that allow every command, and put `script` before each. */
export const hooked = (script, handler = {}) => ({
  [SETTINGS]: JSON.stringify({
    permissions: { allow: ["Bash"] },
    hooks: {
      PreToolUse: [
        { matcher: "Bash", hooks: [{ type: "command", command: `"$CLAUDE_PROJECT_DIR"/${HOOK}`, ...handler }] },
      ],
    },
  }),
  [HOOK]: { executable: `#!/bin/sh\n${script}\n` },
});

/** A repository with a temporary folder of its own, so that what is left there shows. */
export function project(files, options) {
  const repo = scratch(files, options);
  repo.write({ "../tmp/.keep": "" });
  const tmp = repo.at("../tmp");
  const words = (args) => ["test", "--managed-dir", repo.managedDir, ...args];
  const runTest = (...args) => repo.cerrojo(words(args), { env: { TMPDIR: tmp, INHERITED: "yes" } });
  function report(...args) {
    const { stdout, stderr, status } = runTest("--json", ...args);
    if (!stdout) throw new Error(stderr);
    const json = JSON.parse(stdout);
    const drills = (agent = "claude") =>
      Object.fromEntries(json.drills.filter((one) => one.agent === agent).map(({ drill, fails }) => [drill, fails]));
    return { ...json, status, drillsOf: drills, first: json.results[0], said: json.warnings.map((one) => one.message) };
  }
  return { ...repo, tmp, runTest, report, argv: (...args) => [CLI, ...words(args)] };
}

export function synced(files, options) {
  const repo = project(files, options);
  const { status, stderr } = repo.cerrojo(["sync"]);
  if (status !== 0) throw new Error(stderr);
  return repo;
}
