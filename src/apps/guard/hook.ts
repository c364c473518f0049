import { diskHost } from "../../host/machine/disk.ts";
import { basename, dirname } from "../../host/paths.ts";
import type { HookOutcome } from "../../knowledge/agents/decision.ts";
import { protocols } from "../../knowledge/agents/protocols.ts";
import { GUARD_FOLDER } from "../../knowledge/policy/installed-files.ts";
import { ifPossible } from "./private-files.ts";
import { cannotJudge, respond } from "./respond.ts";
import { lazyScanner } from "./scanner.ts";
import { MAX_PAYLOAD_MB, readPayload, writeAll } from "./stdio.ts";

/** Together they stay below the hook's timeout, after which most clients let a call through. */
const INPUT_DEADLINE_MS = 3000;
const DEADLINE_MS = 12_000;
const GIT_DEADLINE_MS = 8000;

/** `--user` and `--managed` mark a copy that serves every project, and so is silent where there is no policy. */
const ARGUMENTS = /^(?: --user| --managed| --agent[ =](\S+))*$/;

function answer(args: readonly string[], folder: string, did: (kind: string) => void): HookOutcome {
  const [usage, agent = "claude"] = ARGUMENTS.exec(["", ...args].join(" ")) ?? [];
  const registered = protocols.find((protocol) => protocol.agent === agent.toLowerCase());
  if (usage === undefined || !registered) {
    const names = protocols.map((protocol) => protocol.agent).join("|");
    const stderr = `cerrojo: the guard does not take "${args.join(" ")}". Usage: cerrojo guard [--agent ${names}]\n`;
    return { status: 2, stdout: "", stderr };
  }
  const input = readPayload(INPUT_DEADLINE_MS);
  if (input === undefined)
    return cannotJudge(registered, `it is larger than the limit of ${MAX_PAYLOAD_MB} MB`, "Split it up.");
  const host = diskHost({ timeoutMs: GIT_DEADLINE_MS });
  const isShared = args.includes("--user") || args.includes("--managed");
  const isCommitted =
    !isShared && basename(folder) === GUARD_FOLDER && dirname(folder) !== host.realPath(host.home ?? "/");
  return respond(input, {
    ...{ registered, host, did, scanner: lazyScanner, deadlineMs: DEADLINE_MS },
    // The agent may have removed the folder that it stood in.
    cwd: ifPossible(() => process.cwd()) ?? "/",
    ownProject: isCommitted ? dirname(folder) : undefined,
  });
}

/** Answers one call. `folder` holds this copy of the guard; `work` names the kinds of work that the call took. */
export function runHook(args: readonly string[], folder: string): { status: number; work: string[] } {
  // No stack is ever shown, and each missing file would collect one.
  Error.stackTraceLimit = 0;
  const work = new Set<string>();
  const { status, stdout, stderr } = answer(args, folder, (kind) => work.add(kind));
  writeAll(1, stdout);
  writeAll(2, stderr);
  return { status: status ?? 2, work: [...work] };
}
