import type { Host } from "../../host/host.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { lastCalled, lastCallFile } from "../../knowledge/policy/local-state.ts";
import { replaceFile } from "./private-files.ts";

const MINUTE = 60_000;

/** A registered hook may never run, as when a folder is not trusted. This shows that it does, at a write a minute. */
export function recordCall(host: Host, root: string, agent: string, now: number): void {
  if (Math.abs(now - (lastCalled(host, root, agent) ?? 0)) < MINUTE) return;
  ifPossible(() => replaceFile(lastCallFile(host, root, agent), `${JSON.stringify({ version: 1, at: now })}\n`));
}
