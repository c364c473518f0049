import type { Agent } from "../../knowledge/agents/agent.ts";
import { installedClient, isBefore } from "../../knowledge/agents/installed.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { paragraph } from "./terminal.ts";

/** Says so where the installed client is not the one that was recorded last. */
export function versionHint({ host }: Session, agent: Agent): string[] {
  const [{ title, recordedWith }, installed] = [agent, installedClient(host, agent)?.version];
  if (!installed || !recordedWith || installed === recordedWith) return [];
  const hint = isBefore(installed, recordedWith)
    ? `This is for your ${title} ${installed}, where it is known to differ from ${recordedWith}.`
    : `Your ${title} ${installed} is newer than any that cerrojo has recorded. This is what ${recordedWith} does.`;
  return [paragraph(hint)];
}
