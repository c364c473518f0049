import { GUARD_LAUNCHER } from "../../../knowledge/policy/installed-files.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { idleGitHooks } from "../../install/open-ways.ts";
import { defineCheck } from "../check.ts";
import { policyOf } from "./project-policy.ts";

const LOCKED = { "cerrojo.toml": "version = 1\n", [GUARD_LAUNCHER]: "" };
const hook = (name: string) => ({ [`.git/hooks/${name}`]: { executable: `sh ${GUARD_LAUNCHER} ${name}\n` } });

export const gitHooksIdle = defineCheck({
  code: "git-hooks-idle",
  severity: "warning",
  what: "The project has locks, and git does not run the guard on commit or push in this clone. It is not reported in CI.",
  why: "Git's hooks are not cloned. Until an agent first calls the guard here, nothing stops a person from committing a secret.",
  fix: "Run `cerrojo sync`.",
  *find(project) {
    const policy = policyOf(project)?.policy;
    const idle = policy && !project.inCi && idleGitHooks(project.host, policy.root);
    if (!idle) return;
    yield {
      at: startOf(policy.file),
      message: `In this clone git does not run the guard on ${listed(idle.hooks.map((name) => name.replace("pre-", "").replace("-msg", " messages")))}.`,
      fix: `run \`${idle.command}\`.`,
    };
  },
  fires: { "a fresh clone": LOCKED, "one of the two": { ...LOCKED, ...hook("pre-commit") } },
  quiet: {
    "both hooks": { ...LOCKED, ...hook("pre-commit"), ...hook("pre-push") },
    "no locks": { "cerrojo.toml": "version = 1\n" },
  },
});
