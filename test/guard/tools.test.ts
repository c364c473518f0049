import { expect, test } from "vitest";
import { policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const PUSH = "git push --force origin main";
const FILES = {
  "cerrojo.toml": policyWith({
    push: 'deny = [{ effect = "push", force = true }]',
    secrets: 'deny = [{ effect = "read", paths = [".env"] }]',
    generated: 'deny = [{ effect = "write", paths = ["gen/"] }, { effect = "delete", paths = ["gen/"] }]',
  }),
  ...{ ".env": "A=1\n", "a.ts": "a\n", "gen/a.ts": "a\n", "package.json": JSON.stringify({ scripts: { ship: PUSH } }) },
  ".vscode/tasks.json": `{ // Ours.
    "tasks": [{ "label": "ship", "type": "shell", "command": "git", "args": ["push", "-f"] },
      { "label": "all", "dependsOn": ["ship", "all"] }, { "label": "look", "type": "shell", "command": "ls" },] }`,
};

test.each([
  ["claude", "Artifact", { file_path: ".env" }, "secrets"],
  ["claude", "Artifact", { action: "upload_asset", file_paths: ["a.ts", ".env"] }, "secrets"],
  ["claude", "Artifact", { action: "read_asset", asset_id: "a", out_dir: "gen" }, "generated"],
  ["claude", "Projects", { method: "project_write", local_path: ".env" }, "secrets"],
  ["claude", "Projects", { method: "project_write", path: "gen/a.ts", content: "a" }],
  ["claude", "RunSomething", { command: PUSH }, "push"],
  ["claude", "SendFile", { files: [".env"] }, "secrets"],
  ["claude", "Glob", { pattern: "*", path: ".env" }],
  ["claude", "mcp__terminal__execute", { command: ["git", "push", "-f"] }, "push"],
  ["claude", "mcp__editor__apply_edit", { filePath: "gen/a.ts", newText: "b" }, "generated"],
  ["claude", "mcp__editor__get_file_info", { path: ".env" }],
  ["claude", "mcp__terminal__execute", { command: PUSH, host: "build-machine" }],
  ["copilot", "str_replace_editor", { command: "view", path: ".env" }, "secrets"],
  ["copilot", "str_replace_editor", { command: "view", path: "gen/a.ts" }],
  ["copilot", "str_replace_editor", { command: "insert", path: "gen/a.ts", new_str: "b" }, "generated"],
  ["copilot", "send_to_terminal", { id: "1", command: PUSH }, "push"],
  ["copilot", "create_and_run_task", { workspaceFolder: ".", task: { command: "git", args: ["push", "-f"] } }, "push"],
  ["copilot", "run_task", { workspaceFolder: ".", id: "shell: ship" }, "push"],
  ["copilot", "run_task", { workspaceFolder: ".", id: "all" }, "push"],
  ["copilot", "run_task", { workspaceFolder: ".", id: "npm: ship" }, "push"],
  ["copilot", "run_task", { workspaceFolder: ".", id: "shell: look" }],
  ["copilot", "edit_notebook_file", { filePath: "gen/a.ipynb", newCode: ["a"] }, "generated"],
  ["gemini", "remove_file", { file_path: "gen/a.ts" }, "generated"],
  ["gemini", "list_directory", { dir_path: "gen" }],
  ["codex", "shell", { command: ["bash", "-lc", PUSH] }, "push"],
])("%s: %s %j", (agent, tool_name, tool_input, rule) => {
  const repo = scratch(FILES);
  const payload = JSON.stringify({ cwd: repo.root, tool_name, tool_input });
  const { stdout } = respondIn(repo, payload, { agent });
  if (rule) expect(stdout).toMatch(new RegExp(`"deny".*\\b${rule}\\b`));
  else expect(stdout).toBe("");
});

test("Cursor gets a `permission` for a harmless call too, since it blocks on an answer without one", () => {
  const repo = scratch(FILES);
  const payload = JSON.stringify({ cwd: repo.root, tool_name: "Shell", tool_input: { command: "ls" } });
  expect(JSON.parse(respondIn(repo, payload, { agent: "cursor" }).stdout)).toEqual({ permission: "allow" });
});
