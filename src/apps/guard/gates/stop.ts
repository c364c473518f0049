import { createHash } from "node:crypto";
import type { Host } from "../../../host/host.ts";
import { ifPossible, succeeds } from "../../../host/if-possible.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { currentFolder } from "../../../host/machine/fs.ts";
import { join } from "../../../host/paths.ts";
import { STOP_HOOK_SECONDS } from "../../../knowledge/agents/locks.ts";
import { unfinishedWork } from "../../../knowledge/policy/after-call-report.ts";
import { bindingPolicies, policiesOfSharedGuard } from "../../../knowledge/policy/binding.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import { readState, stateFolder } from "../../../knowledge/policy/local-state.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { type DueCheck, MAX_CHECK_ROUNDS } from "../../../knowledge/policy/rule-checks.ts";
import { endTurn, judgeFinishedWork } from "../after/finished-work.ts";
import { projectLooks } from "../after/turn.ts";
import { stampOf } from "../after/versions.ts";
import { statusIn } from "../after/work-tree.ts";
import { conversationFolder } from "../conversation.ts";
import { parsePayload } from "../payload.ts";
import { replaceFile } from "../private-files.ts";
import { lazyScanner } from "../scanner.ts";
import { readPayload, writeAll } from "../stdio.ts";
import { failedChecks } from "./checks.ts";

/** Changes whenever the checks or a file that git does not ignore do. Undefined outside git. */
function treeState(policy: Policy, checks: readonly DueCheck[]): string | undefined {
  const host = diskHost();
  const repository = host.repository(policy.root);
  const status = repository && statusIn(repository);
  if (!status) return undefined;
  const files = status.uncommitted.map((name) => [name, stampOf(join(repository.root, name))]);
  const state = [policy.root, status.head, files, checks.map(({ processes }) => processes)];
  return createHash("sha256").update(JSON.stringify(state)).digest("hex");
}

function answer(value: object): number {
  writeAll(1, `${JSON.stringify(value)}\n`);
  return 0;
}

/** Sends the agent back while a rule is broken: at most three times, and not again if it changed nothing. */
export function stop(host: Host, args: readonly string[], holder?: string): number {
  const isShared = args.includes("--user") || args.includes("--managed");
  const ownProject = isShared ? undefined : holder;
  const payload = parsePayload(readPayload() ?? "") ?? {};
  // The committed copy belongs to one policy, wherever the agent has moved to.
  const folder = ownProject ?? currentFolder();
  const bound = isShared ? policiesOfSharedGuard(host, [folder]) : bindingPolicies(host, [folder], ownProject);
  // The checks of a policy that this commit does not have were not written for it.
  if (bound.some(({ standsIn }) => standsIn) || payload.status === "aborted") return answer({});
  const conversation = conversationFolder(host, isShared ? folder : requirePolicy(host, folder).root, payload);
  if (isShared && (!conversation || bound.length === 0 || projectLooks(host, conversation))) return answer({});
  const finish = (value: object): number => {
    if (conversation) ifPossible(() => endTurn(host, conversation));
    return answer(value);
  };
  const cwd = typeof payload.cwd === "string" ? payload.cwd : folder;
  const findings = judgeFinishedWork(host, bound, cwd, conversation)
    // A shared guard also serves repositories that nobody has trusted, so it runs none of their commands.
    .map((found) => (isShared ? { ...found, checks: [] } : found))
    .filter(({ broken, checks }) => broken.length + checks.length > 0);
  const { policy } = findings[0] ?? {};
  if (!policy) return finish({});
  const checks = findings.flatMap((one) => one.checks);

  // The file has the state of the tree at the last stop, and how many times in a row the agent was sent back.
  const file = join(stateFolder(host, policy.root), "last-stop.json");
  const last = readState(host, file) ?? {};
  const before = treeState(policy, checks);
  const isUnchanged = before !== undefined && before === last.tree;
  const hasPassed = isUnchanged && last.rounds === 0;
  const judged = findings.map(({ policy: { root, mode }, broken, checks }) => ({
    mode,
    texts: [
      ...broken.map(lazyScanner.maskSecrets),
      ...(hasPassed ? [] : failedChecks(root, checks, STOP_HOOK_SECONDS)),
    ],
  }));
  const failures = judged.flatMap(({ texts }) => texts);
  const isOnlyWatched = judged.every(({ mode, texts }) => mode === "watch" || texts.length === 0);
  const wasSentBack = payload.stop_hook_active === true || Number(payload.loop_count) > 0;
  const rounds = failures.length === 0 ? 0 : 1 + (wasSentBack ? Number(last.rounds) || 0 : 0);
  const state = { version: 1, tree: hasPassed ? before : treeState(policy, checks), rounds };
  const canCount = succeeds(() => replaceFile(file, JSON.stringify(state)));
  if (failures.length === 0) return finish({});
  if (isOnlyWatched || (wasSentBack && (isUnchanged || !canCount || rounds > MAX_CHECK_ROUNDS))) {
    const head = `cerrojo: the agent finished with ${findings.some(({ broken }) => broken.length > 0) ? "a broken rule" : "a check that fails"}.`;
    return finish({ systemMessage: [head, ...failures].join("\n\n") });
  }
  const reason = unfinishedWork(failures);
  // Cursor counts its own loops, and takes a message. The other clients share one answer.
  return answer("loop_count" in payload ? { followup_message: reason } : { decision: "block", reason });
}
