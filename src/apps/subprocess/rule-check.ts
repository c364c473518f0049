import type { CheckRun } from "../../analysis/prove/check-proof.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { resolve } from "../../host/paths.ts";
import { STOP_HOOK_SECONDS } from "../../knowledge/agents/locks.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { runInScratch, type ScratchRun } from "./run-in-scratch.ts";
import { scratchCopy } from "./scratch.ts";

const notRun = (detail: string): CheckRun => ({ result: "not-run", detail });

/** A test runner ends with its statistics, so the first line that speaks of a failure says more. */
function failureLine({ stdout, stderr }: ScratchRun): string {
  const lines = maskSecrets(`${stdout.slice(-16_384)}\n${stderr.slice(-16_384)}`.trim()).split("\n");
  const line = lines.find((one) => /^\W*(not ok|fail(ed)?|\w*error)\b/i.test(one)) ?? lines.at(-1) ?? "";
  return line.trim().slice(0, 200);
}

function unfinished({ timedOut, flooded, lacks }: ScratchRun): CheckRun | undefined {
  if (timedOut) return notRun(`Its check was stopped after ${STOP_HOOK_SECONDS} s.`);
  if (flooded) return notRun("Its check flooded its output, and was stopped.");
  return lacks ? notRun(`Its check needs ${lacks}.`) : undefined;
}

/** Runs a rule's check in a scratch copy: as things are, and then with its `fails-on` patch. */
export async function runRuleCheck(
  host: Host,
  root: string,
  { check = "", failsOn }: Rule,
  unconfined?: boolean,
): Promise<CheckRun> {
  const scratch = await scratchCopy(host, root);
  const run = (argv: readonly string[], stdin = ""): Promise<ScratchRun> =>
    runInScratch(
      scratch,
      { argv, stdin, cwd: scratch.root, env: {}, timeoutMs: STOP_HOOK_SECONDS * 1000 },
      { unconfined },
    );
  try {
    const before = await run(["/bin/sh", "-c", check]);
    if (before.status !== 0) return unfinished(before) ?? { result: "fails", detail: failureLine(before) };
    if (failsOn === undefined) return { result: "passes" };
    const patch = resolve(root, failsOn);
    if (!isFile(host, patch)) return notRun(`There is no ${failsOn}, so nothing shows that its check can fail.`);
    const applied = await run(["git", "apply", "--ignore-whitespace"], readText(host, patch));
    if (applied.status !== 0) return notRun(`${failsOn} no longer applies (${failureLine(applied)}). Make it again.`);
    const after = await run(["/bin/sh", "-c", check]);
    // The check passed before the patch, so a file that is missing now is the patch's doing, and counts as a failure.
    return unfinished({ ...after, lacks: undefined }) ?? { result: after.status === 0 ? "blind" : "sound" };
  } finally {
    scratch.remove();
  }
}
