import type { Project } from "../../../analysis/checks/project.ts";
import type { RepairPlan } from "../../../analysis/checks/repair.ts";
import { shortPath } from "../../../host/paths.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { patchText } from "../patch.ts";
import { colour, printableLine } from "../terminal.ts";

/** A repair as `--json` prints it. */
export interface ReportedRepair {
  readonly code: string;
  readonly file: string;
  readonly line: number;
}

export const reportedRepairs = ({ folder }: Project, { repaired }: RepairPlan): ReportedRepair[] =>
  repaired.map(({ code, at }) => ({ code, file: shortPath(at.file, folder), line: at.line }));

/** What was repaired; for a dry run, what would be, after its diff. */
export function repairsText(project: Project, plan: RepairPlan, isDryRun: boolean): string {
  if (plan.edits.length === 0) return "Nothing here has a safe repair.";
  const verb = isDryRun ? "Would repair" : "Repaired";
  return [
    ...(isDryRun ? [`${patchText(project.host, plan.edits, project.folder)}\n`] : []),
    ...reportedRepairs(project, plan).map(
      ({ code, file, line }) => `${verb} ${printableLine(file)}:${line}  ${colour.dim(code)}`,
    ),
    isDryRun ? "Nothing was written." : `Changed ${plural(plan.edits.length, "file")}.`,
  ].join("\n");
}
