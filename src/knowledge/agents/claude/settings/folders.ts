import type { SystemFolder } from "../../../../host/system-folder.ts";
import type { Session } from "../../session.ts";
import { folderInHome, managedFolderOf } from "../../shared/config-file.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/claude-code",
  macos: "/Library/Application Support/ClaudeCode",
  windows: "/C:/Program Files/ClaudeCode",
};

export const managedFolder = (session: Session): string => managedFolderOf(session, MANAGED);

/** `~/.claude` or its stand-in. Undefined when only a repository is in view. */
export const userFolder = (session: Session): string | undefined =>
  folderInHome(session, ".claude", "CLAUDE_CONFIG_DIR");
