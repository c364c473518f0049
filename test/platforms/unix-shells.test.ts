// Every script that `sync` writes, under each shell that can be `sh`, with other tools than GNU's.
// macOS's `sh` is bash 3.2, dash or zsh. No bash that old can be installed, so a newer one runs in its mode for 3.2.
import { execFileSync, spawnSync } from "node:child_process";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { STEP_ASIDE } from "../../src/knowledge/policy/installed-files.ts";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { AGENTS, isRefusal } from "./registrations.ts";

const repo = scratch({ ".env": "A=1\n", ".gitignore": ".env\n" }, { name: "my app" });
const located = (name) => execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();

beforeAll(() => {
  repo.cerrojo(["init", "--yes", "--agent", "claude,codex,cursor"]);
  repo.commit();
  repo.git("switch", "-qc", "work");
  repo.git("add", "-f", ".env");
  repo.commit();
  repo.write({ ".env": "A=2\n" });
  repo.git("add", "-f", ".env");
});

describe.runIf(hasProgram("zsh") && hasProgram("toybox")).each(["bash", "dash", "zsh"])("with %s as sh", (shell) => {
  const programs = `${repo.top}/${shell}`;
  const env = { ...repo.env, PATH: programs, BASH_COMPAT: "32", CLAUDE_PROJECT_DIR: repo.root };
  const run = (args, input = "", program = `${programs}/sh`) =>
    spawnSync(program, args, { cwd: repo.root, env, input, encoding: "utf8" });
  const hookOf = (agent, scope = "") => {
    const { PreToolUse, preToolUse } = JSON.parse(repo.read(scope + AGENTS[agent].file)).hooks;
    return (PreToolUse?.[0].hooks ?? preToolUse)[0].command;
  };
  const payloadOf = (agent) => JSON.stringify(AGENTS[agent].payload(repo.at(".env"), repo.root));

  beforeAll(() => {
    const links = { sh: located(shell), git: located("git"), node: process.execPath };
    for (const name of ["cat", "mktemp", "rm"]) links[name] = located("toybox");
    for (const [name, link] of Object.entries(links)) repo.write({ [`${programs}/${name}`]: { link } });
  });

  // The user's hook would step aside for the project's, which has just answered this process.
  beforeEach(() => repo.write({ [`~/${STEP_ASIDE}`]: null }));

  test.each([
    ["claude", ""],
    ["claude", "~/"],
    ["codex", ""],
    ["cursor", ""],
  ])("the hook of %s in %j refuses, started by that shell under its own name", (agent, scope) => {
    const { status, stdout, stderr } = run(["-c", hookOf(agent, scope)], payloadOf(agent), located(shell));
    expect([status, stderr, isRefusal(stdout)]).toEqual([0, "", true]);
  });

  test("the spare guard answers for a missing launcher", () => {
    const launcher = repo.read(".cerrojo/guard.sh");
    repo.write({ ".cerrojo/guard.sh": null });
    const { stdout } = run(["-c", hookOf("claude")], payloadOf("claude"));
    repo.write({ ".cerrojo/guard.sh": launcher });
    expect(stdout).toContain('"deny"');
  });

  test("git's hooks and the script for CI refuse a secret", () => {
    const [work, main] = ["work", "main"].map((name) => repo.git("rev-parse", name).trim());
    const runs = [
      run([".git/hooks/pre-commit"]),
      run([".git/hooks/pre-push", "origin"], `refs/heads/work ${work} refs/heads/work ${main}\n`),
      run([".cerrojo/ci.sh", "main"]),
    ];
    for (const { status, stdout, stderr } of runs)
      expect([status, stdout + stderr]).toEqual([1, expect.stringContaining("no-committing-secrets")]);
  });

  test("with an app's short PATH, the launcher finds Homebrew's Node", () => {
    const [brew, short] = [`${repo.top}/homebrew`, `${repo.top}/short`];
    repo.write({ [`${brew}/opt/node@22/bin/node`]: { executable: '#!/bin/sh\necho "$PATH"\nexit 80\n' } });
    const { stdout } = spawnSync(`${programs}/sh`, [".cerrojo/guard.sh"], {
      ...{ cwd: repo.root, encoding: "utf8" },
      env: { HOME: repo.home, PATH: short, HOMEBREW_PREFIX: brew },
    });
    // A rule's check then finds npm and Homebrew's other programs too.
    expect(stdout).toContain(`${short}:${brew}/opt/node@22/bin:${brew}/bin`);
  });
});
