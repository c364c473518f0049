import { absolutePath } from "../../../../host/home.ts";
import { join } from "../../../../host/paths.ts";
import type { Session } from "../../session.ts";
import { setupOf } from "../decide/index.ts";
import { patternRules } from "../decide/ruling.ts";
import { anchorPattern } from "../permissions/paths.ts";
import { settingItems } from "../settings/files.ts";
import { userFolder } from "../settings/folders.ts";
import { awaitsTrust } from "../settings/standing.ts";

function listed(session: Session, key: string, { grants = false } = {}): string[] {
  return settingItems(session, ["sandbox", "filesystem", key])
    .filter(({ file }) => !(grants && awaitsTrust(session, file)))
    .map(({ value, file }) =>
      absolutePath(session.host, (file.scope === "user" && userFolder(session)) || session.cwd, value),
    );
}

const ruled = (session: Session, list: "allow" | "deny", tool: string): string[] =>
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
  return {
    closed: [
      ...["denyRead", "denyWrite"].flatMap((key) => listed(session, key)),
      ...["Read", "Edit"].flatMap((tool) => ruled(session, "deny", tool)),
    ],
    granted: [...listed(session, "allowWrite", { grants: true }), ...ruled(session, "allow", "Edit")],
    network,
  };
}
