import { memoize } from "../../../../host/lazy.ts";
import { valueAt } from "../../../../syntax/formats/json.ts";
import type { KeyPath, Place } from "../../../../syntax/formats/place.ts";
import type { Answer } from "../../decision.ts";
import type { Session } from "../../session.ts";
import { says } from "../messages.ts";
import { placeIn, type SettingsFile, setting, settingsFiles } from "../settings/files.ts";
import { awaitsTrust, droppedWith, type Suspension, UNTRUSTED } from "../settings/standing.ts";
import { skillGrants } from "../skills-in-use.ts";
import { isOlderClient } from "../versions.ts";
import { type ParsedRule, parseRule } from "./rule.ts";

export interface PermissionRule extends ParsedRule {
  readonly at: Place;
  readonly file: SettingsFile;
  /** Its item in the file's document. */
  readonly path: KeyPath;
  /** Why this session does not use it, however it is written. */
  readonly off?: Suspension;
}

function suspension(session: Session, file: SettingsFile, list: Answer): Suspension | undefined {
  if (file.dropped) return droppedWith(file);
  const managedOnly = setting(session, ["allowManagedPermissionRulesOnly"], ["managed"]);
  if (managedOnly?.value === true && file.scope !== "managed")
    return { reason: "managed-only", why: says.switchedOn("allowManagedPermissionRulesOnly"), cause: managedOnly.at };
  return list === "allow" && awaitsTrust(session, file) ? UNTRUSTED : undefined;
}

export function rulesOfFile(session: Session, file: SettingsFile): PermissionRule[] {
  return (["deny", "ask", "allow"] as const).flatMap((list) => {
    const items = valueAt(file.value, ["permissions", list]);
    if (!Array.isArray(items)) return [];
    const off = suspension(session, file, list);
    return items.flatMap((text, index) => {
      const path = ["permissions", list, index];
      return typeof text === "string"
        ? { ...parseRule(text, list, isOlderClient(session)), at: placeIn(file, path), file, path, off }
        : [];
    });
  });
}

/** Every rule that is written in the session's settings or a skill in use, those that are inert or off too. */
export const permissionRules = memoize((session: Session): readonly PermissionRule[] =>
  [...settingsFiles(session), ...skillGrants(session)].flatMap((file) => rulesOfFile(session, file)),
);

/** A tool that these tables lack may be a newer client's, so a rule that names it exactly still counts. */
export const isInForce = ({ inert, off }: PermissionRule): boolean =>
  !off && (!inert || inert.reason === "unknown-tool");

export const rulesInForce = memoize((session: Session): Readonly<Record<Answer, readonly PermissionRule[]>> => {
  const of = (list: Answer): PermissionRule[] =>
    permissionRules(session).filter((rule) => rule.list === list && isInForce(rule));
  return { deny: of("deny"), ask: of("ask"), allow: of("allow") };
});
