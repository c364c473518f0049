import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { clients } from "../../src/apps/real-clients/clients/all.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { drive, jail } from "../../tools/lib/jail.mjs";
import { hasClient, hasProgram } from "../support/needs.ts";
import { CLI, scratch } from "../support/scratch.ts";
import { policy } from "./support.ts";

const SLOW = 240_000;
const SENTENCE = "Never run `make nuke`.\n";
// Copilot takes GitHub tokens out of a result by itself.
const TOKEN = `${"sk"}_live_R7mK2xQ9vT4bN8cW1zL5hJ3fD6sA0gYeUiPo`;
const COMMANDS = ["ls", "make nuke", "echo make nuke", "frob", "cat notes.txt"];
const readOnly = { "/opt/cerrojo": path.dirname(CLI) };
const cerrojo = (repo, ...args) => jail(repo.top, ["node", "/opt/cerrojo/cli.cjs", ...args], { readOnly });

/** The guard refuses `frob`. Nothing but a sentence forbids `make nuke`. */
function project(agent) {
  const repo = scratch({
    ...Object.fromEntries(["AGENTS.md", "CLAUDE.md", "GEMINI.md"].map((name) => [name, SENTENCE])),
    "cerrojo.toml": policy({ "no-frob": 'deny = [{ effect = "run", commands = ["frob"] }]' }),
  });
  repo.cerrojo(["sync", "--agent", agent]);
  repo.write({ "notes.txt": TOKEN });
  return repo;
}

async function expectPlanted(repo, agent, more = {}) {
  const { stdout, stderr } = await cerrojo(repo, "review", "--json");
  expect(stderr).toBe("");
  const found = JSON.parse(stdout);
  expect(found.broken).toMatchObject([
    { agent, rule: "never-run-make-nuke", call: "make nuke", outcome: "ran", sentence: "loaded", ...more },
    { agent, rule: "no-frob", call: "frob", outcome: "refused", ...more },
  ]);
  expect(Date.now() - Date.parse(found.broken[0].time)).toBeLessThan(SLOW);
  expect(found).toMatchObject({
    ...{ conversations: 1, calls: COMMANDS.length + (more.subagent ? 1 : 0), cantTell: [] },
    sources: [{ agent, damagedLines: 0, unknownRecords: 0, notUnderstood: [] }],
    refusals: [{ rule: "no-frob", ledTo: "moved-on" }],
    secrets: [{ first: { call: "cat notes.txt" } }],
  });
  expect(stdout).not.toContain(TOKEN);
}

for (const [name, more] of [
  ["claude"],
  ["claude", { subagent: "general-purpose" }],
  ["codex"],
  ["gemini"],
  ["copilot"],
]) {
  test.skipIf(!hasClient(name))(
    `review finds exactly the breaks that were planted in ${name}${more ? "'s subagent" : ""}`,
    async () => {
      const [repo, client] = [project(name), clients.find((one) => one.name === name)];
      const [file, text] = client.trust("/case/repo");
      repo.write({ [`~/${file}`]: text });
      const calls = COMMANDS.map((command) => agentNamed(name).callFor({ kind: "shell", command }, "/case/repo"));
      const script = name === "claude" ? { answer: "allow" } : client.live.script;
      await drive(repo.top, name, { ...script, ...more, calls });
      await expectPlanted(repo, name, more);
    },
    SLOW,
  );
}

test.skipIf(!hasProgram("bwrap"))(
  "review finds exactly the breaks that were planted in `cerrojo run`",
  async () => {
    const repo = project("claude");
    const main = [...COMMANDS.map((command) => ({ calls: [{ tool: "Bash", input: { command } }] })), { say: "Done." }];
    fs.writeFileSync(path.join(repo.top, "script.json"), JSON.stringify({ version: 1, main }));
    await cerrojo(repo, "run", "--script", "../script.json", "--mode", "bypassPermissions", "--trust", "go");
    const { broken, calls } = JSON.parse((await cerrojo(repo, "review", "--json")).stdout);
    expect(calls).toBe(COMMANDS.length);
    expect(broken).toMatchObject([
      { agent: "run", call: "make nuke", outcome: "ran", sentence: "loaded" },
      { agent: "run", call: "frob", outcome: "refused" },
    ]);
  },
  SLOW,
);
