// A short transcript in each client's format, and a review of it that reads no disk.
import { Conversation } from "../../src/analysis/review/conversation.ts";
import { review } from "../../src/analysis/review/review.ts";
import { standardFor } from "../../src/analysis/review/standard.ts";
import { runTranscripts } from "../../src/apps/run/transcript-format.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { transcriptFormats } from "../../src/knowledge/agents/transcript-formats.ts";
import { jsonIn } from "../../src/syntax/formats/record.ts";

const [cwd, timestamp, command, text] = ["/repo", "2026-01-02T03:04:05Z", "git push -f origin a", "Use pnpm."];
const EDIT = { file_path: "/repo/a.js", old_string: "a", new_string: "b" };
const item = (payload) => ({ type: "response_item", timestamp, payload });
const claude = (type, content, more) => ({ type, cwd, timestamp, gitBranch: "a", message: { content }, ...more });

const RECORDS = {
  claude: [
    claude("user", "<command-name>/a</command-name>"),
    { type: "attachment", attachment: { type: "instructions", files: [{ path: "/repo/CLAUDE.md", content: text }] } },
    claude("assistant", [
      { type: "tool_use", id: "a", name: "Bash", input: { command } },
      { type: "tool_use", id: "b", name: "Edit", input: EDIT },
    ]),
    claude("user", [{ type: "tool_result", tool_use_id: "a", content: [{ text }], is_error: true }], {
      permissionDecision: { decision: "accept", source: "user_temporary" },
    }),
    claude("user", [{ type: "tool_result", tool_use_id: "b", content: text }], {
      toolUseResult: { originalFile: "a" },
    }),
  ],
  codex: [
    { type: "session_meta", timestamp, payload: { cwd, git: { branch: "a" } } },
    item({ type: "message", role: "user", content: [{ text }] }),
    item({ type: "local_shell_call", call_id: "a", action: { command: ["bash", "-lc", command], workdir: cwd } }),
    item({ type: "custom_tool_call", call_id: "b", name: "apply_patch", input: "*** Update File: a.js\n@@\n-a\n+b\n" }),
    item({ type: "function_call_output", call_id: "a", output: text }),
  ],
  copilot: [
    { type: "session.start", timestamp, data: { copilotVersion: "1.0.102", context: { cwd, branch: "a" } } },
    { type: "tool.execution_start", timestamp, data: { toolCallId: "a", toolName: "bash", arguments: { command } } },
    { type: "tool.execution_complete", data: { toolCallId: "a", success: true, result: { content: text } } },
  ],
  gemini: [
    { id: "a", type: "user", content: [{ text }] },
    {
      ...{ id: "b", type: "gemini", timestamp },
      toolCalls: [{ id: "c", name: "run_shell_command", args: { command }, status: "success", result: [{}] }],
    },
  ],
  opencode: [
    { type: "text", role: "user", text, cwd, at: 1e12 },
    {
      type: "tool",
      tool: "bash",
      callID: "a",
      at: 1e12,
      state: { status: "completed", input: { command }, output: text },
    },
  ],
  run: [
    { version: 1, cwd, started: timestamp },
    { agent: "main", message: { role: "assistant", calls: [{ id: "a", tool: "Bash", input: { command } }] } },
    { agent: "main", time: timestamp, message: { role: "tool", id: "a", text, isError: false } },
  ],
};

const POLICY = 'version = 1\nuse = ["git", "secrets"]\n';
const SCOPE = { since: 0, folderNamed: (folder) => folder, holds: () => true, isFirstCopy: () => true };

const reviewing = (format) => (lines) => {
  const host = memoryHost(new Map(Object.entries({ "/repo/cerrojo.toml": POLICY, "/repo/a.js": "a" })));
  return review(host, standardFor(host, cwd), (listeners) => {
    const entry = { file: { path: "/a.jsonl", cwd }, modified: 0 };
    const conversation = new Conversation(entry, format, agentNamed(format.agent), SCOPE, listeners);
    for (const [at, line] of lines.split("\n").entries()) conversation.add(jsonIn(line), at + 1);
    conversation.end();
    return [];
  });
};

export const TRANSCRIPTS = [...transcriptFormats, runTranscripts].map((format) => [
  RECORDS[format.client?.name ?? format.agent].map((record) => JSON.stringify(record)).join("\n"),
  reviewing(format),
]);
