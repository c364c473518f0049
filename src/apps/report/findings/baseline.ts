import { UserError } from "../../../host/user-error.ts";
import { isRecord, parseJson } from "../../../syntax/formats/json.ts";
import type { Report } from "./report.ts";

const VERSION = 1;

/** Only the fingerprint is compared. The code and the file are stored for people who review the baseline. */
export function baselineText({ findings }: Report): string {
  const entries = findings.map(({ file, code, fingerprint }) => `\n    ${JSON.stringify({ file, code, fingerprint })}`);
  return `{\n  "version": ${VERSION},\n  "findings": [${entries.sort().join(",")}\n  ]\n}\n`;
}

export function parseBaseline(name: string, text: string): ReadonlySet<unknown> {
  // Trailing commas are accepted: deleting the last entry by hand leaves one.
  const { value, error } = parseJson(text, { trailingCommas: true });
  if (error) throw new UserError(`${name}:${error.line}: the baseline cannot be read because of ${error.cause}.`);
  if (!isRecord(value) || !Array.isArray(value.findings) || typeof value.version !== "number") {
    throw new UserError(`${name} is not a baseline: it needs a number as "version", and a list as "findings".`);
  }
  if (value.version !== VERSION) {
    throw new UserError(
      `${name} is a baseline of version ${value.version}, and this cerrojo reads version ${VERSION}. Update cerrojo.`,
    );
  }
  return new Set(value.findings.filter(isRecord).map(({ fingerprint }) => fingerprint));
}

export function withoutBaseline(report: Report, known: ReadonlySet<unknown>): Report {
  const findings = report.findings.filter(({ fingerprint }) => !known.has(fingerprint));
  return { ...report, findings, baselined: report.findings.length - findings.length };
}
