import { join } from "../../../../host/paths.ts";
import type { Session } from "../../session.ts";
import { setupOf } from "../decide/index.ts";
import { patternRules } from "../decide/ruling.ts";
import { sandboxPaths } from "../decide/sandbox.ts";
import { anchorPattern } from "../permissions/paths.ts";
import { settingItems } from "../settings/files.ts";
import { awaitsTrust } from "../settings/standing.ts";

const pathsOfRules = (session: Session, list: "allow" | "deny", tool: string): string[] =>
  patternRules(setupOf(session), list, tool).flatMap((rule) => {
    const { bases, line } = anchorPattern(session, rule, rule.file.scope);
    return bases.map((base) => join(base, line));
  });

/** What the settings close and open for a sandbox. Paths are absolute, and may be patterns. */
export function sandboxSettings(session: Session): { closed: string[]; granted: string[]; network: boolean } {
  const domains = (key: string) => settingItems(session, ["sandbox", "network", key]);
  // There is no proxy to tell one host from another, so a list of hosts opens nothing.
  const network =
    domains("deniedDomains").length === 0 &&
    domains("allowedDomains").some(({ value, file }) => value === "*" && !awaitsTrust(session, file));
  const writable = sandboxPaths(session, "allowWrite").filter(({ file }) => !awaitsTrust(session, file));
  return {
    closed: [
      ...["denyRead", "denyWrite"].flatMap((list) => sandboxPaths(session, list)).map(({ pattern }) => pattern),
      ...["Read", "Edit"].flatMap((tool) => pathsOfRules(session, "deny", tool)),
    ],
    granted: [...writable.map(({ pattern }) => pattern), ...pathsOfRules(session, "allow", "Edit")],
    network,
  };
}
