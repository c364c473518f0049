import { trackedFiles } from "../../../../host/git-facts.ts";
import { relative } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { Session } from "../../session.ts";
import type { Message } from "../../shared/message.ts";
import { says } from "../messages.ts";
import { isTrusted } from "./client-state.ts";
import type { SettingsFile } from "./files.ts";

/** Why a rule or hook that is well written is not in force. */
export interface Suspension {
  readonly reason: "file-dropped" | "untrusted" | "managed-only" | "hooks-disabled";
  readonly why: Message;
  readonly cause?: Place;
}

export const UNTRUSTED: Suspension = { reason: "untrusted", why: says.untrusted };

export const droppedWith = ({ path, dropped }: SettingsFile): Suspension | undefined =>
  dropped && {
    reason: "file-dropped",
    why: says.inIgnoredFile(dropped.why),
    cause: { file: path, line: dropped.line },
  };

/** Whether what the file grants waits for trust: it may have come with the repository. */
export function awaitsTrust(session: Session, { scope, path }: SettingsFile): boolean {
  if (scope === "managed" || scope === "user" || isTrusted(session)) return false;
  if (scope === "project") return true;
  const repository = session.host.repository(path);
  return repository !== undefined && (trackedFiles(repository)?.has(relative(repository.root, path)) ?? false);
}
