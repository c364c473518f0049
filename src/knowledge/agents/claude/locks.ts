import type { Policy, Rule } from "../../policy/policy.ts";
import type { Locks, Placement } from "../locks.ts";
import { frozenPaths, isAnchored, nativeForms } from "../native-rules.ts";
import { inGroup, registering } from "../shared/registering.ts";
import { withoutClashes } from "./clashes.ts";
import { intendedRules } from "./intended-rules.ts";
import { AFTER_CALL_EVENTS, BEFORE_CALL_EVENTS } from "./names.ts";
import { MANAGED } from "./settings/folders.ts";
import { ruleFile, SETTINGS_FILE } from "./templates.ts";

const listItems = (at: readonly string[], values: readonly string[]): Placement[] =>
  values.map((value) => ({ kind: "json-item", file: SETTINGS_FILE, at, value }));

/** Without a leading slash, `dir/**` would match at any depth. */
export const pathPermission = (tool: string, path: string): string =>
  `${tool}(${(isAnchored(path) && !/^~?\//.test(path) ? `/${path}` : path).replace(/[()\\]/g, "\\$&")})`;

/** Without a leading slash, `dir/**` would match at any depth. It goes after the `!` of an exception. */
function scopePattern(pattern: string): string {
  const [, negation = "", path = ""] = /^(!?)(.*)$/s.exec(pattern) ?? [];
  return negation + (isAnchored(path) ? path.replace(/^\/?/, "/") : path);
}

function permissionsFor(patterns: Rule["deny"]): string[] {
  const frozen = frozenPaths(patterns);
  // A Read rule also stops writes, so it needs a rule that forbids both.
  const hidden = nativeForms(patterns, "read").filter((path) => frozen.includes(path));
  return [
    ...nativeForms(patterns, "prefixes").map((command) => `Bash(${command} *)`),
    ...nativeForms(patterns, "commands").map((command) => `Bash(${command})`),
    ...hidden.map((path) => pathPermission("Read", path)),
    ...frozen.map((path) => pathPermission("Edit", path)),
    ...nativeForms(patterns, "hosts").map((host) => `WebFetch(domain:${host})`),
    ...nativeForms(patterns, "tools"),
  ];
}

function sandbox({ rules }: Policy): Placement[] {
  const denied = rules.filter((rule) => rule.unlessVia.length === 0).flatMap((rule) => rule.deny);
  // On Linux the sandbox takes no wildcards.
  const literal = (paths: readonly string[]): string[] =>
    paths
      .map((path) => path.replace(/\/(\*\*)?$/, ""))
      .filter((path) => !/[*?[]/.test(path))
      .map((path) => (path.startsWith("~/") ? path : `./${path.replace(/^\//, "")}`));
  return [
    { kind: "json-key", file: SETTINGS_FILE, at: ["sandbox", "enabled"], value: true },
    { kind: "json-key", file: SETTINGS_FILE, at: ["sandbox", "allowUnsandboxedCommands"], value: false },
    ...listItems(["sandbox", "filesystem", "denyRead"], literal(nativeForms(denied, "hidden"))),
    ...listItems(["sandbox", "filesystem", "denyWrite"], literal([".cerrojo", ...frozenPaths(denied)])),
    ...listItems(["sandbox", "network", "deniedDomains"], nativeForms(denied, "hosts")),
  ];
}

export const claudeLocks: Locks = {
  // Unlike an import in CLAUDE.md, a rule file also loads when the session starts in a subfolder.
  instructionFile: () => ".claude/rules/cerrojo.md",
  pointer: { file: "CLAUDE.md", text: "@AGENTS.md\n" },
  scopedRule: (name, scope, text) => ({ kind: "file", ...ruleFile(name, scope.map(scopePattern), text) }),
  nativeRules: (rule) =>
    (["deny", "ask"] as const).flatMap((list) => listItems(["permissions", list], permissionsFor(rule[list]))),
  withoutClashes,
  intendedRules,
  hooks: {
    projectFolder: { unix: "$CLAUDE_PROJECT_DIR", powerShell: "${env:CLAUDE_PROJECT_DIR}" },
    file: SETTINGS_FILE,
    userFile: SETTINGS_FILE,
    managed: { folder: MANAGED, file: "managed-settings.d/cerrojo.json" },
    switchedOffBy: /disableAllHooks\W{1,8}true/i,
    register: registering(
      { tool: BEFORE_CALL_EVENTS, after: AFTER_CALL_EVENTS, stop: ["Stop"] },
      ({ either }, timeout, moment) =>
        inGroup({ command: either, timeout, ...(moment === "tool" && { onFailure: "block" }) }),
    ),
  },
  sandbox,
  mcp: (value) => ({ kind: "json-key", file: ".mcp.json", at: ["mcpServers", "cerrojo"], value }),
  limit: "Have each teammate run `cerrojo init` once, or a start in a subfolder leaves theirs unguarded.",
};
