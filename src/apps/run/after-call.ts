// What the guard's hook does after a call, done by the run itself.

import { ifPossible } from "../../host/if-possible.ts";
import { memoize } from "../../host/lazy.ts";
import { AFTER_HOOK_SECONDS } from "../../knowledge/agents/locks.ts";
import { looksAfterCalls } from "../../knowledge/policy/after-call.ts";
import { brokenByCall } from "../../knowledge/policy/after-call-report.ts";
import { policiesAround } from "../../knowledge/policy/binding.ts";
import type { CallVerdict } from "../../knowledge/policy/judge-call.ts";
import { checkFailures } from "../../knowledge/policy/rule-checks.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { type Findings, judgeEndedCall } from "../guard/after/after-call.ts";
import { noteStart } from "../guard/after/before-call.ts";
import type { Call } from "./hooks.ts";
import { conversationOf, loggedCall } from "./policy-lock.ts";
import { runCommand } from "./tools/command.ts";
import type { Run, Worker } from "./worker.ts";

/** Runs the checks that are due, unless the folder is not trusted, and gives a text for each broken rule. */
export async function brokenIn(worker: Worker, findings: readonly Findings[], seconds: number): Promise<string[]> {
  const { host, cwd, untrusted } = worker.session;
  const mask = (text: string): string => maskerFor(host, cwd).text(text);
  const all: string[] = [];
  for (const { policy, broken, checks } of findings) {
    const texts = broken.map(mask);
    for (const check of untrusted ? [] : checks) {
      worker.emit({ type: "notice", text: `Checking: ${check.command}` });
      for (const argv of check.processes) {
        const { output, trouble } = await runCommand(worker, argv, seconds * 1000, { cwd: policy.root });
        if (!trouble) continue;
        texts.push(...checkFailures(check, trouble, output, mask));
        break;
      }
    }
    if (policy.mode !== "watch") all.push(...texts);
    else if (texts.length > 0) worker.notice(texts.join("\n\n"));
  }
  return all;
}

const needsLook = memoize(({ session: { host, cwd } }: Run): boolean =>
  policiesAround(host, cwd).some(({ policy }) => policy && looksAfterCalls(policy)),
);

/** Call this just before a tool runs. The function that it returns tells the model, afterwards, of any rule that was broken. */
export function watchCall(worker: Worker, call: Call, verdict: CallVerdict | undefined): () => Promise<void> {
  const { host, cwd } = worker.session;
  if (!verdict) return async () => {};
  const place = { conversation: conversationOf(worker), id: `${worker.id} ${call.id}` };
  // A person may have edited files while they were asked about the call.
  worker.run.forgetGit();
  if (!ifPossible(() => noteStart(host, place, cwd, verdict, () => needsLook(worker.run)))) return async () => {};
  return async () => {
    worker.run.forgetGit();
    const findings = judgeEndedCall(host, () => verdict.byPolicy, { ...place, ...loggedCall(worker.session, call) });
    const broken = await brokenIn(worker, findings, AFTER_HOOK_SECONDS);
    if (broken.length === 0) return;
    worker.emit({ type: "notice", text: worker.run.keys.redact(brokenByCall(broken)) });
    worker.tell(brokenByCall(broken));
  };
}
