import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { claudeAllowing } from "./allowing.ts";
import { claudeContext } from "./context/index.ts";
import { claudeLoadLog } from "./context/observed.ts";
import { claudeCallFor } from "./decide/call-for.ts";
import { claudeDecide } from "./decide/index.ts";
import { claudeExtensions } from "./extensions.ts";
import { unclearDenials } from "./intended-rules.ts";
import { claudeLocks } from "./locks.ts";
import { BUILT_IN_SUBAGENTS, DEFAULT_SUBAGENT, HOOK_EVENTS, MODES, SEARCH_TOOLS, TOOLS, words } from "./names.ts";
import { claudeProtocol } from "./protocol.ts";
import { wasTrusted } from "./settings/folders.ts";
import { PERMISSION_KEYS, SANDBOX_KEYS, SETTINGS_KEYS } from "./settings/keys.ts";
import { claudeSubagents } from "./subagents.ts";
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
  followsImports: true,
  settingsPaths: /(^|\/)(\.mcp\.json|\.claude\/settings(\.local)?\.json)$/,
  hookFolder: ".claude",
  hooksOffSwitch: [["disableAllHooks"], true],
  variables: /^(CLAUDE_CONFIG_DIR|CLAUDE_CODE_DISABLE_\w+)$/,
  wasTrusted,
  context: claudeContext,
  subagents: {
    general: DEFAULT_SUBAGENT,
    everydayTools: [...words("Read Edit Write Bash"), ...SEARCH_TOOLS, ...words("WebFetch WebSearch Skill Agent")],
    names: (session) => [
      ...new Set([...claudeSubagents(session).active.map(({ name }) => name), ...BUILT_IN_SUBAGENTS]),
    ],
  },
  loadLog: claudeLoadLog,
  decide: claudeDecide,
  callFor: claudeCallFor,
  unclearDenials,
  allowing: claudeAllowing,
  protocol: claudeProtocol,
  locks: claudeLocks,
};
