const list = (items) => `[\n${[...new Set(items)].map((item) => `  ${item},\n`).join("")}]`;
const texts = (items) => list(items.map((item) => JSON.stringify(item)));

const hookFiles = ({ protocol, locks: { hooks } }) =>
  hooks ? [hooks.file, hooks.userFile, ...(protocol?.registration ?? []), ...(hooks.switchedOffIn ?? [])] : [];

export const knownAgentsModule = (
  agents,
) => `// Generated from src/knowledge/agents/ by scripts/generate.mjs: the guard reads a policy without loading any agent.

export const AGENT_NAMES = ${texts(agents.map(({ name }) => name))} as const;

/** The agent that we assume where a person names none. */
export const DEFAULT_AGENT: string = ${JSON.stringify(agents[0].name)};

/** The files, from the project or from HOME, in which an agent is told to run the guard, or told not to. */
export const HOOK_FILES = ${texts(agents.flatMap(hookFiles))};

export const HOOK_OFF_SWITCHES = ${list(agents.flatMap(({ locks }) => locks.hooks?.switchedOffBy?.toString() ?? []))};

export const AGENT_CREDENTIALS = ${texts(agents.flatMap(({ credentials }) => credentials ?? []))};

export const AGENT_RULE_FILES = /${agents.flatMap(({ statesRules }) => statesRules?.source ?? []).join("|")}/i;
`;
