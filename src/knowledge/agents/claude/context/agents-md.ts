import { memoize } from "../../../../host/lazy.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import type { Session } from "../../session.ts";
import { setting } from "../settings/files.ts";

export const CLAUDE_NAMES = ["CLAUDE.md", ".claude/CLAUDE.md"];
export const LOCAL_NAME = "CLAUDE.local.md";
export const AGENTS_NAMES = ["AGENTS.md", ".claude/AGENTS.md"];

const PLUGIN_IDS = ["cc-plugin-agents-md@builtin", "agents-md@builtin"];
const CHOICES = ["claude-md", "claude-md-and-agents-md", "managed-only"] as const;

/** The setting "Project instructions". With `fallback`, AGENTS.md loads only where no CLAUDE file does. */
export interface InstructionMode {
  readonly name: (typeof CHOICES)[number] | "fallback";
  readonly at?: Place;
}

export const instructionMode = memoize((session: Session): InstructionMode => {
  const enabled = PLUGIN_IDS.flatMap((id) => setting(session, ["enabledPlugins", id]) ?? [])[0];
  if (enabled?.value === false) return { name: "claude-md", at: enabled.at };
  const [chosen] = (["managed", "user"] as const).flatMap((scope) =>
    PLUGIN_IDS.flatMap((id) => setting(session, ["pluginConfigs", id, "options", "instructionFiles"], [scope]) ?? []),
  );
  return { name: CHOICES.find((choice) => choice === chosen?.value) ?? "fallback", at: chosen?.at };
});
