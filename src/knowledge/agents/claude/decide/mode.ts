import type { Place } from "../../../../syntax/formats/place.ts";
import { lineOfKey } from "../../../../syntax/markdown/frontmatter.ts";
import type { Session } from "../../session.ts";
import type { Message } from "../../shared/message.ts";
import { says } from "../messages.ts";
import { currentModeName, MODES } from "../names.ts";
import { type ClaudeSetting, setting, settingValues } from "../settings/files.ts";
import type { Subagent } from "../subagents.ts";
import { isOlderClient } from "../versions.ts";

export interface ModeInForce {
  readonly name: string;
  /** How it was chosen. Absent when nothing chose one. */
  readonly origin?: Message;
  readonly at?: Place;
}

const disabling = (session: Session, ...paths: string[][]): Place | undefined =>
  paths.flatMap((path) => settingValues(session, path)).find(({ value }) => value === "disable")?.at;

const isBarred = ({ value, file }: ClaudeSetting): boolean =>
  (value === "bypassPermissions" || value === "auto") && (file.scope === "project" || file.scope === "local");

function chosenMode(session: Session): ModeInForce {
  if (session.mode) {
    const name = currentModeName(session.mode);
    return { name, origin: says.sessionMode(name) };
  }
  const given = settingValues(session, ["permissions", "defaultMode"]);
  // If the project sets a mode that it may not, the user's own mode applies. An older client uses `default`.
  const givesWay = given[0] && isBarred(given[0]) && !isOlderClient(session);
  const chosen = (givesWay && given.find(({ file }) => file.scope === "user")) || given[0];
  if (!chosen) return { name: "default" };
  const [name, { scope }] = [currentModeName(String(chosen.value)), chosen.file];
  if (isBarred(chosen)) return { name: "default", origin: says.modeBarred(name, scope), at: chosen.at };
  return { name, origin: says.defaultMode(name), at: chosen.at };
}

function sessionMode(session: Session): ModeInForce {
  const mode = chosenMode(session);
  const at =
    mode.name === "bypassPermissions"
      ? disabling(session, ["permissions", "disableBypassPermissionsMode"])
      : mode.name === "auto" && autoDisabledAt(session);
  return at ? { name: "default", origin: says.modeDisabled(mode.name), at } : mode;
}

const autoDisabledAt = (session: Session): Place | undefined =>
  disabling(session, ["permissions", "disableAutoMode"], ["disableAutoMode"]);

/** Whether a classifier answers what would otherwise be asked. */
export const usesClassifier = (session: Session, mode: string): boolean =>
  mode === "auto" ||
  (mode === "plan" &&
    !autoDisabledAt(session) &&
    setting(session, ["useAutoModeDuringPlan"], ["managed", "local", "user"])?.value !== false);

export function modeInForce(session: Session, subagent?: Subagent): ModeInForce {
  const outer = sessionMode(session);
  const name = currentModeName(String(subagent?.fields.permissionMode));
  if (!subagent || !MODES.includes(name) || name === "bypassPermissions") return outer;
  const mayReplace = ["default", "dontAsk"].includes(outer.name) || (outer.name === "plan" && name === "dontAsk");
  const at = { file: subagent.path, line: lineOfKey(subagent.markdown.frontmatter, "permissionMode") };
  return mayReplace ? { name, origin: says.subagentMode(subagent.name, name), at } : outer;
}
