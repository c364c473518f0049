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
import { BUILT_IN_SUBAGENTS, DEFAULT_SUBAGENT, MODES, SEARCH_TOOLS, words } from "./names.ts";
import { claudeProtocol } from "./protocol.ts";
import { wasTrusted } from "./settings/folders.ts";
import { claudeSubagents } from "./subagents.ts";
import { claudeWrittenSettings } from "./written.ts";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  recordedWith: "2.1.328",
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
