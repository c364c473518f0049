import { writtenRules } from "../../analysis/adopt/written-rules.ts";
import type { Finding } from "../../analysis/checks/check.ts";
import { openProject, type Project } from "../../analysis/checks/project.ts";
import { planRepairs } from "../../analysis/checks/repair.ts";
import { runChecks, stepsOfChecks, stepsWithoutFileList } from "../../analysis/checks/run.ts";
import { type Host, readText } from "../../host/host.ts";
import { backgroundGit } from "../../host/machine/background-git.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { dirname, resolve } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { agentNamed } from "../../knowledge/agents/all.ts";
import { baselineText, parseBaseline, withoutBaseline } from "../report/findings/baseline.ts";
import { repairsText, reportedRepairs } from "../report/findings/repairs.ts";
import { type Report, reportOf } from "../report/findings/report.ts";
import { print, warn } from "../report/terminal.ts";
import { existingFolder } from "./session-options.ts";

export interface CheckOptions {
  readonly format: string;
  readonly agent?: string;
  readonly all?: boolean;
  readonly machine?: boolean;
  readonly managedDir?: string;
  readonly fix?: boolean;
  readonly dryRun?: boolean;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
}

function repair(open: (world: Host) => Project, options: CheckOptions): Pick<Report, "repaired"> {
  const world = diskHost();
  const project = open(world);
  const plan = planRepairs(world, open, ({ severity }: Finding) => options.all || severity !== "info");
  const text = repairsText(project, plan, options.dryRun ?? false);
  if (!options.dryRun) applyEdits(plan.edits, project.root);
  if (options.format === "text") print(`${text}\n`);
  return { repaired: reportedRepairs(project, plan) };
}

function againstBaseline(report: Report, name: string, { updateBaseline }: CheckOptions): Report {
  const path = resolve(name);
  const written = readText(diskHost(), path);
  // Read even when it is about to be replaced, so that a mistyped name cannot overwrite some other file.
  const known = written === undefined ? undefined : parseBaseline(name, written);
  if (known && !updateBaseline) return withoutBaseline(report, known);
  if (!updateBaseline) throw new UserError(`There is no baseline ${name}. Add --update-baseline to write it.`);
  const text = baselineText(report);
  applyEdits([{ kind: "write", path, text }], dirname(path));
  return withoutBaseline(report, parseBaseline(name, text));
}

/** Repairs if asked to, then checks what is there. */
export async function checkFolder(directory: string, options: CheckOptions): Promise<Report> {
  const { machine, managedDir, baseline } = options;
  const agent = options.agent === undefined ? undefined : agentNamed(options.agent);
  const folder = existingFolder(diskHost(), directory);
  const open = (world: Host): Project =>
    openProject(world, folder, { agent, machine, managedDir: managedDir && resolve(managedDir) });
  const repairs = options.fix ? repair(open, options) : {};
  const { host, whileListing, runAll } = backgroundGit(folder);
  const project = open(host);
  await whileListing(stepsWithoutFileList(project));
  await runAll([...stepsOfChecks(project), () => writtenRules(project)]);
  const report = { ...reportOf(directory, project, runChecks(project)), ...repairs };
  for (const { code, message } of report.failures) {
    warn(
      `the check ${code} failed in ${directory}, so findings may be missing. This is a fault in cerrojo: ${message}`,
    );
  }
  return baseline === undefined ? report : againstBaseline(report, baseline, options);
}
