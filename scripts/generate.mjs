// node scripts/generate.mjs [--check]
// Writes the files that are made from the code. With --check it writes nothing, and fails if one is out of date.

import fs from "node:fs";
import path from "node:path";
import { agentLists } from "./generated/agent-parts.mjs";
import { checksPage } from "./generated/checks-page.mjs";
import { commandsPage } from "./generated/commands-page.mjs";
import { effectsPage } from "./generated/effects-page.mjs";
import { knownAgentsModule } from "./generated/known-agents.mjs";
import { exportsOf } from "./source.mjs";

const root = path.resolve(import.meta.dirname, "..");

function keep(file, text) {
  if (!process.argv.includes("--check")) fs.writeFileSync(path.join(root, file), text);
  else if (fs.readFileSync(path.join(root, file), "utf8") !== text) {
    console.error(`${file} is out of date. Run: node scripts/generate.mjs`);
    process.exitCode = 1;
  }
}

// These come first, since the rest is built with them.
for (const [file, text] of agentLists(root)) keep(file, text);
const { agents } = await exportsOf("agents", "knowledge/agents/list");
keep("src/knowledge/policy/known-agents.ts", knownAgentsModule(agents));

const code = await exportsOf(
  "documented",
  "analysis/checks/all",
  "apps/cli/command-table",
  "apps/cli/program",
  "knowledge/policy/json-schema",
);
keep("schema/cerrojo.schema.json", `${JSON.stringify(code.policyJsonSchema(), null, 2)}\n`);
keep("docs/checks.md", checksPage(code.checks));
keep("docs/commands.md", await commandsPage(code.commandTable, code.programFor));
const { effectModules } = await exportsOf("effects", "knowledge/policy/match");
keep("docs/policy-effects.md", effectsPage(effectModules));
