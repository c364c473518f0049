import type { Step } from "../../decision.ts";
import type { Session } from "../../session.ts";
import { hooksSuspension } from "../hooks/handlers.ts";
import { claudePlugins } from "../plugins.ts";
import { settingsFiles } from "../settings/files.ts";
import type { HookRound } from "./hook-round.ts";
import type { Ruling } from "./ruling.ts";

/** A step for each mod that could overturn the answer. A managed hook holds, and with managed settings a deny rule. */
export function modSteps(session: Session, ruling: Ruling, hook: HookRound["verdict"]): Step[] {
  const isManaged = settingsFiles(session).some(({ scope }) => scope === "managed");
  if ((hook?.answer === "deny" && hook.handler.source.scope === "managed") || (ruling.kind === "deny" && isManaged))
    return [];
  return claudePlugins(session).flatMap(({ name, modules, scope }): Step | [] => {
    if (!modules || hooksSuspension(session, { kind: "plugin", scope })) return [];
    const says = `The mod ${name} runs inside Claude Code, and can answer in place of these rules and hooks.`;
    return { rung: "hook", says, at: modules };
  });
}
