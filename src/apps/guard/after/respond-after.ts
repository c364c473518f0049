import { ifPossible } from "../../../host/if-possible.ts";
import { withDeadline } from "../../../host/machine/deadline.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { currentFolder } from "../../../host/machine/fs.ts";
import { resolve } from "../../../host/paths.ts";
import { messageOf } from "../../../host/user-error.ts";
import type { HookOutcome } from "../../../knowledge/agents/decision.ts";
import { AFTER_HOOK_SECONDS } from "../../../knowledge/agents/locks.ts";
import { protocols } from "../../../knowledge/agents/protocols.ts";
import { brokenByCall } from "../../../knowledge/policy/after-call-report.ts";
import { bindingPolicies, policiesOfSharedGuard } from "../../../knowledge/policy/binding.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { conversationFolder } from "../conversation.ts";
import { type GuardCopy, projectOf } from "../copy.ts";
import { failedChecks } from "../gates/checks.ts";
import { callId, parsePayload, senderOf, summaryOf } from "../payload.ts";
import type { GuardRun } from "../respond.ts";
import { lazyScanner } from "../scanner.ts";
import { readPayload, writeAll } from "../stdio.ts";
import { judgeEndedCall } from "./after-call.ts";

/** The time between the end of a call and the start of this process, on a busy machine. */
const HOOK_DELAY_MS = 3000;
const DEADLINE_MS = 60_000;

/** The call has run, so there is nothing to refuse. With this status the client shows the person the cause, and goes on. */
const unjudged = (cause: string): HookOutcome => ({
  ...{ status: 1, stdout: "" },
  stderr: `cerrojo did not judge what that call changed, because ${cause}.\n`,
});

/** `isShared`: the guard is the user's or the managed one. */
type AfterRun = GuardRun & { readonly isShared?: boolean };

function answer(input: string, run: AfterRun): HookOutcome {
  const { host, ownProject, scanner, isShared } = run;
  const payload = parsePayload(input);
  const sender = payload && senderOf(payload, run.registered);
  const request = payload && sender?.request(payload);
  if (!payload || !sender || !request) return unjudged("its payload holds no whole tool call");
  const cwd = resolve(run.cwd, request.cwd);
  const call = {
    ...{ id: callId(payload, request), agent: sender.agent, mask: scanner.maskSecrets, isShared },
    call: summaryOf(request.call.tool, sender.actions(request.call)),
    began: request.tookMs && Date.now() - process.uptime() * 1000 - request.tookMs - HOOK_DELAY_MS,
  };
  const policiesIn = (tree: string) =>
    isShared ? policiesOfSharedGuard(host, [cwd, tree]) : bindingPolicies(host, [cwd, tree], ownProject);
  // The call may have moved the agent to another folder.
  const conversations = new Set(
    [cwd, ownProject ?? run.cwd].flatMap((one) => conversationFolder(host, one, payload) ?? []),
  );
  const findings = withDeadline(run.deadlineMs, () =>
    [...conversations].flatMap((conversation) => judgeEndedCall(host, policiesIn, { ...call, conversation })),
  );
  if (!findings) return unjudged(`that took more than ${run.deadlineMs / 1000} s`);
  run.did?.(findings.length > 0 ? "after-change" : "after");
  const texts = findings.flatMap(({ policy, broken, checks }) => [
    ...broken.map((text) => scanner.maskSecrets(text)),
    ...failedChecks(policy.root, checks, AFTER_HOOK_SECONDS),
  ]);
  return texts.length > 0 ? sender.tell(brokenByCall(texts), payload) : sender.answer();
}

/** The guard's whole answer to the hook that runs after a tool. */
export function respondAfter(input: string, run: AfterRun): HookOutcome {
  try {
    return answer(input, run);
  } catch (error) {
    return unjudged(`the guard failed (${messageOf(error).split("\n")[0]})`);
  }
}

/** `guard after [--agent NAME] [--user|--managed]`. `work` names the kinds of work that it took, for the cache of compiled code. */
export function runAfter(args: readonly string[], copy: GuardCopy): { status: number; work: string[] } {
  const [usage, agent = DEFAULT_AGENT, shared] =
    /^after(?: --agent[ =](\S+))?( --user| --managed)?$/.exec(args.join(" ")) ?? [];
  const registered = protocols.find((protocol) => usage && protocol.agent === agent.toLowerCase());
  const [host, work] = [diskHost(), [] as string[]];
  const { status, stdout, stderr } = registered
    ? respondAfter(readPayload() ?? "", {
        ...{ registered, host, scanner: lazyScanner, deadlineMs: DEADLINE_MS, isShared: Boolean(shared) },
        ownProject: shared ? undefined : projectOf(host, copy),
        // The call may have removed the folder that the agent stood in.
        cwd: ifPossible(currentFolder) ?? "/",
        did: (kind) => work.push(kind),
      })
    : unjudged(`the guard does not take "${args.join(" ")}"`);
  writeAll(1, stdout);
  writeAll(2, stderr);
  return { status: status ?? 1, work };
}
