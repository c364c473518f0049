// A teammate's first day, with this system's own git and shell. It is written to run on Linux, macOS and Windows.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { AGENTS, isRefusal, registered } from "./registrations.ts";

const onWindows = process.platform === "win32";
const repo = scratch(
  { "CLAUDE.md": "See @docs/gone.md\n", ".gitignore": ".env\n", ".env": "A=1\n" },
  { name: "my app" },
);
const { SystemRoot, PATHEXT } = process.env;
const env = { ...repo.env, ...(onWindows && { SystemRoot, PATHEXT, USERPROFILE: repo.home }) };
const cerrojo = (...args) => repo.cerrojo(args, { env });
const run = ([program, ...args], more) => spawnSync(program, args, { cwd: repo.root, env, encoding: "utf8", ...more });

test("check finds what is broken", () => {
  expect(cerrojo("check")).toMatchObject({ status: 1, stdout: expect.stringContaining("CLAUDE.md:1") });
});

test("test runs the team's hook in the system's sandbox, or not at all", () => {
  // In hex, since `test` moves any path of the project into its copy.
  const mark = Buffer.from(repo.at("mark")).toString("hex");
  const hooks = [
    { type: "command", command: "node", args: ["-e", `fs.writeFileSync(Buffer.from("${mark}", "hex"), "")`] },
  ];
  repo.write({ ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Read", hooks }] } }) });
  cerrojo("test", "--no-drills");
  expect(fs.existsSync(repo.at("mark"))).toBe(false);
  // The same hook does leave its mark where nothing confines it.
  cerrojo("explain", "--run-hooks", "--tool", "Read", "--input", '{"file_path": ".env"}');
  expect(fs.existsSync(repo.at("mark"))).toBe(true);
  repo.write({ ".claude": null, mark: null });
});

test("init writes the locks, which git then lets in", () => {
  expect(cerrojo("init", "--yes", "--no-user", "--agent", Object.keys(AGENTS).join()).status).toBe(0);
  repo.git("add", "-A");
  expect(run(["git", "commit", "-m", "Add the locks"]).status).toBe(0);
});

test.each(onWindows ? Object.keys(AGENTS) : ["claude"])("%s's hook refuses a read of .env", (agent) => {
  const { file, payload, variable } = AGENTS[agent];
  const shell = onWindows ? ["powershell", "-NoProfile", "-NonInteractive", "-Command"] : ["/bin/sh", "-c"];
  const { stdout, stderr } = run([...shell, registered(repo.read(file), agent)], {
    input: JSON.stringify(payload(path.join(repo.root, ".env"), repo.root)),
    env: { ...env, ...(variable && { [variable]: repo.root }) },
  });
  expect(isRefusal(stdout), stdout + stderr).toBe(true);
});

test("git's hook refuses a commit of .env", () => {
  repo.git("add", "-f", ".env");
  const { status, stderr } = run(["git", "commit", "-m", "Add the settings"]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("no-committing-secrets")]);
});
