import { withDeadline } from "../../../host/machine/deadline.ts";
import { resolve } from "../../../host/paths.ts";
import type { HookOutcome } from "../../../knowledge/agents/decision.ts";
import { AFTER_HOOK_SECONDS } from "../../../knowledge/agents/locks.ts";
import { brokenByCall } from "../../../knowledge/policy/after-call.ts";
import { bindingPolicies } from "../../../knowledge/policy/binding.ts";
import { conversationFolder } from "../conversation.ts";
import { failedChecks } from "../gates/checks.ts";
import { type GuardRun, parsePayload, senderOf, summaryOf } from "../respond.ts";
import { judgeEndedCall } from "./after-call.ts";
import { callId } from "./before-call.ts";

/** The time between the end of a call and the start of this process, on a busy machine. */
const HOOK_DELAY_MS = 3000;
const DEADLINE_MS = 60_000;

/** The call has run, so there is nothing to refuse. With this status the client shows the person the cause, and goes on. */
const unjudged = (cause: string): HookOutcome => ({
  ...{ status: 1, stdout: "" },
  stderr: `cerrojo did not judge what that call changed, because ${cause}.\n`,
});

function answer(input: string, run: GuardRun): HookOutcome {
  const { host, ownProject, scanner } = run;
  const payload = parsePayload(input);
  const sender = payload && senderOf(payload, run.registered);
  const request = payload && sender?.request(payload);
  if (!payload || !sender || !request) return unjudged("its payload holds no whole tool call");
  const cwd = resolve(run.cwd, request.cwd);
  const call = {
    ...{ id: callId(payload, request), agent: sender.agent, mask: scanner.maskSecrets },
    call: summaryOf(request.call.tool, sender.actions(request.call)),
    began: request.tookMs && Date.now() - process.uptime() * 1000 - request.tookMs - HOOK_DELAY_MS,
  };
  // The checks of a policy that this commit does not have were not written for it.
  const policiesIn = (tree: string) =>
    bindingPolicies(host, [cwd, tree], ownProject).flatMap(({ policy, standsIn }) =>
      policy && standsIn ? { ...policy, rules: policy.rules.map((rule) => ({ ...rule, when: [] })) } : (policy ?? []),
    );
  // The call may have moved the agent to another folder.
  const conversations = new Set(
    [cwd, ownProject ?? run.cwd].flatMap((one) => conversationFolder(host, one, payload) ?? []),
  );
  const findings = withDeadline(DEADLINE_MS, () =>
    [...conversations].flatMap((conversation) => judgeEndedCall(host, policiesIn, { ...call, conversation })),
  );
  if (!findings) return unjudged(`that took more than ${DEADLINE_MS / 1000} s`);
  run.did?.(findings.length > 0 ? "after-change" : "after");
  const texts = findings.flatMap(({ policy, broken, checks }) => [
    ...broken.map((text) => scanner.maskSecrets(text)),
    ...failedChecks(policy.root, checks, AFTER_HOOK_SECONDS),
  ]);
  return texts.length > 0 ? sender.tell(brokenByCall(texts), payload) : sender.answer();
}

/** The guard's whole answer to the hook that runs after a tool. */
export function respondAfter(input: string, run: GuardRun): HookOutcome {
  try {
    return answer(input, run);
  } catch (error) {
    return unjudged(`the guard failed (${String(error instanceof Error ? error.message : error).split("\n")[0]})`);
  }
}
