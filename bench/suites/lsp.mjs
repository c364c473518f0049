import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver/node";
import { largeRepository } from "../inputs.mjs";
import { CLI, ENV, median } from "../measure.mjs";

const EDITS = 25;

/** Median milliseconds from an edit to its diagnostics. No two edits are the same. */
async function timeEdits(connection, file, edit) {
  const uri = pathToFileURL(file).href;
  const text = fs.readFileSync(file, "utf8");
  const answered = (version) =>
    new Promise((resolve) =>
      connection.onNotification(
        "textDocument/publishDiagnostics",
        (sent) => sent.uri === uri && sent.version === version && resolve(),
      ),
    );
  connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId: "", version: 0, text } });
  await answered(0);
  const times = [];
  for (let version = 1; version <= EDITS; version++) {
    const start = performance.now();
    const contentChanges = [{ text: edit(text, version) }];
    connection.sendNotification("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
    await answered(version);
    times.push(performance.now() - start);
  }
  return median(times);
}

export default async function measure() {
  const root = largeRepository();
  const server = spawn(process.execPath, [CLI, "lsp"], { env: ENV, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: pathToFileURL(root).href, capabilities: {} });
  const edits = [
    ["a sentence of CLAUDE.md", "CLAUDE.md", (text, n) => `${text}\nKeep functions under ${n} lines.\n`],
    ["a path in CLAUDE.md", "CLAUDE.md", (text, n) => `${text}\nSee \`crates/gone${n}/lib.rs\`.\n`],
    ["a permission rule", ".claude/settings.json", (text, n) => text.replace('"Bash(', `"Write(a${n})", "Bash(`)],
  ];
  const rows = [];
  for (const [what, file, edit] of edits) {
    const value = await timeEdits(connection, path.join(root, file), edit);
    rows.push({ what: `from editing ${what} to its findings`, value, unit: "ms", limit: 100 });
  }
  connection.dispose();
  server.kill();
  return rows;
}
