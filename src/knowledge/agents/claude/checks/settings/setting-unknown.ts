import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { renameJsonKey } from "../../../../../analysis/checks/json-repairs.ts";
import { valueAt } from "../../../../../syntax/formats/json.ts";
import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { words } from "../../../shared/words.ts";
import { HOOK_EVENTS, TOOLS } from "../../names.ts";
import { placeIn, type SettingsFile, settingsFiles } from "../../settings/files.ts";
import { PERMISSION_KEYS, SANDBOX_KEYS, SETTINGS_KEYS } from "../../settings/keys.ts";
import { isCommentKey, squeezed } from "../names.ts";

const keysUnder = (prefix: string): string[] =>
  SANDBOX_KEYS.filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length).split(".")[0] ?? "");

const SECTIONS: readonly (readonly [path: readonly string[], keys: readonly string[]])[] = [
  [[], SETTINGS_KEYS],
  [["permissions"], PERMISSION_KEYS],
  [["sandbox"], keysUnder("")],
  [["sandbox", "filesystem"], keysUnder("filesystem.")],
  [["sandbox", "network"], keysUnder("network.")],
];

/** Keys that people write, from older clients, other tools or a model's guess, and where each thing really goes. */
const ELSEWHERE: ReadonlyMap<string, string> = new Map(
  Object.entries({
    "allowedTools allowedCommands allowedPaths allowTools autoApprove alwaysAllow autoAccept":
      "remove it, and list what may run unasked in `permissions.allow`.",
    "disallowedTools deniedTools blockedTools blockedCommands deniedCommands denyTools block blocked disallow":
      "list them in `permissions.deny`.",
    "tools bash": "write rules under `permissions`.",
    "ignorePatterns ignore exclude excludePatterns ignorePaths": "add `Read(…)` rules to `permissions.deny`.",
    "permissionMode mode": "set `permissions.defaultMode`.",
    "mcpServers mcp": "move the servers to .mcp.json.",
    "rules instructions customInstructions systemPrompt context contextFiles projectContext conventions guidelines":
      "put the text in CLAUDE.md, or import files there with `@path`.",
    "commands customCommands slashCommands skills agents subagents":
      "remove it. Claude Code finds these as files in .claude/commands, .claude/skills and .claude/agents.",
    plugins: "name them in `enabledPlugins`, as `plugin@marketplace`.",
    "environment environmentVariables envVars": "name it `env`.",
    "defaultModel preferredModel": "name it `model`.",
    "temperature maxTokens": "remove it.",
  }).flatMap(([keys, fix]) => words(keys).map((key) => [key.toLowerCase(), fix] as const)),
);

/** Nobody expects these to set anything. The client once kept `feedbackSurveyState` here itself. */
const isMetadata = (key: string): boolean =>
  isCommentKey(key) || /^(description|name|version|feedbackSurveyState)s?$/i.test(key);

const LOOKS_LIKE_LOCK = /deny|denied|allow|block|protect|forbid|restrict|permission|hook/i;

function properPlace(section: readonly string[], key: string): string | undefined {
  if (section.length === 0 && PERMISSION_KEYS.includes(key)) return "move it into `permissions`.";
  if (section.length === 0 && HOOK_EVENTS.includes(key)) return "move it into `hooks`.";
  if (section[0] === "sandbox") {
    const full = SANDBOX_KEYS.find((known) => known.endsWith(`.${key}`));
    return full && `move it to \`sandbox.${full}\`.`;
  }
  if (section.length > 0 && SETTINGS_KEYS.includes(key)) return "move it to the top level of the file.";
  return ELSEWHERE.get(squeezed(key));
}

function claimFor(file: SettingsFile, section: readonly string[], key: string, known: readonly string[]): Claim {
  const path = [...section, key];
  const at = placeIn(file, path);
  const message = `\`${path.join(".")}\` has no effect: Claude Code has no such setting.`;
  // Whoever made up one setting mostly made up the others in that file too.
  const madeUp = { at, message, cause: file.path, change: "rewrite the settings" };
  const tool =
    section[0] === "permissions" ? TOOLS.find((name) => name.toLowerCase() === key.toLowerCase()) : undefined;
  if (tool) return { ...madeUp, fix: `name \`${tool}\` in a rule of the \`allow\`, \`ask\` or \`deny\` list.` };
  const place = properPlace(section, key);
  const isInPermissionsToo =
    JSON.stringify(valueAt(file.value, ["permissions", key])) === JSON.stringify(valueAt(file.value, path));
  if (section.length === 0 && isInPermissionsToo)
    return { at, message, severity: "info", fix: `remove it. \`permissions.${key}\` already does the job.` };
  const isRealKey = [...PERMISSION_KEYS, ...SETTINGS_KEYS, ...HOOK_EVENTS].includes(key);
  if (place && isRealKey)
    return {
      at,
      message: `\`${path.join(".")}\` has no effect: Claude Code does not look for it at this level.`,
      fix: place,
      cause: file.path,
    };
  if (place) return { ...madeUp, fix: place };
  const nearest = nearestName(key, known);
  // A rename could grant something, or give a known key a value for which the client ignores the file.
  const isSafe = (nearest === "deny" || nearest === "ask") && Array.isArray(valueAt(file.value, path));
  if (nearest)
    return {
      at,
      message,
      fix: `name it \`${nearest}\`.`,
      repairs: isSafe ? renameJsonKey(file, path, nearest) : undefined,
    };
  // No client version has a key in this style. The team's scripts may read it, unless it looks like a restriction.
  if (/[-_ ]|^[A-Z]/.test(key) && LOOKS_LIKE_LOCK.test(key))
    return { ...madeUp, fix: "write it as rules under `permissions`, or as a hook." };
  return {
    at,
    severity: "info",
    message: `\`${path.join(".")}\` is not among the Claude Code settings that cerrojo knows.`,
    fix: "remove it, unless it is for a newer client or another tool.",
    cause: file.path,
  };
}

export const settingUnknown = defineCheck({
  code: "setting-unknown",
  severity: "warning",
  what: "A settings key is misspelt, is at the wrong level, or belongs to another tool. A key that is merely unfamiliar is only a suggestion, since a newer client may know it.",
  why: "Claude Code silently skips such a key, so what it seems to set or forbid is not in force.",
  fix: "Use the name and the place that the finding gives.",
  *find(project) {
    for (const file of settingsFiles(project.session)) {
      for (const [section, known] of SECTIONS) {
        for (const key of Object.keys(fieldsOf(valueAt(file.value, section)))) {
          const voidsFile = file.problems.some(({ path }) => path.join() === [...section, key].join());
          if (!known.includes(key) && !isMetadata(key) && !voidsFile) yield claimFor(file, section, key, known);
        }
      }
    }
  },
  fires: {
    "deny outside permissions": withSettings({ deny: ["Bash(rm *)"] }),
    "beside the correct key, as info": withSettings({ defaultMode: "plan", permissions: { defaultMode: "plan" } }),
    "wrong case": withSettings({ permissions: { Deny: ["Bash(rm *)"] } }),
    "a made-up lock": withSettings({ protected_paths: ["migrations"] }),
    "the team's own key, as info": withSettings({ workflow_version: 2 }),
    "a tool for a key": withSettings({ permissions: { edit: "allow" } }),
    "an option of the command line": withSettings({ allowedTools: ["Edit"] }),
    "a sandbox key one level up": withSettings({ sandbox: { allowedDomains: ["example.com"] } }),
  },
  quiet: {
    "known keys": withSettings({ model: "opus", sandbox: { enabled: true, network: { allowedDomains: [] } } }),
    "the client's own record": withSettings({ feedbackSurveyState: { lastShownTime: 1 } }),
    "keys used as comments": withSettings({ _comment: "Ours.", "//": "Ours.", description: "Ours." }),
  },
});
