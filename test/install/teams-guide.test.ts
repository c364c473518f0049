import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { CLI, scratch } from "../support/scratch.ts";

const GUIDE = fs.readFileSync(new URL("../../docs/teams.md", import.meta.url), "utf8");
const steps = Array.from(GUIDE.matchAll(/^```sh\n(.*?)^```/gms), ([, commands]) => commands);

test("the guide brings one new rule to 40 repositories, from git and from a packed npm package", () => {
  const work = scratch({}, { git: false });
  const env = { ...work.env, POLICY_URL: `file://${work.root}/agent-policy`, npm_config_update_notifier: "false" };
  const shell = (script) => {
    const all = `cerrojo() { "${process.execPath}" "${CLI}" "$@"; }\n${script}`;
    return spawnSync("sh", ["-ec", all], { cwd: work.root, env, encoding: "utf8" });
  };
  const run = (script) => {
    const { status, stdout, stderr } = shell(script);
    expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  const table = (output) => output.match(/^services\/\d+ .*/gm).map((row) => row.split(/ {2,}/).slice(1));
  const ofNpm = ["38", "39", "40"].map((name) => `services/${name}`);
  const installPackage = (version) => {
    run(`cd agent-policy; sed -i.old 's/1\\.0\\.0/${version}/' package.json; npm pack --silent`);
    for (const repo of ofNpm) {
      const folder = work.at(`${repo}/node_modules/@acme/agent-policy`);
      fs.mkdirSync(folder, { recursive: true });
      const archive = work.at(`agent-policy/acme-agent-policy-${version}.tgz`);
      execFileSync("tar", ["-xzf", archive, "-C", folder, "--strip-components=1"]);
    }
  };
  run(`git init -q --template= -b main one; echo node_modules > one/.gitignore; git -C one add -A; git -C one commit -qm Start
    mkdir services; for name in $(seq -w 40); do cp -R one services/$name; done`);

  const [start, manifest, extend, sync, addRule, update, prove] = steps;
  expect(steps).toHaveLength(7);
  run(start + manifest + extend);
  for (const repo of ofNpm)
    work.write({ [`${repo}/cerrojo.toml`]: 'version = 1\nextends = ["npm:@acme/agent-policy"]\n' });
  installPackage("1.0.0");
  run(sync);
  run(addRule);
  installPackage("1.1.0");

  const behind = shell("cerrojo sync --check --update services/01 nowhere services/40");
  expect([behind.status, table(behind.stdout).map(([, , drift]) => drift)]).toEqual([2, ["drifted", "drifted"]]);
  expect(behind.stdout).toMatch(/^nowhere .* failed$/m);

  expect(run(update).match(/adds +no-terraform-apply/g)).toHaveLength(40);
  const commit = run("git -C agent-policy rev-parse --short=7 HEAD").trim();
  fs.rmSync(work.at("agent-policy"), { recursive: true });
  const row = (version) => [version, expect.stringMatching(/^\d+\./), "none", "none"];
  expect(table(run(prove))).toEqual([...Array(37).fill(row(commit)), ...Array(3).fill(row("1.1.0"))]);
}, 240_000);
