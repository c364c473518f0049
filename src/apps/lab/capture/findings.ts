import { checks } from "../../../analysis/checks/all.ts";
import { openProject, type ProjectOptions } from "../../../analysis/checks/project.ts";
import { runChecks } from "../../../analysis/checks/run.ts";
import { absolutePath } from "../../../host/home.ts";
import type { Host } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { byCause, reportOf } from "../../report/findings/report.ts";
import { excerptOf } from "../snapshot/excerpt.ts";
import type { Checked } from "../snapshot/snapshot.ts";

/** Further places of one cause are named without their line. */
const MAX_EXCERPTS = 20;

/** The checks ask git's history and read any file, so they run here, and only the lines at fault go to the page. */
export function findingsOf(
  host: Host,
  folder: string,
  options: ProjectOptions,
  safeText: (path: string) => string | undefined,
): Checked {
  const project = openProject(host, folder, options);
  const report = reportOf(folder, project, runChecks(project));
  const textOf = memoize((file: string) => safeText(absolutePath(host, folder, file)));
  const findings = byCause(report.findings).map((group) => {
    const { code, severity, message, fix } = group[0];
    const places = group.map(({ file, line, message: said }, index) => ({
      ...{ file, line },
      excerpt: index < MAX_EXCERPTS ? excerptOf(textOf(file), line, index === 0 ? 2 : 0, said) : undefined,
    }));
    return { code, severity, message, fix, places, why: checks.find((check) => check.code === code)?.why ?? "" };
  });
  const failures = report.failures.map(({ code }) => `The check ${code} failed, so findings may be missing.`);
  return { findings, limits: [...report.limits, ...failures] };
}
