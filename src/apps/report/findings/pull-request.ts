import type { Log, Result } from "sarif";
import { checks } from "../../../analysis/checks/all.ts";
import { isAbsolute, relative } from "../../../host/paths.ts";
import { VERSION } from "../../../host/version.ts";
import { printable } from "../terminal.ts";
import type { Report, ReportedFinding } from "./report.ts";
import { pathFromHere } from "./text.ts";

/** These services want paths from the top of the checkout, which is where a job runs. */
export function placedFrom(cwd: string, reports: readonly Report[], all: boolean): ReportedFinding[] {
  return reports.flatMap((report, index) =>
    report.findings
      .filter(({ severity }) => all || severity !== "info")
      .map((finding) => {
        const path = pathFromHere(report, finding);
        // Two folders may hold the same file with the same fault.
        const fingerprint = index === 0 ? finding.fingerprint : `${finding.fingerprint}:${report.directory}`;
        return { ...finding, fingerprint, file: isAbsolute(path) ? relative(cwd, path) : path };
      }),
  );
}

const fullText = ({ message, fix }: ReportedFinding): string => printable(`${message}\nFix: ${fix}`);

const SARIF_LEVEL = { error: "error", warning: "warning", info: "note" } as const;

function sarifResult(finding: ReportedFinding): Result {
  const uri = finding.file.split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: finding.code,
    level: SARIF_LEVEL[finding.severity],
    // Even in SARIF's plain text, brackets make links and braces make placeholders.
    message: {
      text: fullText(finding)
        .replace(/[\\[\]]/g, "\\$&")
        .replace(/[{}]/g, "$&$&"),
    },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: finding.line } } }],
    // GitHub matches alerts across commits by `primaryLocationLineHash` alone.
    partialFingerprints: { primaryLocationLineHash: finding.fingerprint, "cerrojo/v1": finding.fingerprint },
  };
}

export function sarif(findings: readonly ReportedFinding[]): Log {
  const codes = new Set(findings.map(({ code }) => code));
  const rules = checks
    .filter(({ code }) => codes.has(code))
    .map(({ code, severity, what, why, fix }) => ({
      id: code,
      shortDescription: { text: what },
      fullDescription: { text: why },
      help: { text: fix },
      defaultConfiguration: { level: SARIF_LEVEL[severity] },
    }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "cerrojo", version: VERSION, rules } }, results: findings.map(sarifResult) }],
  };
}

const GITHUB_LEVEL = { error: "error", warning: "warning", info: "notice" } as const;
const githubData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent).replaceAll("##[", "##\\[");
const githubProperty = (text: string): string => githubData(printable(text)).replace(/[:,]/g, encodeURIComponent);

export function githubAnnotations(findings: readonly ReportedFinding[]): string {
  const annotation = (finding: ReportedFinding): string => {
    const where = `file=${githubProperty(finding.file)},line=${finding.line},title=${finding.code}`;
    return `::${GITHUB_LEVEL[finding.severity]} ${where}::${githubData(fullText(finding))}\n`;
  };
  return findings.map(annotation).join("");
}

const GITLAB_LEVEL = { error: "major", warning: "minor", info: "info" } as const;

export const gitlabCodeQuality = (findings: readonly ReportedFinding[]): unknown =>
  findings.map((finding) => ({
    check_name: finding.code,
    description: fullText(finding).replaceAll("\n", " "),
    severity: GITLAB_LEVEL[finding.severity],
    fingerprint: finding.fingerprint,
    location: { path: finding.file, lines: { begin: finding.line } },
  }));
