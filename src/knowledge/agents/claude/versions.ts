import { isInstalledBefore } from "../installed.ts";
import type { Session } from "../session.ts";

/**
 * Whether to answer as 2.1.328 did, where it differs from 2.1.358. The versions between them were not recorded, and get
 * the older answer. The cases are those with `earlier` in `test/recordings/claude-*.jsonl`.
 */
export const isOlderClient = ({ host, ownRuntime }: Session): boolean =>
  !ownRuntime && isInstalledBefore(host, "claude", "2.1.358");
