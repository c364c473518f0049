// What `sync` tells a person about the agents and about git's view of the new files.

import type { Host } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Placement } from "../../knowledge/agents/locks.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { ignoredWrites } from "./ignored.ts";
import type { Notice } from "./plan.ts";

export function ignoredNotices(host: Host, root: string, placements: readonly Placement[]): Notice[] {
  // One file stands for the guard's folder, whose own .gitignore keeps the others in.
  const files = [
    GUARD_LAUNCHER,
    ...placements.map(({ file }) => file).filter((file) => !file.startsWith(`${GUARD_FOLDER}/`)),
  ];
  const paths = files.map((file) => join(root, file));
  const ignored = ignoredWrites(host, root, paths);
  if (!ignored) return [];
  const command = `git add -f ${ignored.files.map(quoteWord).join(" ")}`;
  return [{ level: "step", text: `${ignored.cause}, so other clones will lack these locks. Run \`${command}\`.` }];
}

export function agentNotices({ title, locks }: Agent): Notice[] {
  const of = (level: Notice["level"], text?: string): Notice[] => (text ? [{ level, text: `${title}: ${text}` }] : []);
  return [...of("step", locks.step), ...of("note", locks.limit)];
}

export function sandboxNotices(agents: readonly Agent[]): Notice[] {
  const titles = agents.filter(({ locks }) => !locks.sandbox).map(({ title }) => title);
  return titles.length > 0
    ? [{ level: "note", text: `No sandbox settings are written for ${titles.join(", ")}.` }]
    : [];
}

export const MCP_STEP: Notice = {
  level: "step",
  text: "The agents start `cerrojo mcp` by name, so everyone who uses it needs cerrojo on the PATH.",
};
