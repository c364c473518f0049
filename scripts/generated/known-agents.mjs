const list = (items) => `[\n${[...new Set(items)].map((item) => `  ${JSON.stringify(item)},\n`).join("")}]`;

const hookFiles = ({ protocol, locks: { hooks } }) =>
  hooks ? [hooks.file, hooks.userFile, ...(protocol?.registration ?? []), ...(hooks.switchedOffIn ?? [])] : [];

export const knownAgentsModule = (
  agents,
) => `// Generated from src/knowledge/agents/ by scripts/generate.mjs: the guard reads a policy without loading any agent.

export const AGENT_NAMES = ${list(agents.map(({ name }) => name))} as const;

/** The files, from the project or from HOME, in which an agent is told to run the guard, or told not to. */
export const HOOK_FILES = ${list(agents.flatMap(hookFiles))};
`;
