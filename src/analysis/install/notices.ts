// What `sync` tells a person about the agents and about git's view of the new files.

import { ignoredAmong } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Placement } from "../../knowledge/agents/locks.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../knowledge/policy/installed-files.ts";
import type { Notice } from "./plan.ts";

export function ignoredNotices(host: Host, root: string, placements: readonly Placement[]): Notice[] {
  const repository = host.repository(root);
  if (!repository) return [];
  // One file stands for the guard's folder, whose own .gitignore keeps the others in.
  const files = [
    GUARD_LAUNCHER,
    ...placements.map(({ file }) => file).filter((file) => !file.startsWith(`${GUARD_FOLDER}/`)),
  ];
  const names = new Set(
    files.map((file) => relative(repository.root, host.realPath(join(root, file)) ?? join(root, file))),
  );
  const inRepository = [...names].filter((name) => !name.startsWith("../"));
  const ignored = [...(ignoredAmong(repository, inRepository) ?? [])];
  const text = `Git ignores ${ignored.join(", ")}, so other clones will go without. Commit with \`git add -f\`.`;
  return ignored.length > 0 ? [{ level: "step", text }] : [];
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
