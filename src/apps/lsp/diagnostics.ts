import { type Diagnostic, DiagnosticSeverity, type TextEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Finding } from "../../analysis/checks/check.ts";
import type { Project } from "../../analysis/checks/project.ts";
import { readText } from "../../host/host.ts";
import { printable } from "../report/terminal.ts";

const SEVERITY = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Hint,
};

/** `lines` are those of the finding's file. */
export function diagnosticOf({ at, code, severity, message, fix }: Finding, lines: readonly string[]): Diagnostic {
  const line = at.line - 1;
  const text = (lines[line] ?? "").trimEnd();
  return {
    range: { start: { line, character: text.length - text.trimStart().length }, end: { line, character: text.length } },
    severity: SEVERITY[severity],
    code,
    source: "cerrojo",
    message: printable(`${message}\nFix: ${fix}`),
  };
}

/** A finding's repairs as edits of buffers, by file. Undefined when one of them moves, creates or changes a mode. */
export function bufferEdits({ host }: Project, { repairs = [] }: Finding): [string, TextEdit[]][] | undefined {
  const textual = repairs.filter((repair) => "edits" in repair);
  if (textual.length < repairs.length) return undefined;
  return textual.map(({ file, edits }) => {
    const text = readText(host, file) ?? "";
    // An editor does not count a byte order mark.
    const mark = text.startsWith("\uFEFF") ? 1 : 0;
    const document = TextDocument.create(file, "", 0, text.slice(mark));
    const position = (offset: number) => document.positionAt(offset - mark);
    return [
      file,
      edits.map(({ start, end, text: newText }) => ({
        range: { start: position(start), end: position(end) },
        newText,
      })),
    ];
  });
}
