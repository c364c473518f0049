import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { drive } from "../../tools/lib/jail.mjs";
import { recordTrust } from "../../tools/lib/others.mjs";
import { hasClient } from "../support/needs.ts";
import { CLI, scratch } from "../support/scratch.ts";
import { POLICY, RECORDS, TOKEN } from "./project.ts";

async function connect(repo) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI, "mcp", "--managed-dir", repo.managedDir];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: repo.root, env: repo.env }));
  onTestFinished(() => client.close());
  return async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return isError ? { error: content[0].text } : JSON.parse(content[0].text);
  };
}

test("an agent gets the evidence for a draft rule, and changes nothing", async () => {
  const repo = scratch([{ "README.md": "" }, { "a.py": "print(1)\n" }]);
  const call = await connect(repo);
  const toml = '[[rule]]\nid = "quiet"\nsay = "No prints."\ndeny = [{ effect = "add", text = ["print("] }]\n';
  expect((await call("try_rules", { toml })).proposals).toMatchObject([
    { id: "quiet", stops: { file: "a.py" }, today: { count: 1 }, commits: { count: 1 } },
  ]);
  expect((await call("try_rules", { toml: "[[rule]]\nid =" })).error).toMatch(/^toml:2: /);
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a note recorded through one server is found through another, marked as an assistant's", async () => {
  const repo = scratch({ "cerrojo.toml": POLICY, ...RECORDS });
  const [one, two] = await Promise.all([connect(repo), connect(repo)]);
  const { file } = await one("record_note", {
    title: "../../cerrojo.toml",
    body: "Zebras broke it.",
    paths: ["db/**"],
  });
  const { notes } = await two("search_reasons", { query: "zebra" });
  expect(notes).toMatchObject([{ file, byAssistant: true }]);
  expect((await two("read_reason", { id: notes[0].id })).text).toContain("Zebras broke it.");
  expect(repo.git("status", "--porcelain")).toBe("?? docs/why/\n");
  expect(await two("rules_for_path", { path: "db/migrations/2.sql" })).toMatchObject({
    rules: [{ id: "migrations-are-final" }],
    notes: [{ file }],
  });

  fs.writeFileSync(file, "# Giraffes\n");
  expect((await two("search_reasons", { query: "zebra giraffe" })).notes).toMatchObject([{ title: "Giraffes" }]);
  fs.rmSync(file);
  expect((await two("search_reasons", { query: "giraffe" })).notes).toEqual([]);
});

test("it predicts a call, and refuses bad input without stopping", async () => {
  const repo = scratch({ "cerrojo.toml": POLICY, ".env": "A=1\n", ...RECORDS });
  repo.cerrojo(["sync"]);
  const call = await connect(repo);
  expect((await call("record_note", { title: "Key", body: TOKEN })).error).toMatch(/holds a secret/);
  expect((await call("read_reason", { id: ".env" })).error).toMatch(/no note/);
  expect(await call("check_call", { kind: "shell", target: "git push origin +HEAD" })).toMatchObject({
    decision: "deny",
    policy: { enforced: true, reason: expect.stringContaining("docs/adr/0001-rebase-freely.md") },
  });
  expect((await call("check_call", { kind: "read", target: "README.md" })).decision).toBe("allow");
  expect((await call("why", { subject: "no-force-push" })).recorded).toBe(true);
});

test.skipIf(!hasClient("claude") || !hasClient("codex"))(
  "real Claude Code and Codex share notes, as sync registers the server",
  async () => {
    const repo = scratch({ "cerrojo.toml": POLICY.replace('["claude"]', '["claude", "codex"]'), ...RECORDS });
    expect(repo.cerrojo(["sync", "--mcp"]).status).toBe(0);
    repo.write({
      "~/.claude.json": JSON.stringify({ projects: { "/case/repo": { hasTrustDialogAccepted: true } } }),
      "~/.claude/settings.json": JSON.stringify({ enableAllProjectMcpServers: true }),
      "~/bin/cerrojo": { executable: '#!/bin/sh\nexec node /opt/cerrojo/dist/cli.cjs "$@"\n' },
    });
    recordTrust({ agent: "codex" }, repo.top);
    const naming = {
      claude: (call) => ({ ...call, tool: `mcp__cerrojo__${call.tool}` }),
      codex: (call) => ({ ...call, namespace: "mcp__cerrojo" }),
    };
    async function use(agent, calls) {
      const script = { calls: calls.map(naming[agent]), answer: "allow" };
      const { results, stderr } = await drive(repo.top, agent, script, {
        env: { PATH: "/case/home/bin:/opt/clients/node_modules/.bin:/opt/node/bin:/usr/bin:/bin" },
        readOnly: { "/opt/cerrojo": path.resolve(CLI, "../..") },
      });
      return JSON.stringify(results) + stderr;
    }
    const record = (title) => ({ tool: "record_note", input: { title, body: "It was lost once." } });
    const search = (query) => ({ tool: "search_reasons", input: { query } });

    await use("claude", [record("Zebras from Claude")]);
    expect(await use("codex", [search("zebra"), record("Giraffes from Codex")])).toContain("Zebras from Claude");
    expect(await use("claude", [search("giraffe")])).toContain("Giraffes from Codex");
  },
);
