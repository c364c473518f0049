// What the client remembers in `~/.claude.json`, above all which folders a person has trusted.

import { readText } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { ancestors, basename, join } from "../../../../host/paths.ts";
import { isRecord, parseJson } from "../../../../syntax/formats/json.ts";
import { fieldsOf } from "../../../../syntax/formats/record.ts";
import type { Session } from "../../session.ts";
import { folderKey } from "../../shared/folder-names.ts";
import type { Fields } from "../../shared/payload.ts";
import { userFolder } from "./folders.ts";

/** The client's own record of projects and servers, `~/.claude.json`. */
export const clientState = memoize((session: Session): Readonly<Record<string, unknown>> => {
  const folder = session.host.env.CLAUDE_CONFIG_DIR ? userFolder(session) : session.host.home;
  const text = folder && readText(session.host, join(folder, ".claude.json"));
  return fieldsOf(text && parseJson(text).value);
});

/** What that record holds about one folder. */
export function projectState(session: Session, folder: string): Fields {
  const { projects } = clientState(session);
  return fieldsOf(fieldsOf(projects)[folderKey(folder, projects)]);
}

const answerFor = (session: Session, folder: string): unknown => projectState(session, folder).hasTrustDialogAccepted;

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

/** The client's record also holds the account and every other project, so only the answers about `cwd` are kept. */
export function shareablePart(path: string, state: string, cwd: string): string | undefined {
  if (basename(path) !== ".claude.json") return undefined;
  const projects = fieldsOf(fieldsOf(parseJson(state).value).projects);
  const here = ancestors(cwd).flatMap((folder) => {
    const project = projects[folder];
    if (!isRecord(project)) return [];
    return [[folder, Object.fromEntries(Object.entries(project).filter(([, field]) => typeof field === "boolean"))]];
  });
  return JSON.stringify({ projects: Object.fromEntries(here) });
}
