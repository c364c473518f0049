import process from "node:process";
import { setFlagsFromString } from "node:v8";
import { checks } from "../../analysis/checks/all.ts";
import { ifPossible } from "../../host/if-possible.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { messageOf, UserError } from "../../host/user-error.ts";
import { agentNamed } from "../../knowledge/agents/all.ts";
import { namesToTry } from "../../syntax/formats/nearest.ts";
import { githubAnnotations, gitlabCodeQuality, placedFrom, sarif } from "../report/findings/pull-request.ts";
import type { FailedFolder, Report } from "../report/findings/report.ts";
import { checkText, reportText, tableText } from "../report/findings/text.ts";
import { nextLine } from "../report/next-step.ts";
import { colour, maskedData, print, printableLine, printJson, warn } from "../report/terminal.ts";
import { type CheckOptions, checkFolder } from "./check-folder.ts";

export interface Options extends CheckOptions {
  readonly format: "text" | "json" | "sarif" | "github" | "gitlab";
  readonly explain?: string;
}

export function explanation(code: string): string {
  const check = checks.find((known) => known.code === code);
  if (check) return checkText(check);
  const codes = checks.map((known) => known.code);
  throw new UserError(`There is no check ${code}. ${namesToTry(code, codes.sort())}`);
}

async function checkOneOfMany(directory: string, options: Options): Promise<Report | FailedFolder> {
  const isText = options.format === "text";
  try {
    if (isText) print(colour.underline(printableLine(directory)));
    const report = await checkFolder(directory, options);
    if (isText) print(`${reportText(report, options.all ?? false)}\n`);
    return report;
  } catch (thrown) {
    const error = messageOf(thrown);
    warn(error);
    return { directory, error };
  }
}

function printOutcomes(outcomes: readonly (Report | FailedFolder)[], { format, all = false }: Options): void {
  const reports = outcomes.filter((outcome) => "findings" in outcome);
  const only = outcomes.length === 1 ? reports[0] : undefined;
  const findings = placedFrom(currentFolder(), reports, all);
  if (format === "text") print(only ? `${reportText(only, all)}\n${nextLine("cerrojo review")}` : tableText(outcomes));
  else if (format === "json") printJson(only ?? { directories: outcomes });
  else if (format === "github") process.stdout.write(githubAnnotations(maskedData(findings)));
  else printJson(format === "sarif" ? sarif(findings) : gitlabCodeQuality(findings));
}

function exitStatus(outcome: Report | FailedFolder): number {
  if ("error" in outcome) return 2;
  return outcome.findings.some(({ severity }) => severity === "error") ? 1 : 0;
}

function rejectMisuse(directories: readonly string[], { agent, fix, dryRun, baseline, updateBaseline }: Options): void {
  if (agent !== undefined) agentNamed(agent);
  if (dryRun && !fix) throw new UserError("--dry-run goes with --fix. Without --fix, nothing is written anyway.");
  if (updateBaseline && baseline === undefined) throw new UserError("--update-baseline needs --baseline FILE.");
  if (baseline !== undefined && directories.length > 1) throw new UserError("A baseline is for one folder.");
}

export async function checkFolders(directories: readonly string[], options: Options): Promise<void> {
  rejectMisuse(directories, options);
  // Left alone, V8 lets the garbage of earlier folders grow to four times the live data. Bun has no V8, and throws.
  if (directories.length > 1) ifPossible(() => setFlagsFromString("--heap-growing-percent=100"));
  const outcomes: (Report | FailedFolder)[] = [];
  if (directories.length <= 1) outcomes.push(await checkFolder(directories[0] ?? ".", options));
  else for (const directory of directories) outcomes.push(await checkOneOfMany(directory, options));
  process.exitCode = Math.max(...outcomes.map(exitStatus));
  printOutcomes(outcomes, options);
}
