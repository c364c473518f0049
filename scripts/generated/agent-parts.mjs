import { existsSync, readdirSync } from "node:fs";
import { posix } from "node:path";

/** Reports name the agents in this order, and any others after them by name. The first is the default. */
const FIRST = ["claude", "codex", "gemini", "copilot", "cursor"];

/** Each part that an agent's folder may hold. The folder `NAME` exports it as `NAME` + `suffix`. */
const PARTS = [
  { part: "index.ts", suffix: "", file: "knowledge/agents/list.ts", list: "agents", type: ["Agent", "./agent.ts"] },
  {
    part: "checks/index.ts",
    suffix: "Checks",
    file: "analysis/checks/of-agents.ts",
    list: "agentChecks",
    type: ["AgentChecks", "./check.ts"],
  },
  {
    part: "checks/own-locks.ts",
    suffix: "OwnLocks",
    file: "analysis/checks/enforcement/of-agents.ts",
    list: "ownLocks",
    type: ["OwnLocks", "./ban.ts"],
  },
  {
    part: "driver.ts",
    suffix: "Client",
    file: "apps/real-clients/clients/all.ts",
    list: "clients",
    type: ["Client", "./client.ts"],
  },
  {
    part: "transcript.ts",
    suffix: "Transcripts",
    file: "knowledge/agents/transcript-formats.ts",
    list: "transcriptFormats",
    type: ["TranscriptFormat", "./transcript.ts"],
  },
];

/** For each part, the path and the text of the module that lists it. */
export function agentLists(root) {
  const folder = `${root}/src/knowledge/agents`;
  const all = [...new Set([...FIRST, ...readdirSync(folder).sort()])];
  return PARTS.map(({ part, suffix, file, list, type: [type, typeFile] }) => {
    const names = all.filter((name) => existsSync(`${folder}/${name}/${part}`));
    const toAgents = posix.relative(posix.dirname(file), "knowledge/agents") || ".";
    const lines = [
      "// Generated from the folders of src/knowledge/agents/ by scripts/generate.mjs.",
      ...names.map((name) => `import { ${name}${suffix} } from "${toAgents}/${name}/${part}";`),
      `import type { ${type} } from "${typeFile}";`,
      "",
      `export const ${list}: readonly ${type}[] = [${names.map((name) => name + suffix).join(", ")}];`,
    ];
    return [`src/${file}`, `${lines.join("\n")}\n`];
  });
}
