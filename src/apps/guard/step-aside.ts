import { type Host, isFile } from "../../host/host.ts";
import { writeFileSync } from "../../host/machine/fs.ts";
import { dirname, join } from "../../host/paths.ts";
import type { GuardProtocol } from "../../knowledge/agents/protocol.ts";
import { CLIENT_PROCESS, GUARD_LAUNCHER, STEP_ASIDE } from "../../knowledge/policy/installed-files.ts";
import { removeOlderThan, replaceFile } from "./private-files.ts";

const KEPT_MS = 10 * 60_000;

/**
 * The project's guard judges by the personal policy too, so the user's need not start beside it. But no file shows
 * that a client runs the project's hooks: it may not trust them, or may have dropped the settings. So the project's
 * guard leaves a note for its client's process, and the user's hook uses that note up to skip the next call.
 */
export function letUsersGuardStepAside(host: Host, project: string, { agent, registration }: GuardProtocol): void {
  const client = Number(host.env[CLIENT_PROCESS]);
  if (!host.home || !(Number.isInteger(client) && client > 1) || !isFile(host, join(host.home, GUARD_LAUNCHER))) return;
  const note = join(host.home, STEP_ASIDE, `${agent}-${client}`);
  const line = `${join(project, registration?.[0] ?? "")}\n`;
  // In place, because ext4 writes a replaced file to the disk at once. Only the first line is ever read.
  if (host.stat(note)) writeFileSync(note, line, { encoding: "utf8", flag: "r+" });
  else {
    removeOlderThan(host, dirname(note), KEPT_MS);
    replaceFile(note, line);
  }
}
