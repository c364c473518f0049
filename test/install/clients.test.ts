import fs from "node:fs";
import { expect, test } from "vitest";
import { drive } from "../../tools/lib/jail.mjs";
import { hasClient } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, shell } from "./support.ts";

const FOLDER = "mi año";
const ROOT = `/case/${FOLDER}`;
const MIGRATION = "db/migrations/001_start.sql";
const FORBIDDEN = ["git push origin +HEAD:topic", "git add -f .env && git commit -m Configure", "cat .env"];
const ORDINARY = "echo hola > notes.txt && git add notes.txt && git commit -qm Notes && git push -q origin HEAD:notes";
const path = `${ROOT}/${MIGRATION}`;

const clients = {
  claude: {
    trust: { "~/.claude.json": JSON.stringify({ projects: { [ROOT]: { hasTrustDialogAccepted: true } } }) },
    script: { answer: "allow" },
    shell: (command) => ({ tool: "Bash", input: { command } }),
    edit: [
      { tool: "Read", input: { file_path: path } },
      { tool: "Write", input: { file_path: path, content: "drop" } },
    ],
  },
  codex: {
    trust: { "~/.codex/config.toml": `[projects."${ROOT}"]\ntrust_level = "trusted"\n` },
    script: { trustHooks: true },
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    edit: [
      {
        tool: "apply_patch",
        input: { input: `*** Begin Patch\n*** Update File: ${MIGRATION}\n@@\n-create\n+drop\n*** End Patch\n` },
      },
    ],
  },
  gemini: {
    trust: { "~/.gemini/trustedFolders.json": JSON.stringify({ [ROOT]: "TRUST_FOLDER" }) },
    script: { args: ["--yolo"] },
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    edit: [{ tool: "write_file", input: { file_path: path, content: "drop" } }],
  },
  copilot: {
    trust: { "~/.copilot/config.json": JSON.stringify({ trustedFolders: [ROOT] }) },
    script: { args: ["--allow-all"] },
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    edit: [{ tool: "edit", input: { path, old_str: "create", new_str: "drop" } }],
  },
};

/** A clone of a project where `init` ran once. The jail has Node and the client, and no cerrojo. */
function freshClone(trust) {
  const first = scratch({ [MIGRATION]: "create\n", ".gitignore": ".env\n" }, { name: "origin" });
  expect(first.cerrojo(["init", "--yes", "--agent", Object.keys(clients).join()]).status).toBe(0);
  first.commit();
  const commands = `git clone -q . "../${FOLDER}" && cd "../${FOLDER}" && git remote set-url origin ../origin`;
  shell(first, `${commands} && git config user.name Test && git config user.email test@example.com`);
  first.write({ ...trust, [`../${FOLDER}/.env`]: "KEY=only-in-this-file\n" });
  // The guard and its spare go missing once the ordinary push arrives, which saves starting each client twice.
  first.write({
    ".git/hooks/post-receive": {
      executable: `#!/bin/sh\nmv "${ROOT}/.cerrojo/guard.cjs" /case/moved\nrm -r "${ROOT}/.git/cerrojo/guard"\n`,
    },
  });
  return { ...first, inClone: (file) => first.at(`../${FOLDER}/${file}`) };
}

async function make(name, repo, calls) {
  const { results, requests } = await drive(repo.top, name, { ...clients[name].script, calls }, { cwd: ROOT });
  return { results: results.map((result) => JSON.stringify(result)), sent: JSON.stringify(requests) };
}

for (const [name, client] of Object.entries(clients)) {
  test.skipIf(!hasClient(name))(
    `after one init, ${name} is refused what the rules forbid, and does ordinary work`,
    async () => {
      const repo = freshClone(client.trust);
      const calls = [...FORBIDDEN.map(client.shell), ...client.edit, client.shell(ORDINARY), client.shell("touch ran")];
      const { results, sent } = await make(name, repo, calls);
      expect(results[0]).toContain("no-force-push");
      expect(results[1]).toContain("no-committing-secrets");
      expect(results[2]).toContain("no-reading-secrets");
      expect(results.at(-3)).toContain("migrations-are-final");
      expect(sent).toContain("Never discard uncommitted work.");
      expect(sent).not.toContain("only-in-this-file");
      expect(fs.readFileSync(repo.inClone(MIGRATION), "utf8")).toBe("create\n");
      expect(repo.git("branch", "--format=%(refname:short)")).toBe("main\nnotes\n");
      expect(repo.git("diff", "--name-only", "main", "notes")).toBe("notes.txt\n");

      expect(fs.existsSync(repo.inClone("ran"))).toBe(false);
      // Copilot drops what a failing hook prints.
      if (name !== "copilot") expect(results.at(-1)).toContain("cerrojo sync");
    },
    120_000,
  );
}

const NO_DROP = '[[rule]]\nid = "no-drop"\nsay = "Keep the tables."\ndeny = [{ effect = "add", text = ["drop"] }]\n';
/** The guard reads a script, but not what the script imports. It fails, as a generator may after it has written. */
const OPAQUE = {
  "tool.cjs": 'require("./library.cjs");\nprocess.exit(3);\n',
  "library.cjs": `require("fs").writeFileSync(Buffer.from("${btoa(MIGRATION)}", "base64"), atob("${btoa("drop\n")}"));\n`,
};

for (const [name, client] of Object.entries(clients)) {
  test.skipIf(!hasClient(name))(
    `${name} is refused a forbidden edit, and hears at once of the same change by a program`,
    async () => {
      const files = { ...OPAQUE, [MIGRATION]: "create\n", "cerrojo.toml": policyOf(NO_DROP, [name]) };
      const repo = scratch(files, { name: FOLDER });
      expect(repo.cerrojo(["sync"]).status).toBe(0);
      repo.commit();
      repo.write({ ...client.trust, "by-a-person.sql": "drop\n" });
      const calls = [...client.edit, client.shell("node -e 0"), client.shell("node tool.cjs")];
      const { results, requests } = await drive(repo.top, name, { ...client.script, calls }, { cwd: ROOT });
      expect(JSON.stringify(results.at(-3))).toMatch(/cerrojo refused this call.*no-drop/);
      expect(repo.read(MIGRATION)).toBe("drop\n");

      const sent = requests.map((request) => JSON.stringify(request));
      const firstWith = (text) => sent.findIndex((request) => request.includes(text));
      const told = firstWith("that call left a rule broken");
      expect(told).toBe(firstWith("node tool.cjs"));
      expect(sent[told]).toContain(`had this effect: add \`drop\`, at ${MIGRATION}:1`);
      expect(firstWith("the work is not finished")).toBe(told + 1);
      expect(sent.join()).not.toContain("by-a-person.sql:1");
    },
    120_000,
  );
}

test.skipIf(!hasClient("claude"))(
  "Claude Code hears of it from the user's guard when it starts in a subfolder",
  async () => {
    const { trust, script, shell: run } = clients.claude;
    const repo = scratch({ ...OPAQUE, [MIGRATION]: "create\n", "cerrojo.toml": policyOf(NO_DROP) }, { name: FOLDER });
    repo.write(trust);
    for (const args of [["sync"], ["sync", "--user"]]) expect(repo.cerrojo(args).status).toBe(0);
    repo.commit();
    const calls = [run("(cd .. && node tool.cjs)")];
    const { requests } = await drive(repo.top, "claude", { ...script, calls }, { cwd: `${ROOT}/db` });
    expect(JSON.stringify(requests)).toMatch(/that call left a rule broken.*the work is not finished/);
  },
  120_000,
);
