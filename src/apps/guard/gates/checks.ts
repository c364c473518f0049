import { spawnSync } from "node:child_process";
import process from "node:process";
import { STOP_HOOK_SECONDS } from "../../../knowledge/agents/locks.ts";
import type { Moment, Policy } from "../../../knowledge/policy/policy.ts";
import { brokenRule, checkedAt, checkFailure } from "../../../knowledge/policy/rule-checks.ts";
import { lazyScanner } from "../scanner.ts";

/** Git sets these for a hook. A test that makes a repository of its own would act on ours with them. */
const OF_THE_HOOK = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

function failureOf(command: string, cwd: string, timeout: number | undefined): string | undefined {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_HOOK.test(name)));
  const options = {
    cwd,
    env,
    timeout,
    input: "",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    killSignal: "SIGKILL",
  } as const;
  const { status, signal, stdout, error } = spawnSync("/bin/sh", ["-c", `exec 2>&1\n${command}`], options);
  if (status === 0 && !error) return undefined;
  const ending = error ? `did not finish (${error.message})` : `ended with ${signal ?? `status ${status}`}`;
  return checkFailure(command, ending, stdout ?? "", lazyScanner.maskSecrets);
}

/** Runs the checks of `moment`, each command once, and describes those that fail. */
export function failedChecks(policy: Policy, moment: Moment, excepted?: ReadonlySet<string>): string[] {
  // The client would end the hook in silence, and let the agent finish.
  const deadline = moment === "stop" ? Date.now() + (STOP_HOOK_SECONDS - 20) * 1000 : undefined;
  const outcomes = new Map<string, string | undefined>();
  return checkedAt(policy, moment, excepted).flatMap((rule) => {
    const { check = "" } = rule;
    const timeout = deadline && Math.max(1, deadline - Date.now());
    if (!outcomes.has(check)) outcomes.set(check, failureOf(check, policy.root, timeout));
    const failure = outcomes.get(check);
    return failure ? brokenRule(rule, failure) : [];
  });
}
