import { type Host, isFile } from "../../host/host.ts";
import { rmSync } from "../../host/machine/fs.ts";
import { dirname, join } from "../../host/paths.ts";
import type { GuardProtocol } from "../../knowledge/agents/protocol.ts";
import { CLIENT_PROCESS, GUARD_LAUNCHER, STEP_ASIDE } from "../../knowledge/policy/installed-files.ts";
import { replaceFile } from "./private-files.ts";

const KEPT_MS = 10 * 60_000;

/**
 * The project's guard judges by the personal policy too, so the user's need not start beside it. But no file shows
 * that a client runs the project's hooks: it may not trust them, or may have dropped the settings. So the project's
 * guard leaves a note for its client's process, and the user's hook uses that note up to skip the next call.
 */
export function letUsersGuardStepAside(host: Host, project: string, { agent, registration }: GuardProtocol): void {
  const client = host.env[CLIENT_PROCESS] ?? "";
  if (!host.home || !/^[1-9]\d+$|^[2-9]$/.test(client) || !isFile(host, join(host.home, GUARD_LAUNCHER))) return;
  const note = join(host.home, STEP_ASIDE, `${agent}-${client}`);
  if (!host.stat(note))
    for (const { name } of host.list(dirname(note))) {
      const other = join(dirname(note), name);
      if (Date.now() - (host.stat(other)?.modified ?? 0) > KEPT_MS) rmSync(other, { force: true });
    }
  replaceFile(note, `${join(project, registration?.[0] ?? "")}\n`);
}
