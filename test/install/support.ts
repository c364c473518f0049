import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { planSync } from "../../src/analysis/install/sync.ts";
import { planUninstall } from "../../src/analysis/install/uninstall.ts";
import { applyEdits } from "../../src/host/machine/write.ts";
import { requirePolicy } from "../../src/knowledge/policy/load.ts";

export const ALL_AGENTS = ["claude", "codex", "gemini", "copilot", "cursor", "aider"];

export const policyOf = (rules, agents = ["claude"]) => `version = 1\nagents = ${JSON.stringify(agents)}\n${rules}`;

export const RULES = `
[[rule]]
id = "no-force-push"
say = "Never force-push."
deny = [{ effect = "push", force = true }]
[[rule]]
id = "frozen"
say = "Leave the contract alone."
deny = [{ effect = "write", paths = ["api/contract/**"] }]
[[rule]]
id = "no-secrets"
say = "Never commit secrets."
deny = [{ effect = "commit", paths = [".env"] }, { effect = "commit", secrets = true }]
people = true
`;

/** Made here, so that no scanner finds it in this file. */
export const TOKEN = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");

/** Every file's bytes and run bit, and every link's target. Of git's own folder, only the hooks. */
export function snapshot(root, folder = "") {
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true }).map((entry) => {
    const name = path.join(folder, entry.name);
    const file = path.join(root, name);
    if (entry.isSymbolicLink()) return { [name]: `-> ${fs.readlinkSync(file)}` };
    if (entry.isDirectory()) return { [name]: "/", ...snapshot(root, name === ".git" ? ".git/hooks" : name) };
    return { [name]: `${fs.statSync(file).mode & 0o100} ${fs.readFileSync(file, "latin1")}` };
  });
  return Object.assign({}, ...entries);
}

export const writesOf = ({ changes }) =>
  changes.flatMap(({ root, journal, edits }) => [journal ?? [], edits].flat().map((edit) => ({ edit, root })));

function apply(plan) {
  for (const { edit, root } of writesOf(plan)) applyEdits([edit], root);
  return plan;
}

/** In this process, and with a stand-in for the bundles, which only the planning needs. */
export const planned = (repo, choices) =>
  planSync(repo.host(), requirePolicy(repo.host(), repo.root), { "guard.cjs": "// guard\n" }, choices);
export const sync = (repo, choices) => apply(planned(repo, choices));
export const uninstall = (repo) => apply(planUninstall(repo.host(), repo.root));

export function shell(repo, command, env = {}, input = "") {
  const options = { cwd: repo.root, env: { ...repo.env, ...env }, encoding: "utf8", input };
  const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], options);
  return { status, stdout, output: stdout + stderr };
}
