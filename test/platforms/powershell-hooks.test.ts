// Each registration, in the real PowerShell, started as its agent starts it on Windows.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { hasPowerShell } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { AGENTS, isRefusal, registered } from "./registrations.ts";

const repo = scratch({ ".env": "A=1\n", ".gitignore": ".env\n", "src/a.md": "a\n" }, { name: "my [app] é" });
/** The PATH, which has no `sh`. */
const programs = `${repo.top}/bin`;

beforeAll(() => {
  repo.cerrojo(["init", "--yes", "--agent", Object.keys(AGENTS).join()]);
  repo.commit();
  const git = spawnSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).stdout.trim();
  repo.write({ [`${programs}/node`]: { link: process.execPath }, [`${programs}/git`]: { link: git } });
});

function runInPowerShell(agent, file, { PATH = programs, cwd = repo.root, scope = "" } = {}) {
  const { payload, variable } = AGENTS[agent];
  const command = registered(repo.read(scope + AGENTS[agent].file), agent);
  const input = JSON.stringify(payload(`${repo.root}/${file}`, repo.root));
  fs.writeFileSync(`${repo.top}/payload.json`, input);
  const isPiped = agent === "cursor";
  const text = isPiped
    ? `$OutputEncoding = [Text.Encoding]::UTF8; Get-Content '${repo.top}/payload.json' -Raw | & { $input | ${command} }`
    : command;
  const env = { HOME: repo.home, USERPROFILE: repo.home, PATH, ...(variable && { [variable]: repo.root }) };
  return spawnSync(`${process.env.POWERSHELL}/powershell/pwsh`, ["-NoProfile", "-NonInteractive", "-Command", text], {
    cwd,
    env: {
      ...env,
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    },
    input: isPiped ? "" : input,
    encoding: "utf8",
  });
}

function without(path, action) {
  fs.renameSync(repo.at(path), `${repo.top}/aside`);
  try {
    return action();
  } finally {
    fs.renameSync(`${repo.top}/aside`, repo.at(path));
  }
}

describe.runIf(hasPowerShell())("in PowerShell", () => {
  test.each(Object.keys(AGENTS))("%s's hook refuses a read of .env", (agent) => {
    const run = runInPowerShell(agent, ".env", { cwd: agent === "codex" ? repo.at("src") : repo.root });
    expect([run.status, run.stderr, isRefusal(run.stdout)]).toEqual([0, "", true]);
  });

  test.each(["gemini", "cursor"])("%s's hook lets another read pass", (agent) => {
    const run = runInPowerShell(agent, "src/a.md");
    expect([run.status, run.stderr, run.stdout.trim()]).toEqual([
      0,
      "",
      agent === "cursor" ? '{"permission":"allow"}' : "",
    ]);
  });

  test("the spare guard answers for one that is cut short", () => {
    const whole = repo.read(".cerrojo/guard.cjs");
    repo.write({ ".cerrojo/guard.cjs": "" });
    const run = runInPowerShell("copilot", ".env");
    repo.write({ ".cerrojo/guard.cjs": whole });
    expect([run.status, isRefusal(run.stdout)]).toEqual([0, true]);
  });

  test("with no Node, the status is 2", () => {
    const run = runInPowerShell("codex", "src/a.md", { PATH: repo.managedDir });
    expect([run.status, run.stderr]).toEqual([2, expect.stringContaining("needs Node 20")]);
  });

  test("the user's hook without its guard refuses under a policy, and only there", () => {
    const from = (cwd) => runInPowerShell("claude", "src/a.md", { cwd, scope: "~/" }).status;
    expect(without("~/.cerrojo", () => [from(repo.at("src")), from(repo.managedDir)])).toEqual([2, 0]);
  });
});

test.each(["sh", "bash"])("%s runs the same command, also with the payload in a here-document", (shell) => {
  const payload = JSON.stringify(AGENTS.cursor.payload(repo.at(".env"), repo.root));
  const command = `${registered(repo.read(AGENTS.cursor.file), "cursor")} <<'END'\n${payload}\nEND`;
  const run = spawnSync(shell, ["-c", command], { cwd: repo.root, env: repo.env, encoding: "utf8" });
  expect([run.status, run.stderr, isRefusal(run.stdout)]).toEqual([0, "", true]);
});
