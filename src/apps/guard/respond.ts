import type { Effect } from "../../effects/effect.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { withDeadline } from "../../host/machine/deadline.ts";
import { dirname, join, resolve } from "../../host/paths.ts";
import { messageOf } from "../../host/user-error.ts";
import type { HookOutcome } from "../../knowledge/agents/decision.ts";
import type { GuardProtocol } from "../../knowledge/agents/protocol.ts";
import { protocols } from "../../knowledge/agents/protocols.ts";
import { looksAfterCalls } from "../../knowledge/policy/after-call.ts";
import { type BindingPolicy, bindingPolicies, standInNotice, stateRootOf } from "../../knowledge/policy/binding.ts";
import { GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { judgeCall } from "../../knowledge/policy/judge-call.ts";
import { HOOK_FILES } from "../../knowledge/policy/known-agents.ts";
import { wasUninstalled } from "../../knowledge/policy/last-good.ts";
import { exceptedRules } from "../../knowledge/policy/local-state.ts";
import { registersGuard } from "../../knowledge/policy/registration.ts";
import { noteStart } from "./after/before-call.ts";
import { approvalOf } from "./approvals.ts";
import { conversationFolder } from "./conversation.ts";
import { recordCall } from "./last-call.ts";
import { logVerdict } from "./log.ts";
import { callId, type Payload, parsePayload, senderOf, summaryOf } from "./payload.ts";
import { rememberPolicy } from "./remember.ts";
import type { Scanner } from "./scanner.ts";
import { ownWork } from "./undo/own-work.ts";
import { withWayBack } from "./undo/way-back.ts";

export interface GuardRun {
  /** The protocol that `--agent` names. */
  readonly registered: GuardProtocol;
  readonly host: Host;
  /** The folder that the hook was started in. */
  readonly cwd: string;
  /** The project that holds this copy of the guard. */
  readonly ownProject?: string;
  /** The copy in HOME, which leaves a project alone once people have uninstalled its locks. */
  readonly isUsersCopy?: boolean;
  /** The folder that holds this copy, if it is an organisation's. Its policy lies there too. */
  readonly managedFolder?: string;
  /** A project's own copy, whose hook after a call is registered only if the policy needs it. */
  readonly looksAfter?: boolean;
  readonly scanner: Scanner;
  readonly deadlineMs: number;
  /** Told of each kind of work that the call took. */
  readonly did?: (kind: string) => void;
  /** Throws if a part of the guard was needed and could not be loaded. */
  readonly requireWhole?: () => void;
}

const CHECK_REGISTRATION =
  "The guard takes one tool call as JSON on standard input, from the hook that runs before a tool. A person can run `cerrojo sync` to register it again.";

export const cannotJudge = (protocol: GuardProtocol, cause: string, wayOut = CHECK_REGISTRATION): HookOutcome =>
  protocol.answer({ answer: "deny", reason: `cerrojo refused this call, because ${cause}.\n${wayOut}` });

/** A key for the cache of compiled code. Each program, and each subcommand of git, runs different code in the guard. */
function kindOfWork(effect: Effect): string {
  if (effect.kind !== "run" || !effect.known) return effect.kind;
  const name = effect.program === "git" ? `git-${effect.operands[0]}` : effect.program;
  return /^[a-z][a-z\d-]{0,20}$/.test(name) ? name : effect.kind;
}

function decide(payload: Payload, sender: GuardProtocol, run: GuardRun): HookOutcome {
  const { host, scanner } = run;
  const request = sender.request(payload);
  if (!request) return cannotJudge(sender, "its payload holds no whole tool call");
  const typed = resolve(run.cwd, request.cwd);
  const cwd = host.realPath(typed) ?? typed;
  const named = protocols.map(({ projectVariable }) => projectVariable && host.env[projectVariable]);
  const started = [...named, !sender.hooksFollowCwd && run.cwd];
  const folders = [cwd, ...started.flatMap((folder) => (folder ? resolve(run.cwd, folder) : []))];
  // Started at the top of a project, the agent runs the project's copy too. That one logs the verdict, and may be of a
  // later release, which reads a policy that this one cannot.
  const isSecondCopy = ({ file }: BindingPolicy): boolean =>
    run.isUsersCopy === true &&
    started.includes(dirname(file)) &&
    isFile(host, join(dirname(file), GUARD_LAUNCHER)) &&
    HOOK_FILES.some(
      (own) => own.startsWith(`.${sender.agent}/`) && registersGuard(readText(host, join(dirname(file), own)) ?? ""),
    );
  const isLeftAlone = (binding: BindingPolicy): boolean =>
    (run.isUsersCopy === true && !binding.level && wasUninstalled(host, binding.root)) ||
    (!binding.policy && isSecondCopy(binding));
  const policies = bindingPolicies(host, folders, run.ownProject, undefined, run.managedFolder).filter(
    (binding) => !isLeftAlone(binding),
  );
  for (const policy of policies) rememberPolicy(host, policy);

  const hasOwnHook = ({ file }: BindingPolicy): boolean =>
    sender.registration?.some((own) => registersGuard(readText(host, join(dirname(file), own)) ?? "")) ?? false;
  if (sender !== run.registered && policies.some(hasOwnHook)) return sender.answer();

  const actions = sender.actions(request.call);
  const mask = scanner.maskSecrets;
  const stateRoots = [...new Set(policies.map((binding) => stateRootOf(host, binding)))];
  for (const root of stateRoots) recordCall(host, root, sender.agent, Date.now());
  const conversation = stateRoots[0] === undefined ? undefined : conversationFolder(host, stateRoots[0], payload);
  const isOwnWork = conversation === undefined ? undefined : ownWork(host, conversation);
  const call = { agent: sender.agent, call: summaryOf(request.call.tool, actions), mask };
  const copy = run.isUsersCopy ? "user" : run.looksAfter ? "project" : "managed";
  const approval = request.canAsk
    ? undefined
    : approvalOf(host, stateRoots[0] ?? host.home ?? cwd, call, { cwd, actions, copy });
  const context = { host, cwd, findSecrets: scanner.findSecrets, mask, canAsk: approval?.isGiven ?? true, isOwnWork };
  let verdict = judgeCall(policies, actions, {
    ...context,
    exceptions: (policy) => exceptedRules(host, policy, Date.now()),
  });
  if (!policies.some(isSecondCopy)) {
    logVerdict(host, verdict, call);
    verdict = withWayBack(verdict, context, call, conversation);
  }
  const refusal = approval ? approval.answer(verdict) : verdict.refusal;
  const isShared = run.isUsersCopy === true || run.managedFolder !== undefined;
  if ((run.looksAfter || isShared) && conversation !== undefined && refusal?.answer !== "deny") {
    const place = { conversation, id: callId(payload, request), isShared };
    const willLook = (): boolean =>
      policies.some(({ root, policy }) =>
        isShared
          ? policy && looksAfterCalls(policy)
          : run.registered.registration?.some((own) => registersGuard(readText(host, join(root, own)) ?? "", "after")),
      );
    if (ifPossible(() => noteStart(host, place, cwd, verdict, willLook))) run.did?.("note-start");
  }
  for (const effect of verdict.effects) run.did?.(kindOfWork(effect));
  for (const { effect } of verdict.matches) run.did?.(`match-${effect.kind}`);
  const standsIn = refusal?.from.standsIn;
  return sender.answer(
    standsIn ? { ...refusal, reason: `${refusal.reason}\n${standInNotice(standsIn)}` } : refusal,
    request,
  );
}

/** The guard's whole answer to what an agent wrote on its standard input. Every failure is a refusal. */
export function respond(input: string, run: GuardRun): HookOutcome {
  const payload = parsePayload(input);
  if (!payload) return cannotJudge(run.registered, `its payload is ${input.trim() ? "not a JSON object" : "empty"}`);
  let sender = run.registered;
  try {
    sender = senderOf(payload, run.registered);
    const outcome = withDeadline(run.deadlineMs, () => decide(payload, sender, run));
    run.requireWhole?.();
    return (
      outcome ??
      cannotJudge(
        sender,
        `the guard did not finish judging it within ${run.deadlineMs / 1000} s`,
        "Try again, or split it into smaller calls.",
      )
    );
  } catch (error) {
    const cause = messageOf(error).split("\n")[0];
    return cannotJudge(
      sender,
      `the guard failed (${cause})`,
      "Try a simpler call. If every call fails, a person can run `cerrojo sync` to repair the guard.",
    );
  }
}
