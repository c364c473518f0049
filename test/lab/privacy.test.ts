import fs from "node:fs";
import { expect, test } from "vitest";
import { findSecrets } from "../../src/syntax/formats/secrets.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { scratch } from "../support/scratch.ts";
import { dataIn, exported, serve } from "./support.ts";

const json = (value) => JSON.stringify(value, null, 2);
/** Each marked word that the text holds. `leak-` is for no page, `home-` only for --machine, `shown-` for all. */
const marked = (text, prefix) => [...new Set(text.match(new RegExp(`${prefix}-[a-z-]+`, "g")))].sort();

function repositoryWithSecrets() {
  const repo = scratch({
    ".gitignore": ".env\nlocal.txt\n",
    "CLAUDE.md": `shown-instructions @.env @local.txt @vault/plan.md @certs/site.key @linked.md @~/diary.md
Deploy with ${GITHUB_TOKEN}, or API_KEY=leak-in-prose.\n`,
    "linked.md": { link: ".env" },
    "AGENTS.md": { link: "../home/outside.md" },
    "certs/site.key": "leak-key-file\n",
    "vault/plan.md": "leak-forbidden-by-rule\n",
    "src/app.js": "// leak-source\n",
    "deploy.sh": "echo shown-script\ncurl -u me:leak-curl https://example.com\nexport DB_PASSWORD=leak-script\n",
    "package.json": json({ scripts: { up: "shown-task --token leak-task" } }),
    ".claude/settings.json": json({
      permissions: { deny: ["Read(vault/**)"], allow: ["Write(shown-rule)"] },
      env: { ANYTHING: "leak-settings-env" },
    }),
    ".mcp.json": json({
      mcpServers: {
        a: { command: "a", args: ["--api-key", "leak-mcp-argument"], env: { X: "leak-mcp-env" } },
        b: { type: "http", url: "https://example.com/mcp?key=leak-mcp-query", headers: { X: "leak-mcp-header" } },
      },
    }),
    ".codex/config.toml":
      '[mcp_servers.a]\ncommand = "a"\nenv = { ANY = "leak-toml-inline" }\n[mcp_servers.b]\ncommand = "b"\n[mcp_servers.b.env]\nANY = "leak-toml-table"\n',
    ".claude/agents/a.md":
      "---\nname: a\ndescription: A\nmcpServers:\n  - b:\n      command: b\n      env:\n        ANY: leak-front-matter\n---\n",
    ".aider.conf.yml": "openai-api-key: leak-yaml\napi-key:\n  - gemini=leak-yaml-list\n",
  });
  repo.write({
    ".env": "A=leak-dotenv\n",
    "local.txt": "leak-ignored-import\n",
    "src/app.js": "// leak-uncommitted\n",
    "~/diary.md": "home-import\n",
    "~/outside.md": "home-linked\n",
    "~/.claude/CLAUDE.md": "home-instructions\n",
    "~/.claude/settings.json": json({ permissions: { allow: ["Bash(home-rule)"] }, env: { A: "leak-home-env" } }),
    "~/.claude.json": json({ oauthAccount: { emailAddress: "leak-account" }, projects: { "/leak-other-project": {} } }),
    "~/.gitconfig": "[user]\nname = leak-name\n[alias]\nup = home-alias\n",
    "~/.ssh/id_rsa": "leak-ssh\n",
  });
  repo.git("remote", "add", "origin", "https://me:leak-remote@example.com/a.git");
  repo.git("config", "http.extraHeader", "leak-git-header");
  repo.git("stash", "push", "-m", "leak-stash-message");
  repo.write({ "src/app.js": "// leak-uncommitted\n" });
  return repo;
}

const repo = repositoryWithSecrets();
repo.env.SOME_TOKEN = "leak-variable";
const SHOWN = ["shown-instructions", "shown-rule", "shown-script", "shown-task"];
const held = (html) => JSON.stringify([dataIn(html, "snapshot"), dataIn(html, "checked")]);

function expectNoSecret(text) {
  expect(marked(text, "leak")).toEqual([]);
  expect(text.includes(GITHUB_TOKEN)).toBe(false);
  expect(marked(text, "shown")).toEqual(SHOWN);
}

test("the served page holds no secret, no source and nothing from HOME", async () => {
  const text = held(await (await fetch((await serve(repo)).address)).text());
  expectNoSecret(text);
  expect(marked(text, "home")).toEqual([]);
});

test("nor does an export, which also names no folder of this machine", () => {
  const { html } = exported(repo);
  expectNoSecret(held(html));
  expect(marked(held(html), "home")).toEqual([]);
  // Our own pre-commit hook would refuse the export over a sample token in its code.
  expect(findSecrets(html)).toEqual([]);
  expect(html.includes(repo.top)).toBe(false);
});

test("--machine adds what the agent loads from HOME, still with no secret", () => {
  const { html } = exported(repo, "--machine", "--managed-dir", repo.managedDir);
  expectNoSecret(held(html));
  expect(marked(held(html), "home")).toEqual(expect.arrayContaining(["home-alias", "home-instructions", "home-rule"]));
  expect(html.includes(repo.top)).toBe(false);
});

test("a repository that holds HOME is refused without --machine", () => {
  const dotfiles = scratch({ ".claude/CLAUDE.md": "Mine.\n" });
  const { status, stderr } = dotfiles.cerrojo(["lab", "--export", "lab.html"], { env: { HOME: dotfiles.root } });
  expect([status, fs.existsSync(dotfiles.at("lab.html"))]).toEqual([2, false]);
  expect(stderr).toContain("--machine");
});

test("what init wrote holds no secret, and reaches the page as it is", () => {
  const locked = scratch({ "package.json": json({ scripts: { test: "node --test" } }) });
  expect(locked.cerrojo(["init", "--yes", "--agent", "claude,codex,gemini,copilot,cursor"]).status).toBe(0);
  const texts = dataIn(exported(locked, "--untracked").html, "snapshot").files.filter(
    ([, { text }]) => text !== undefined,
  );
  expect(texts.map(([path]) => path)).toEqual(expect.arrayContaining([expect.stringMatching(/cerrojo\.toml$/)]));
  expect(texts.filter(([, { text }]) => text.includes("[secret]")).map(([path]) => path)).toEqual([]);
});

test("an export leaves out untracked, ignored and personal files, and says so", () => {
  const own = scratch({
    ".gitignore": ".claude/settings.local.json\nmine-ignored/\n",
    "CLAUDE.md": "shown-instructions @notes.md\n",
    "CLAUDE.local.md": "mine-committed\n",
  });
  own.write({
    ".claude/settings.local.json": json({ permissions: { allow: ["Write(mine-rule)"] } }),
    ".git/hooks/pre-commit": { executable: "#!/bin/sh\necho mine-hook\n" },
    "notes.md": "mine-import\n",
    "mine-ignored/mine-inner.txt": "",
    "mine-name.sh": "echo mine-script\n",
  });
  own.git("config", "alias.up", "mine-alias");
  const { stdout } = own.cerrojo(["lab", "--export", "../lab.html"]);
  expect(stdout).toContain("among them .claude/settings.local.json, CLAUDE.local.md and notes.md. --untracked");
  const text = held(own.read("../lab.html"));
  // The tracked .gitignore names this one.
  expect([marked(text, "mine"), marked(text, "shown")]).toEqual([["mine-ignored"], ["shown-instructions"]]);
  expect(marked(held(exported(own, "--untracked").html), "mine")).toEqual(
    expect.arrayContaining(["mine-alias", "mine-committed", "mine-hook", "mine-import", "mine-rule", "mine-script"]),
  );
});
