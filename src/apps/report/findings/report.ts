import { isGrown } from "../../../analysis/adopt/borne-out.ts";
import { type Counts, countsOf, standings } from "../../../analysis/adopt/standing.ts";
import type { Backing, Finding, Severity } from "../../../analysis/checks/check.ts";
import { backingsIn } from "../../../analysis/checks/enforcement/backing.ts";
import { type AgentOnMachine, machineFacts } from "../../../analysis/checks/machine.ts";
import type { Project } from "../../../analysis/checks/project.ts";
import type { CheckRun } from "../../../analysis/checks/run.ts";
import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { isInside, shortPath } from "../../../host/paths.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { sha256Of } from "../../../syntax/formats/sha256.ts";
import type { ReportedRepair } from "./repairs.ts";

/** A finding as `--json` prints it. */
export interface ReportedFinding {
  readonly code: string;
  readonly severity: Severity;
  /** From the checked folder. A file outside it starts with `~/` or `/`. */
  readonly file: string;
  readonly line: number;
  readonly message: string;
  readonly fix: string;
  readonly fixable: boolean;
  readonly group: number;
  /** Stays the same when the line moves, or the message is reworded. */
  readonly fingerprint: string;
}

export interface ReportedProhibition extends Omit<Backing, "at">, Pick<ReportedFinding, "file" | "line"> {}

/** The outcome for one folder. It is plain data, so the project's memory is freed before the next is checked. */
export interface Report extends Omit<CheckRun, "findings"> {
  /** The folder as the user typed it. */
  readonly directory: string;
  readonly findings: readonly ReportedFinding[];
  readonly prohibitions: readonly ReportedProhibition[];
  /** How many of the written rules are locked, lockable and open. */
  readonly rules: Counts;
  /** `adopt` tries each lock against the code, which is too slow for `check`, and may then leave some rules open. */
  readonly mayLockFewer: boolean;
  readonly agents: readonly string[];
  readonly filesRead: number;
  /** How many findings the baseline hides. */
  readonly baselined?: number;
  /** With `--fix`: what was repaired first, or would be in a dry run. */
  readonly repaired?: readonly ReportedRepair[];
  /** With `--machine`. */
  readonly machine?: readonly AgentOnMachine[];
}

export interface FailedFolder {
  readonly directory: string;
  readonly error: string;
}

function fingerprinter(project: Project): (finding: Finding) => string {
  const lines = memoize((file: string) => (readText(project.host, file) ?? "").split("\n"));
  const seen = new Map<string, number>();
  return ({ code, at }) => {
    // A finding on line 1 is about the whole file, so that line's text is left out.
    const text = at.line > 1 ? (lines(at.file)[at.line - 1] ?? "").trim().replace(/,$/, "") : "";
    const key = [code, project.show(at.file), text].join("\0");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return sha256Of(`${key}\0${seen.get(key)}`).slice(0, 32);
  };
}

export function reportOf(directory: string, project: Project, run: CheckRun): Report {
  const fingerprintOf = fingerprinter(project);
  const findings = run.findings.map((finding) => ({
    code: finding.code,
    severity: finding.severity,
    file: shortPath(finding.at.file, project.folder, project.host.home),
    line: finding.at.line,
    message: finding.message,
    fix: finding.fix,
    fixable: Boolean(finding.repairs?.length),
    group: finding.group,
    fingerprint: fingerprintOf(finding),
  }));
  // A check that crashed on a prohibition would crash here too.
  const prohibitions = (run.failures.length > 0 ? [] : backingsIn(project))
    .filter(({ at }) => isInside(project.folder, at.file))
    .map(({ at, ...rest }) => ({
      file: shortPath(at.file, project.folder, project.host.home),
      line: at.line,
      ...rest,
    }));
  const rules = countsOf(run.failures.length > 0 ? [] : standings(project));
  const agents = project.agentsInUse().map(({ title }) => title);
  const filesRead = project.filesRead().size;
  return {
    directory,
    ...run,
    findings,
    prohibitions,
    rules,
    mayLockFewer: rules.lockable > 0 && isGrown(project),
    agents,
    filesRead,
    machine: project.machine ? machineFacts(project) : undefined,
  };
}

/** Groups the findings by cause, in the order in which each cause first appears. */
export const byCause = (findings: readonly ReportedFinding[]): [ReportedFinding, ...ReportedFinding[]][] =>
  groupsOf(findings, ({ group }) => group);

/** A cause counts once, at the severity of its first and gravest finding. */
export const countCauses = ({ findings }: Report, severity: Severity): number =>
  byCause(findings).filter(([first]) => first.severity === severity).length;
