import type { FileEdit } from "../../../host/file-edit.ts";
import type { Host } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../../knowledge/agents/all.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { SHARED_INSTRUCTIONS } from "../locks/instruction-places.ts";
import { loadedAtStart } from "../locks/loaded.ts";
import { commandsFor } from "./commands.ts";

const JOBS = { Install: "install", Build: "build", Test: "test", Lint: "lint" } as const;

function starterText(host: Host, root: string): string {
  const lines = Object.entries(JOBS).flatMap(([title, job]) => {
    const commands = commandsFor(host, root, job).map((command) => `\`${command}\``);
    return commands.length > 0 ? `- ${title}: ${listed(commands)}\n` : [];
  });
  return `# Instructions for coding agents\n${lines.length > 0 ? `\n## Commands\n\n${lines.join("")}` : ""}`;
}

/** A first `AGENTS.md`, for a project where no agent loads any instructions. These files are the team's from then on. */
export function starterInstructions(host: Host, root: string, agents: readonly Agent[]): FileEdit[] {
  const isFree = (file: string): boolean => !host.stat(join(root, file)) && !host.linkTarget(join(root, file));
  const hasInstructions = allAgents.some((agent) =>
    loadedAtStart(host, root, agent).some(({ kind }) => kind === "instructions"),
  );
  if (hasInstructions || !isFree(SHARED_INSTRUCTIONS)) return [];
  // Beside a file of its own, an agent no longer looks for AGENTS.md in subfolders.
  const hasNested = host
    .repository(root)
    ?.files()
    ?.some((file) => file.endsWith(`/${SHARED_INSTRUCTIONS}`));
  const pointers = hasNested ? [] : agents.flatMap(({ locks }) => locks.pointer ?? []);
  return [{ file: SHARED_INSTRUCTIONS, text: starterText(host, root) }, ...pointers]
    .filter(({ file }) => isFree(file))
    .map(({ file, text }) => ({ kind: "write", path: join(root, file), text }));
}
