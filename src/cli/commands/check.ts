import process from "node:process";
import { type Command, Option } from "commander";
import { checks } from "../../checks/all.ts";
import { openProject } from "../../checks/project.ts";
import { runChecks } from "../../checks/run.ts";
import { nearestName } from "../../formats/nearest.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { resolve } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { githubAnnotations, gitlabCodeQuality, placedFrom, sarif } from "../../report/findings/pull-request.ts";
import { type FailedFolder, type Report, reportOf } from "../../report/findings/report.ts";
import { explanationText, reportText, tableText } from "../../report/findings/text.ts";
import { colour, print, printableLine, printJson } from "../../report/terminal.ts";
import { existingFolder } from "../session-options.ts";

const FORMATS = ["text", "json", "sarif", "github", "gitlab"] as const;

interface Options {
  readonly format: (typeof FORMATS)[number];
  readonly all?: boolean;
  readonly explain?: string;
  readonly machine?: boolean;
  readonly managedDir?: string;
}

const warn = (text: string): void => void process.stderr.write(`cerrojo: ${printableLine(text)}\n`);

function explanation(code: string): string {
  const check = checks.find((known) => known.code === code);
  if (check) return explanationText(check);
  const codes = checks.map((known) => known.code);
  const nearest = nearestName(code, codes);
  throw new UserError(
    `There is no check ${code}. ${nearest ? `Did you mean ${nearest}?` : `The codes are: ${codes.sort().join(", ")}.`}`,
  );
}

function checkFolder(directory: string, { machine, managedDir }: Options): Report {
  const host = diskHost();
  const folder = existingFolder(host, directory);
  const project = openProject(host, folder, { machine, managedDir: managedDir && resolve(managedDir) });
  const report = reportOf(directory, project, runChecks(project));
  for (const { code, message } of report.failures) {
    warn(
      `the check ${code} failed in ${directory}, so its findings may be missing. This is a fault in cerrojo: ${message}`,
    );
  }
  return report;
}

function checkOneOfMany(directory: string, options: Options): Report | FailedFolder {
  try {
    const report = checkFolder(directory, options);
    if (options.format === "text") {
      print(`${colour.underline(printableLine(directory))}\n${reportText(report, options.all ?? false)}\n`);
    }
    return report;
  } catch (thrown) {
    const error = thrown instanceof Error ? thrown.message : String(thrown);
    warn(error);
    return { directory, error };
  }
}

function printOutcomes(outcomes: readonly (Report | FailedFolder)[], { format, all = false }: Options): void {
  const reports = outcomes.filter((outcome) => "findings" in outcome);
  const only = outcomes.length === 1 ? reports[0] : undefined;
  const findings = placedFrom(process.cwd(), reports, all);
  if (format === "text") print(only ? reportText(only, all) : tableText(outcomes));
  else if (format === "json") printJson(only ?? { directories: outcomes });
  else if (format === "github") process.stdout.write(githubAnnotations(findings));
  else printJson(format === "sarif" ? sarif(findings) : gitlabCodeQuality(findings));
}

function exitStatus(outcome: Report | FailedFolder): number {
  if ("error" in outcome) return 2;
  return outcome.findings.some(({ severity }) => severity === "error") ? 1 : 0;
}

function check(directories: readonly string[], options: Options): void {
  const outcomes =
    directories.length > 1
      ? directories.map((directory) => checkOneOfMany(directory, options))
      : [checkFolder(directories[0] ?? ".", options)];
  process.exitCode = Math.max(...outcomes.map(exitStatus));
  printOutcomes(outcomes, options);
}

export function configure(command: Command): void {
  command
    .argument("[folders...]", "what to check (default: the current folder)")
    .option("--all", "also show suggestions, and every place of each finding")
    .option("--explain <code>", "say what a finding's code means")
    .addOption(new Option("--format <name>", "how to print").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--machine", "also check this machine's settings and installed clients")
    .option("--managed-dir <folder>", "where the organisation's files are, for --machine")
    .action((directories: string[], options: Options) =>
      options.explain === undefined ? check(directories, options) : print(explanation(options.explain)),
    );
}
