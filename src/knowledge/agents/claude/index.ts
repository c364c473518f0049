import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { words } from "../shared/words.ts";
import { claudeAllowing } from "./allowing.ts";
import { MAX_LOADED_BYTES } from "./context/admission.ts";
import { ON_DEMAND_CHARACTERS } from "./context/cut.ts";
import { isLoadableType } from "./context/import-target.ts";
import { claudeContext } from "./context/index.ts";
import { FINAL_PUNCTUATION } from "./context/loader.ts";
import { claudeLoadLog } from "./context/observed.ts";
import { claudeCallFor } from "./decide/call-for.ts";
import { claudeDecide } from "./decide/index.ts";
import { claudeExtensions } from "./extensions.ts";
import { unclearDenials } from "./intended-rules.ts";
import { claudeLocks } from "./locks.ts";
import { DEFAULT_SUBAGENT, HOOK_EVENTS, MODES, SEARCH_TOOLS, TOOLS } from "./names.ts";
import { claudeProtocol } from "./protocol.ts";
import { shareablePart, wasTrusted } from "./settings/client-state.ts";
import { PERMISSION_KEYS, SANDBOX_KEYS, SETTINGS_KEYS } from "./settings/keys.ts";
import { subagentNames } from "./subagents.ts";
import { SETTINGS_FILE } from "./templates.ts";
import { claudeWrittenSettings } from "./written.ts";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  recordedWith: "2.1.358",
  knownNames: {
    events: HOOK_EVENTS,
    settings: [
      ...SETTINGS_KEYS,
      ...PERMISSION_KEYS.map((key) => `permissions.${key}`),
      ...SANDBOX_KEYS.map((key) => `sandbox.${key}`),
    ],
    tools: TOOLS,
    modes: MODES,
  },
  modes: MODES,
  isUsedIn: hasAnyOf("CLAUDE.md", "CLAUDE.local.md", ".claude"),
  ownPaths: /(^|\/)(\.claude[\w-]*(\/|$)|CLAUDE[\w.]*\.md$|\.mcp\.json$)/,
  userInstructions: [".claude/rules/cerrojo.md"],
  instructionPlaces: [
    [/(?:^|\/)\.claude\/rules\/.+\.md$/, "rule"],
    [/(?:^|\/)\.claude\/agents\/.+\.md$/, "subagent"],
    [/(?:^|\/)\.claude\/commands\/.+\.md$/, "command"],
    [/(?:^|\/)\.claude\/skills\/[^/]+\/SKILL\.md$/, "skill"],
    [/(?:^|\/)(?:\.claude\/CLAUDE|CLAUDE|CLAUDE\.local)\.md$/, "instructions"],
  ],
  writtenSettings: claudeWrittenSettings,
  sandboxLists: {
    closing: /^sandbox\.(filesystem|network)\.(ask|deny|denyRead|denyWrite|deniedDomains)$/,
    opening: /^sandbox\.(filesystem|network)\.(allow|allowRead|allowWrite|allowedDomains)$/,
  },
  extensions: claudeExtensions,
  loading: {
    maxBytes: MAX_LOADED_BYTES,
    onDemandCharacters: ON_DEMAND_CHARACTERS.usual,
    canImport: isLoadableType,
    keptPunctuation: { version: "2.1.328", pattern: FINAL_PUNCTUATION },
  },
  teamFiles: ["CLAUDE.md", ".claude/CLAUDE.md"],
  misnamings: [
    [/^claude\.md$/i, "CLAUDE.md"],
    [/^\.claude\/claude\.md$/i, ".claude/CLAUDE.md"],
    [/^(?:\.claude\/)?claude[.-]local\.md$/i, "CLAUDE.local.md"],
    [/^\.claude$/i, ".claude"],
    [/^\.claude\/(?:sub-?agents?|agent)$/, ".claude/agents"],
    [/^\.claude\/(command|rule|skill)$/, ".claude/$1s"],
    [/^\.mcp\.json$/i, ".mcp.json"],
    [/^(\.claude\/(?:agents|commands)\/.+)\.md$/i, "$1.md"],
  ],
  statesRules: /\/CLAUDE(\.\w+)?\.md$|\/\.claude\/(rules|policies)\//,
  personalPaths: /(^|\/)CLAUDE\.local\.md$/,
  credentials: "~/.claude/.credentials.json",
  startFolderSettings: SETTINGS_FILE,
  settingsPaths: /(^|\/)(\.mcp\.json|\.claude\/settings(\.local)?\.json)$/,
  hookFolder: ".claude",
  hooksOffSwitch: [["disableAllHooks"], true],
  variables: /^(CLAUDE_CONFIG_DIR|CLAUDE_CODE_DISABLE_\w+)$/,
  wasTrusted,
  shareablePart,
  context: claudeContext,
  subagents: {
    general: DEFAULT_SUBAGENT,
    everydayTools: [...words("Read Edit Write Bash"), ...SEARCH_TOOLS, ...words("WebFetch WebSearch Skill Agent")],
    names: subagentNames,
  },
  loadLog: claudeLoadLog,
  decide: claudeDecide,
  callFor: claudeCallFor,
  unclearDenials,
  allowing: claudeAllowing,
  protocol: claudeProtocol,
  locks: claudeLocks,
};
