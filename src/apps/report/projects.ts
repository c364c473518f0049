import type { ProjectState } from "../../analysis/install/project-state.ts";
import { firstOf } from "../../syntax/formats/wording.ts";
import { tableLines } from "./table.ts";
import { printableLine } from "./terminal.ts";

/** One folder of several. With an `error`, the command could not do its work there. */
export interface ProjectRow extends Partial<ProjectState> {
  readonly directory: string;
  /** The ids of the rules that leak. Only `test` finds out. */
  readonly leaks?: readonly string[];
  readonly error?: string;
}

const MAX_NAMED = 3;

function cellsOf({ directory, policy = "none", guard = "none", drift, leaks = [], error }: ProjectRow): string[] {
  if (error !== undefined) return [directory, "-", "-", "failed", "-"];
  const leaking = firstOf(leaks, MAX_NAMED, (count) => `${count} more`).join(", ") || "none";
  return [directory, policy, guard, drift === undefined ? "-" : drift ? "drifted" : "none", leaking];
}

export function projectsTable(projects: readonly ProjectRow[]): string {
  const leaks = projects.some((project) => project.leaks) ? ["rules that leak"] : [];
  const heading = ["folder", "policy", "guard", "drift", ...leaks];
  const rows = projects.map((project) => cellsOf(project).map(printableLine));
  return tableLines(heading, rows).join("\n");
}
