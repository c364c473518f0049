import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { words } from "../../../shared/words.ts";
import { placeIn, settingsFiles } from "../../settings/files.ts";

/** The documented variables that projects set. The client reads many more. */
const VARIABLES = [
  ...words(`
    ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_DEFAULT_HAIKU_MODEL
    ANTHROPIC_DEFAULT_OPUS_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_MODEL ANTHROPIC_SMALL_FAST_MODEL
    API_TIMEOUT_MS BASH_DEFAULT_TIMEOUT_MS BASH_MAX_OUTPUT_LENGTH BASH_MAX_TIMEOUT_MS CLAUDE_AUTOCOMPACT_PCT_OVERRIDE
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR DISABLE_AUTOUPDATER DISABLE_AUTO_COMPACT DISABLE_COST_WARNINGS
    DISABLE_ERROR_REPORTING DISABLE_INTERLEAVED_THINKING DISABLE_PROMPT_CACHING DISABLE_TELEMETRY
    ENABLE_CLAUDEAI_MCP_SERVERS ENABLE_PROMPT_CACHING_1H ENABLE_TOOL_SEARCH MAX_MCP_OUTPUT_TOKENS MAX_THINKING_TOKENS
    MCP_TIMEOUT MCP_TOOL_TIMEOUT SLASH_COMMAND_TOOL_CHAR_BUDGET TASK_MAX_OUTPUT_LENGTH USE_BUILTIN_RIPGREP`),
  ...words(`
    ADDITIONAL_DIRECTORIES_CLAUDE_MD ATTRIBUTION_HEADER AUTO_COMPACT_WINDOW DISABLE_1M_CONTEXT DISABLE_ADAPTIVE_THINKING
    DISABLE_AUTO_MEMORY DISABLE_BACKGROUND_TASKS DISABLE_EXPERIMENTAL_BETAS DISABLE_FEEDBACK_SURVEY
    DISABLE_GIT_INSTRUCTIONS DISABLE_NONESSENTIAL_TRAFFIC DISABLE_TERMINAL_TITLE DISABLE_THINKING EFFORT_LEVEL
    ENABLE_PROMPT_SUGGESTION ENABLE_TASKS ENABLE_TELEMETRY EXPERIMENTAL_AGENT_TEAMS FILE_READ_MAX_OUTPUT_TOKENS
    FORK_SUBAGENT MAX_CONTEXT_TOKENS MAX_OUTPUT_TOKENS MAX_RETRIES MAX_TOOL_USE_CONCURRENCY NO_FLICKER SUBAGENT_MODEL
    SUBPROCESS_ENV_SCRUB TASK_LIST_ID USE_BEDROCK USE_FOUNDRY USE_POWERSHELL_TOOL USE_VERTEX`).map(
    (name) => `CLAUDE_CODE_${name}`,
  ),
];

const stemOf = (name: string): string => name.replace(/^CLAUDE_(CODE_)?/, "").replace(/_MS$/, "");
const BY_STEM = new Map(VARIABLES.map((name) => [stemOf(name), name]));

function meantBy(name: string): string | undefined {
  if (VARIABLES.includes(name) || name.startsWith("API_")) return undefined;
  // Without the prefix, a short name such as MAX_RETRIES may well be for the project's own programs.
  const isForTheClient = /^(CLAUDE|BASH)_/.test(name) || stemOf(name).split("_").length > 2;
  const stem = isForTheClient ? nearestName(stemOf(name), BY_STEM.keys()) : undefined;
  return stem ? BY_STEM.get(stem) : nearestName(name, VARIABLES);
}

export const envVariableMisspelt = defineCheck({
  code: "env-variable-misspelt",
  severity: "warning",
  what: "A name under `env` is a letter or a prefix away from a variable that Claude Code reads.",
  why: "The variable is set, nothing reads it, and the client keeps its default.",
  fix: "Use the name that the finding gives.",
  *find(project) {
    for (const file of settingsFiles(project.session)) {
      const names = Object.keys(fieldsOf(file.value.env));
      for (const name of names) {
        const meant = meantBy(name);
        if (!meant || names.includes(meant)) continue;
        yield {
          at: placeIn(file, ["env", name]),
          message: `Claude Code does not read ${name}, so this setting has no effect.`,
          fix: `name it \`${meant}\`.`,
        };
      }
    }
  },
  fires: {
    "a letter missing": withSettings({ env: { MAX_THINKING_TOKEN: "8000" } }),
    "a prefix too many": withSettings({ env: { CLAUDE_CODE_AUTOCOMPACT_PCT_OVERRIDE: "70" } }),
  },
  quiet: {
    "the project's own": withSettings({ env: { NODE_ENV: "test", MAX_RETRIES: "3", API_TIMEOUT: "5" } }),
    "a newer variable": withSettings({ env: { CLAUDE_CODE_DISABLE_MOUSE: "1", BASH_MAX_TIMEOUT_MS: "1" } }),
  },
});
