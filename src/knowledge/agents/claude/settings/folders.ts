import { readText } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { ancestors, join } from "../../../../host/paths.ts";
import { folderOn, type SystemFolder } from "../../../../host/system-folder.ts";
import { isRecord, parseJson } from "../../../../syntax/formats/json.ts";
import type { Session } from "../../session.ts";
import { folderInHome } from "../../shared/config-file.ts";
import { folderKey } from "../../shared/folder-names.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/claude-code",
  macos: "/Library/Application Support/ClaudeCode",
  windows: "/C:/Program Files/ClaudeCode",
};

export const managedFolder = ({ host, managedDir }: Session): string => managedDir ?? folderOn(host, MANAGED);

/** `~/.claude` or its stand-in. Undefined when only a repository is in view. */
export const userFolder = (session: Session): string | undefined =>
  folderInHome(session, ".claude", "CLAUDE_CONFIG_DIR");

/** The client's own record of projects and servers, `~/.claude.json`. */
export const clientState = memoize((session: Session): Readonly<Record<string, unknown>> => {
  const folder = session.host.env.CLAUDE_CONFIG_DIR ? userFolder(session) : session.host.home;
  const text = folder && readText(session.host, join(folder, ".claude.json"));
  const state = text ? parseJson(text).value : undefined;
  return isRecord(state) ? state : {};
});

function answerFor(session: Session, folder: string): unknown {
  const { projects } = clientState(session);
  const project = isRecord(projects) ? projects[folderKey(folder, projects)] : undefined;
  return isRecord(project) ? project.hasTrustDialogAccepted : undefined;
}

/** True unless nobody has answered yet, or the client's record says no. A trusted folder covers those below it. */
export const isTrusted = memoize((session: Session): boolean => {
  if (session.untrusted || session.ownRuntime) return !session.untrusted;
  if (wasTrusted(session)) return true;
  const root = session.host.repository(session.cwd)?.root ?? session.cwd;
  return answerFor(session, session.cwd) !== false && answerFor(session, root) !== false;
});

/** Whether a person said yes to the client, for this folder or one above it. */
export const wasTrusted = (session: Session): boolean =>
  ancestors(session.cwd).some((folder) => answerFor(session, folder) === true);
