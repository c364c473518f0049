import process from "node:process";
import type { Host } from "../../../host/host.ts";
import { ifPossible } from "../../../host/if-possible.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { messageOf } from "../../../host/user-error.ts";
import { printable } from "../../report/terminal.ts";
import { type GuardCopy, projectOf } from "../copy.ts";
import { lazyScanner } from "../scanner.ts";
import { ci } from "./ci.ts";
import { commitMsg, preCommit, prePush } from "./git-hooks.ts";
import { addGitHooks, saveSpareGuard } from "./set-up-clone.ts";
import { stop } from "./stop.ts";

export { runAfter } from "../after/respond-after.ts";

// The moments other than a tool call. Each gives an exit status: 0 to go on, 1 to refuse.
const GATES: Readonly<Record<string, (host: Host, args: readonly string[], ownProject?: string) => number>> = {
  stop,
  "pre-commit": preCommit,
  "commit-msg": commitMsg,
  "pre-push": prePush,
  ci,
};

export function runGate([name = "", ...args]: readonly string[], copy: GuardCopy): number {
  try {
    const host = diskHost();
    return GATES[name]?.(host, args, projectOf(host, copy)) ?? 2;
  } catch (error) {
    process.stderr.write(`cerrojo: ${printable(lazyScanner.maskSecrets(messageOf(error)))}\n`);
    // An agent takes 2 at its stop as an order to go on, and would never finish.
    return name === "stop" ? 1 : 2;
  }
}

/** For the first tool call that a release of the guard answers in a worktree. */
export function setUpClone(root: string): void {
  const host = diskHost();
  const repository = host.repository(root);
  if (!repository) return;
  ifPossible(() => saveSpareGuard(host, repository, root));
  ifPossible(() => addGitHooks(host, root));
}
