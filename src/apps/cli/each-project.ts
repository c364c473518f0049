import process from "node:process";
import { messageOf } from "../../host/user-error.ts";
import type { ProjectRow } from "../report/projects.ts";
import { colour, print, printableLine, warn } from "../report/terminal.ts";

/** Does the work in each folder. A failure does not stop the rest, and the exit status is the gravest of all. */
export async function inEachProject<Found extends Omit<ProjectRow, "directory">>(
  directories: readonly string[],
  work: (directory: string) => Found | Promise<Found>,
  { headings = true } = {},
): Promise<(ProjectRow & Partial<Found>)[]> {
  const rows: (ProjectRow & Partial<Found>)[] = [];
  let status = 0;
  for (const directory of directories) {
    process.exitCode = 0;
    if (headings) print(colour.underline(printableLine(directory)));
    try {
      rows.push({ directory, ...(await work(directory)) });
    } catch (thrown) {
      const error = messageOf(thrown);
      for (const line of error.split("\n")) warn(line);
      rows.push({ directory, error } as ProjectRow & Partial<Found>);
      process.exitCode = 2;
    }
    if (headings) print("");
    status = Math.max(status, Number(process.exitCode));
  }
  process.exitCode = status;
  return rows;
}
