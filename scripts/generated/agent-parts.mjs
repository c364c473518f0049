import { existsSync } from "node:fs";

/** A module that lists one optional part of each agent's folder. The agent `NAME` exports it as `NAME` + `suffix`. */
function listOf(root, agents, { part, suffix, toAgents, head, tail }) {
  const names = agents
    .map(({ name }) => name)
    .filter((name) => existsSync(`${root}/src/knowledge/agents/${name}/${part}`));
  return [
    "// Generated from src/knowledge/agents/ by scripts/generate.mjs.",
    ...names.map((name) => `import { ${name}${suffix} } from "${toAgents}/${name}/${part}";`),
    head,
    "",
    `${tail} = [${names.map((name) => name + suffix).join(", ")}];\n`,
  ].join("\n");
}

export const agentChecksModule = (root, agents) =>
  listOf(root, agents, {
    part: "checks/index.ts",
    suffix: "Checks",
    toAgents: "../../knowledge/agents",
    head: 'import type { AgentChecks } from "./check.ts";',
    tail: "export const agentChecks: readonly AgentChecks[]",
  });

export const clientsModule = (root, agents) =>
  listOf(root, agents, {
    part: "driver.ts",
    suffix: "Client",
    toAgents: "../../../knowledge/agents",
    head: 'import type { Client } from "./client.ts";',
    tail: "export const clients: readonly Client[]",
  });
