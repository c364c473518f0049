import { fileURLToPath, pathToFileURL } from "node:url";
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Connection,
  type Diagnostic,
  DidChangeWatchedFilesNotification,
  type Hover,
  type HoverParams,
  type InitializeResult,
  MarkupKind,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Finding } from "../../analysis/checks/check.ts";
import { agentChecks } from "../../analysis/checks/of-agents.ts";
import { editsFor } from "../../analysis/checks/repair.ts";
import { readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { resolve } from "../../host/paths.ts";
import { VERSION } from "../../host/version.ts";
import { toWindows } from "../../host/windows-paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { printable, printableLine } from "../report/terminal.ts";
import { bufferEdits, diagnosticOf } from "./diagnostics.ts";
import { Workspace } from "./workspace.ts";

const REPAIR_ON_DISK = "cerrojo.repair";
/** Edits that arrive together are checked once. */
const SETTLE_MS = 5;
const PAUSE_MS = 400;

const CAPABILITIES: InitializeResult["capabilities"] = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  executeCommandProvider: { commands: [REPAIR_ON_DISK] },
};

export function serve(connection: Connection, agent?: Agent): void {
  const documents = new TextDocuments(TextDocument);
  const workspace = new Workspace(agent);
  /** What the editor was last sent, by URI. */
  const published = new Map<string, string>();
  /** Diagnostics are sent for these files even if their findings have not changed. */
  const edited = new Set<string>();
  let [timer, canWatch]: [NodeJS.Timeout | undefined, boolean] = [undefined, false];

  const fileOf = (uri: string): string | undefined =>
    uri.startsWith("file:///") ? workspace.realPath(resolve(fileURLToPath(uri))) : undefined;
  /** An open file keeps the name that the editor knows it by, which may be a link's. */
  const urisOf = (file: string): string[] => {
    const open = documents.keys().filter((uri) => fileOf(uri) === workspace.realPath(file));
    return open.length > 0 ? open : [pathToFileURL(toWindows(file)).href];
  };

  function publish(): void {
    const byUri = new Map<string, Diagnostic[]>([...published.keys(), ...edited].map((uri) => [uri, []]));
    for (const { project, findings, failures } of workspace.results()) {
      const fileAt = memoize((file: string) => ({
        uris: urisOf(file),
        lines: (readText(project.host, file) ?? "").split("\n"),
      }));
      for (const finding of findings) {
        const { uris, lines } = fileAt(finding.at.file);
        for (const uri of uris) byUri.set(uri, [...(byUri.get(uri) ?? []), diagnosticOf(finding, lines)]);
      }
      for (const { code, message } of failures) connection.console.error(`The check ${code} failed: ${message}`);
    }
    for (const [uri, diagnostics] of byUri) {
      const json = JSON.stringify(diagnostics);
      if (edited.has(uri) || json !== published.get(uri))
        void connection.sendDiagnostics({ uri, version: documents.get(uri)?.version, diagnostics });
      if (diagnostics.length > 0) published.set(uri, json);
      else published.delete(uri);
    }
  }

  function after(delayMs: number, work: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      try {
        work();
      } catch (error) {
        connection.console.error(String(error));
      }
    }, delayMs);
  }

  function publishSoon(): void {
    after(SETTLE_MS, () => {
      publish();
      edited.clear();
      after(PAUSE_MS, () => workspace.catchUp() && publish());
    });
  }

  function diskChanged(): void {
    workspace.diskChanged();
    publishSoon();
  }

  function repairableAt(uri: string, firstLine: number, lastLine: number) {
    const file = fileOf(uri);
    const checked = file === undefined ? undefined : workspace.resultFor(file);
    if (!checked) return [];
    const isHere = ({ at }: Finding): boolean =>
      at.line > firstLine && at.line <= lastLine + 1 && workspace.realPath(at.file) === file;
    return checked.findings
      .filter((finding) => finding.repairs?.length && isHere(finding))
      .map((finding) => ({ project: checked.project, finding }));
  }

  function quickFixes({ textDocument: { uri }, range }: CodeActionParams): CodeAction[] {
    return repairableAt(uri, range.start.line, range.end.line).map(({ project, finding }) => {
      const action = { title: printableLine(`Fix: ${finding.fix}`), kind: CodeActionKind.QuickFix };
      const edits = bufferEdits(project, finding);
      if (edits)
        return {
          ...action,
          edit: { changes: Object.fromEntries(edits.map(([file, each]) => [urisOf(file)[0], each])) },
        };
      return {
        ...action,
        command: { title: action.title, command: REPAIR_ON_DISK, arguments: [uri, finding.at.line - 1, finding.code] },
      };
    });
  }

  function hover({ textDocument: { uri }, position }: HoverParams): Hover | null {
    const [file, offset] = [fileOf(uri), documents.get(uri)?.offsetAt(position)];
    const project = file === undefined ? undefined : workspace.resultFor(file)?.project;
    if (!project || !file || offset === undefined) return null;
    const caret = { file, offset, line: position.line + 1 };
    const text = agentChecks.map(({ describeAt }) => describeAt?.(project, caret)).find(Boolean);
    return text ? { contents: { kind: MarkupKind.PlainText, value: printable(maskSecrets(text)) } } : null;
  }

  connection.onInitialize(({ workspaceFolders, rootUri, capabilities }) => {
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    for (const folder of uris.flatMap((uri) => fileOf(uri) ?? [])) workspace.addFolder(folder);
    canWatch = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
    return { capabilities: CAPABILITIES, serverInfo: { name: "cerrojo", version: VERSION } };
  });
  connection.onInitialized(() => {
    if (canWatch)
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] });
    publishSoon();
  });
  documents.onDidOpen(() => workspace.diskChanged());
  documents.onDidChangeContent(({ document }) => {
    const file = fileOf(document.uri);
    if (!file || !workspace.setText(file, document.getText())) return;
    edited.add(document.uri);
    publishSoon();
  });
  documents.onDidClose(({ document }) => {
    const file = fileOf(document.uri);
    if (file) workspace.setText(file, undefined);
    diskChanged();
  });
  documents.onDidSave(diskChanged);
  connection.onDidChangeWatchedFiles(({ changes }) => {
    if (changes.some(({ uri }) => !/\/(node_modules|\.git)\//.test(uri))) diskChanged();
  });
  connection.onHover(hover);
  connection.onCodeAction(quickFixes);
  connection.onExecuteCommand(({ arguments: [uri, line, code] = [] }) => {
    workspace.diskChanged();
    const found = repairableAt(String(uri), Number(line), Number(line)).find(({ finding }) => finding.code === code);
    if (found) applyEdits(editsFor(found.project, found.finding), found.project.root);
    diskChanged();
  });
  documents.listen(connection);
  connection.listen();
}
