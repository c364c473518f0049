import type { Step } from "../../decision.ts";
import type { Session } from "../../session.ts";
import { note, type Ruling } from "../../shared/decision.ts";
import { hooksSuspension } from "../hooks/handlers.ts";
import { says } from "../messages.ts";
import { claudePlugins } from "../plugins.ts";
import { settingsFiles } from "../settings/files.ts";
import type { HookRound } from "./hook-round.ts";

/** A step for each mod that could overturn the answer. Managed hooks hold, as do deny rules under managed settings. */
export function modSteps(session: Session, ruling: Ruling, hooks: HookRound | undefined): Step[] {
  const isManaged = settingsFiles(session).some(({ scope }) => scope === "managed");
  if (hooks?.isRefusedByManaged || (ruling.answer === "deny" && isManaged)) return [];
  return claudePlugins(session).flatMap(({ name, modules, scope }): Step | [] => {
    if (!modules || hooksSuspension(session, { kind: "plugin", scope })) return [];
    return note(says.mod(name), modules, "hook");
  });
}
