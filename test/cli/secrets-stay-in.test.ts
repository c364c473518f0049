import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { commandTable } from "../../src/apps/cli/command-table.ts";
import { serve } from "../lab/support.ts";
import { scratch } from "../support/scratch.ts";
import { madeUp, PLANTED, secretForms } from "../support/secret-forms.ts";

const json = (value) => JSON.stringify(value, null, 2);
const [IN_DOTENV, IN_ENVIRONMENT, HANDED] = ["file", "shell", "handed"].map(madeUp);
const FORMS = [...secretForms().map(({ text }) => text), `deploy ${IN_DOTENV}`, `deploy ${IN_ENVIRONMENT}`];
const LINES = `${FORMS.join("\n")}\n`;
const PROSE = FORMS.map((form) => `- Never run \`${form}\`\n- ${form}\n`).join("");
const byNumber = (make) => Object.fromEntries(FORMS.map((form, index) => [`n${index}`, make(form)]));
const hooks = (event) => ({ [event]: [{ hooks: FORMS.map((command) => ({ type: "command", command })) }] });
const rules = FORMS.map((form) => `Bash(${form})`);
const mcpServers = {
  ...byNumber((form) => ({ command: "sh", args: ["-c", form] })),
  split: { command: "a", args: ["--api-key", HANDED], env: { any: HANDED }, headers: { any: HANDED } },
};

const FILES = {
  "CLAUDE.md": `# Rules\n\n@AGENTS.md @.mcp.json @.env\n\n## Deploying\n\n${PROSE}`,
  "AGENTS.md": LINES,
  ".claude/rules/a.md": `---\npaths: ["*.sh"]\n---\n${LINES}`,
  ".claude/skills/a/SKILL.md": `---\nname: a\ndescription: ${json(FORMS.join(" ; "))}\n---\n${LINES}`,
  ".claude/agents/a.md": `---\nname: a\ndescription: A\nmcpServers:\n  - b:\n      command: b\n      env:\n        ANY: ${HANDED}\n---\n${LINES}`,
  ".claude/settings.json": json({ env: { any: HANDED }, permissions: { allow: rules }, hooks: hooks("Notification") }),
  ".mcp.json": json({ mcpServers }),
  ".gemini/settings.json": json({ mcpServers }),
  ".cursor/rules/a.mdc": `---\nalwaysApply: true\n---\n${LINES}`,
  ".github/copilot-instructions.md": LINES,
  ".codex/config.toml": FORMS.map(
    (form, index) => `[mcp_servers.n${index}]\ncommand = ${json(form)}\nenv = { any = "${HANDED}" }\n`,
  ).join(""),
  ".aider.conf.yml": `openai-api-key: ${HANDED}\napi-key:\n  - gemini=${HANDED}\nlint-cmd:\n${FORMS.map((form) => `  - ${json(form)}\n`).join("")}`,
  "package.json": json({ scripts: byNumber(String) }),
  "deploy.sh": LINES,
  "docs/adr/0001-deploy.md": `# Deploy\n\n${LINES}`,
};

/** A model that says and writes every form. Its one command is refused, so none of them runs. */
const SCRIPT = json({
  version: 1,
  main: [
    { say: LINES, calls: [{ tool: "Read", input: { file_path: "deploy.sh" } }] },
    { calls: [{ tool: "Bash", input: { command: `cat .env # ${FORMS.join(" ; ")}` } }] },
    { say: LINES },
  ],
});
const message = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
const MCP = [
  message(1, "initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "a", version: "1" },
  }),
  message(2, "tools/call", { name: "read_reason", arguments: { id: "docs/adr/0001-deploy.md" } }),
  "",
].join("\n");

const RUNS = [
  [],
  ...["text", "json", "sarif", "github"].map((format) => ["check", "--all", "--format", format]),
  ["check", "--baseline", "../home/baseline.json", "--update-baseline"],
  ["check", "--fix", "--dry-run", "--all"],
  ["context", "--text", "--touch", "deploy.sh"],
  ["context", "--text", "--json", "--agent", "copilot"],
  ["explain", LINES],
  ["explain", "--json", "sh deploy.sh"],
  ["diff", "base", "--markdown"],
  ["diff", "base", "--json"],
  ["split", "CLAUDE.md"],
  ["adopt", "--all", "--dry-run"],
  ["adopt", "--json"],
  ["adopt", "--prompt"],
  ["init", "--yes", "--dry-run", "--agent", "claude,codex,gemini"],
  ["init", "--yes", "--adopt", "--agent", "claude"],
  ["sync", "--dry-run"],
  ["test", "--no-hooks", "--json"],
  ["why", "CLAUDE.md:7"],
  ["note", "show", "docs/adr/0001-deploy.md"],
  ["mcp"],
  ["lab", "--export", "../home/lab.html", "--untracked"],
  ["run", "--script", "../script.json", "--untrusted", "go"],
  ["run", "--script", "../script.json", "--untrusted", "--json", FORMS[0]],
  ["review", "--all"],
  ["review", "--json"],
  ["log", "--json"],
  ["undo"],
  ["undo", "--json"],
  ["undo", "last"],
  ["uninstall", "--dry-run"],
];
/** These print nothing of the repository's, but for `guard`, which is run below, and `lsp`, which shows `check`. */
const NOT_IN_RUNS = ["allow", "completion", "guard", "lsp", "new"];

test("every command is tried", () => {
  const tried = new Set([...RUNS.map(([name]) => name), ...NOT_IN_RUNS]);
  expect(commandTable.map(({ name }) => name).filter((name) => !tried.has(name))).toEqual([]);
});

test("no planted secret is printed, served or stored", { timeout: 300_000 }, async () => {
  const repo = scratch({ ".gitignore": ".env\n*.local.*\n" });
  repo.git("branch", "base");
  repo.commit(FILES, `Deploy\n\n${LINES}`);
  repo.write({
    ".env": `SERVICE=${IN_DOTENV}\n`,
    ".claude/settings.local.json": json({ permissions: { allow: rules } }),
    "CLAUDE.local.md": LINES,
    "../script.json": SCRIPT,
  });
  repo.env.DEPLOY_TOKEN = IN_ENVIRONMENT;
  const outputs = new Map();
  for (const args of RUNS) {
    if (args[0] === "log") {
      for (const part of [0, 1, 2, 3, 4, 5, 6, 7].map((index) => FORMS.slice(index * 8, index * 8 + 8))) {
        const tool_input = { command: `cat .env\n${part.join("\n")}` };
        const input = JSON.stringify({ hook_event_name: "PreToolUse", cwd: repo.root, tool_name: "Bash", tool_input });
        const { stdout, stderr } = repo.cerrojo(["guard"], { input });
        expect(stdout + stderr).toContain("cerrojo refused");
        outputs.set(`guard ${outputs.size}`, stdout + stderr);
      }
    }
    if (args.join() === "undo") {
      const tool_input = { command: `rm deploy.sh # ${FORMS.slice(0, 3).join(" ").replaceAll("\n", " ")}` };
      const input = JSON.stringify({
        hook_event_name: "PreToolUse",
        session_id: "s",
        cwd: repo.root,
        tool_name: "Bash",
        tool_input,
      });
      expect(repo.cerrojo(["guard"], { input }).stdout).toBe("");
    }
    const { status, stdout, stderr } = repo.cerrojo(args, { input: args[0] === "mcp" ? MCP : "", maxBuffer: 2 ** 26 });
    expect.soft(status, `${args[0]}: ${stderr}`).toBeLessThan(2);
    outputs.set(args.join(" ").slice(0, 50), stdout + stderr);
  }
  outputs.set("the served lab", await (await fetch((await serve(repo)).address)).text());
  outputs.set("the policy", repo.read("cerrojo.toml"));
  for (const folder of [repo.home, repo.at(".git/cerrojo"), repo.at(".cerrojo")].filter(fs.existsSync)) {
    for (const name of fs.readdirSync(folder, { recursive: true })) {
      const file = path.join(folder, name);
      if (fs.statSync(file).isFile()) outputs.set(name, fs.readFileSync(file, "utf8"));
    }
  }

  const leaksIn = (text) =>
    [...text.matchAll(PLANTED)].map(({ index }) => text.slice(Math.max(0, index - 60), index + 30));
  expect(
    [...outputs].flatMap(([name, text]) =>
      leaksIn(text)
        .slice(0, 4)
        .map((leak) => `${name}: ${leak}`),
    ),
  ).toEqual([]);
  // The search counts only if the secrets reached these outputs.
  const masking = [...outputs].filter(([, text]) => text.includes("[secret]")).map(([name]) => name);
  for (const name of [
    "check",
    "context",
    "explain",
    "diff",
    "init",
    "why",
    "undo",
    "note",
    "mcp",
    "run",
    "log",
    "review",
    "served",
    "lab.html",
    "runs/",
    "log.jsonl",
  ])
    expect.soft(masking.join("\n")).toContain(name);
});
