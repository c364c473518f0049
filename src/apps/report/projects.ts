import type { ProjectState } from "../../analysis/install/project-state.ts";
import { colour, printableLine } from "./terminal.ts";

/** One folder of several. With an `error`, the command could not do its work there. */
export interface ProjectRow extends Partial<ProjectState> {
  readonly directory: string;
  /** The ids of the rules that leak. Only `test` finds out. */
  readonly leaks?: readonly string[];
  readonly error?: string;
}

const MAX_NAMED = 3;

function cellsOf({ directory, policy, guard, drift, leaks, error }: ProjectRow): string[] {
  if (error !== undefined) return [directory, "-", "-", "failed", "-"];
  const more = leaks && leaks.length > MAX_NAMED ? [`${leaks.length - MAX_NAMED} more`] : [];
  const leaking = [...(leaks ?? []).slice(0, MAX_NAMED), ...more].join(", ") || "none";
  return [
    directory,
    policy ?? "none",
    guard ?? "none",
    drift === undefined ? "-" : drift ? "drifted" : "none",
    leaking,
  ];
}

export function projectsTable(projects: readonly ProjectRow[]): string {
  const heading = [
    "folder",
    "policy",
    "guard",
    "drift",
    ...(projects.some(({ leaks }) => leaks) ? ["rules that leak"] : []),
  ];
  const rows = projects.map((project) => cellsOf(project).slice(0, heading.length).map(printableLine));
  const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)));
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return [colour.bold(line(heading)), ...rows.map(line)].join("\n");
}
