import process from "node:process";
import { type Command, Option } from "commander";
import { agentNamed } from "../../agents/all.ts";
import { checks } from "../../checks/all.ts";
import { nearestName } from "../../formats/nearest.ts";
import { UserError } from "../../host/user-error.ts";
import { githubAnnotations, gitlabCodeQuality, placedFrom, sarif } from "../../report/findings/pull-request.ts";
import type { FailedFolder, Report } from "../../report/findings/report.ts";
import { explanationText, reportText, tableText } from "../../report/findings/text.ts";
import { colour, print, printableLine, printJson } from "../../report/terminal.ts";
import { type CheckOptions, checkFolder, warn } from "../check-folder.ts";

const FORMATS = ["text", "json", "sarif", "github", "gitlab"] as const;

interface Options extends CheckOptions {
  readonly format: (typeof FORMATS)[number];
  readonly explain?: string;
}

function explanation(code: string): string {
  const check = checks.find((known) => known.code === code);
  if (check) return explanationText(check);
  const codes = checks.map((known) => known.code);
  const nearest = nearestName(code, codes);
  throw new UserError(
    `There is no check ${code}. ${nearest ? `Did you mean ${nearest}?` : `The codes are: ${codes.sort().join(", ")}.`}`,
  );
}

async function checkOneOfMany(directory: string, options: Options): Promise<Report | FailedFolder> {
  const isText = options.format === "text";
  try {
    if (isText) print(colour.underline(printableLine(directory)));
    const report = await checkFolder(directory, options);
    if (isText) print(`${reportText(report, options.all ?? false)}\n`);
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

function rejectMisuse(directories: readonly string[], { fix, dryRun, baseline, updateBaseline }: Options): void {
  if (dryRun && !fix) throw new UserError("--dry-run goes with --fix. Without --fix, nothing is written anyway.");
  if (updateBaseline && baseline === undefined) throw new UserError("--update-baseline needs --baseline FILE.");
  if (baseline !== undefined && directories.length > 1) throw new UserError("A baseline is for one folder.");
}

async function check(directories: readonly string[], options: Options): Promise<void> {
  rejectMisuse(directories, options);
  const outcomes: (Report | FailedFolder)[] = [];
  if (directories.length <= 1) outcomes.push(await checkFolder(directories[0] ?? ".", options));
  else for (const directory of directories) outcomes.push(await checkOneOfMany(directory, options));
  process.exitCode = Math.max(...outcomes.map(exitStatus));
  printOutcomes(outcomes, options);
}

export function configure(command: Command): void {
  command
    .argument("[folders...]", "what to check (default: the current folder)")
    .option("--all", "also show suggestions, and every place of each finding")
    .option("--agent <name>", "only what matters to this agent", agentNamed)
    .option("--explain <code>", "say what a finding's code means")
    .addOption(new Option("--format <name>", "how to print").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .option("--fix", "apply the repairs that are safe")
    .option("--dry-run", "with --fix, show the changes and write nothing")
    .option("--baseline <file>", "hide the findings that this file records")
    .addOption(new Option("--update-baseline", "record the present findings in that file").conflicts("dryRun"))
    .option("--machine", "also check this machine's settings and installed clients")
    .option("--managed-dir <folder>", "where the organisation's files are, for --machine")
    .action((directories: string[], options: Options) =>
      options.explain === undefined ? check(directories, options) : print(explanation(options.explain)),
    );
}
