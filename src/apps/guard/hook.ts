import { type Host, isFile } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { join } from "../../host/paths.ts";
import type { HookOutcome } from "../../knowledge/agents/decision.ts";
import { protocols } from "../../knowledge/agents/protocols.ts";
import { GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { DEFAULT_AGENT } from "../../knowledge/policy/known-agents.ts";
import { readLastGood, spareGuardFolder } from "../../knowledge/policy/last-good.ts";
import { keepParsedIn } from "../../knowledge/policy/parse-cache.ts";
import { type GuardCopy, projectOf } from "./copy.ts";
import { setUpClone } from "./gates/main.ts";
import { policyCache } from "./policy-cache.ts";
import { updateLastGood } from "./remember.ts";
import { cannotJudge, type GuardRun, respond } from "./respond.ts";
import { lazyScanner } from "./scanner.ts";
import { MAX_PAYLOAD_MB, readPayload, writeAll } from "./stdio.ts";
import { letUsersGuardStepAside } from "./step-aside.ts";

/** With the wait for the payload, this stays below the hook's timeout, after which most clients let a call through. */
const DEADLINE_MS = 12_000;
const GIT_DEADLINE_MS = 8000;

/** `--user` and `--managed` mark a copy that serves every project, and so is silent where there is no policy. */
const ARGUMENTS = /^(?: --user| --managed)*(?: --agent[ =](\S+))?(?: --user| --managed)*$/;

/** Once for each release of the guard in each worktree: saves the spare guard, and adds git's hooks. */
function setUpOnce(host: Host, root: string, { hash }: GuardCopy): void {
  const repository = host.repository(root);
  if (!repository || !isFile(host, join(root, GUARD_LAUNCHER))) return;
  if (readLastGood(host, repository).guard === hash && host.stat(spareGuardFolder(repository))) return;
  setUpClone(root);
  updateLastGood(host, repository, { guard: hash });
}

function answer(args: readonly string[], copy: GuardCopy, run: Pick<GuardRun, "did" | "requireWhole">): HookOutcome {
  const [usage, agent = DEFAULT_AGENT] = ARGUMENTS.exec(["", ...args].join(" ")) ?? [];
  const registered = protocols.find((protocol) => protocol.agent === agent.toLowerCase());
  if (usage === undefined || !registered) {
    const names = protocols.map((protocol) => protocol.agent).join("|");
    const stderr = `cerrojo: the guard does not take "${args.join(" ")}". Usage: cerrojo guard [--agent ${names}]\n`;
    return { status: 2, stdout: "", stderr };
  }
  const input = readPayload();
  if (input === undefined)
    return cannotJudge(registered, `it is larger than the limit of ${MAX_PAYLOAD_MB} MB`, "Split it up.");
  const host = diskHost({ timeoutMs: GIT_DEADLINE_MS });
  if (!args.includes("--managed")) keepParsedIn(policyCache(process.argv[1] ?? "", copy.hash));
  const isShared = args.includes("--user") || args.includes("--managed");
  const ownProject = isShared ? undefined : projectOf(host, copy);
  if (ownProject) ifPossible(() => setUpOnce(host, ownProject, copy));
  if (ownProject) ifPossible(() => letUsersGuardStepAside(host, ownProject, registered));
  return respond(input, {
    ...{ ...run, registered, host, scanner: lazyScanner, deadlineMs: DEADLINE_MS },
    // The agent may have removed the folder that it stood in.
    cwd: ifPossible(currentFolder) ?? "/",
    ownProject,
    managedFolder: args.includes("--managed") ? projectOf(host, copy) : undefined,
    looksAfter: !isShared,
    isUsersCopy: args.includes("--user"),
  });
}

/** Answers one call. `work` names the kinds of work that the call took. */
export function runHook(
  args: readonly string[],
  copy: GuardCopy,
  requireWhole: () => void,
): { status: number; work: string[] } {
  // No stack is ever shown, and each missing file would collect one.
  Error.stackTraceLimit = 0;
  const work = new Set<string>();
  const { status, stdout, stderr } = answer(args, copy, { did: (kind) => work.add(kind), requireWhole });
  writeAll(1, stdout);
  writeAll(2, stderr);
  return { status: status ?? 2, work: [...work] };
}
