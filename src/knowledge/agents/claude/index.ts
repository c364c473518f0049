import type { Agent } from "../agent.ts";
import { hasAnyOf } from "../shared/context-files.ts";
import { claudeContext } from "./context/index.ts";
import { claudeLoadLog } from "./context/observed.ts";
import { claudeCallFor } from "./decide/call-for.ts";
import { claudeDecide } from "./decide/index.ts";
import { claudeLocks } from "./locks.ts";
import { MODES } from "./names.ts";
import { claudeProtocol } from "./protocol.ts";
import { claudeWrittenSettings } from "./written.ts";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  recordedWith: "2.1.328",
  modes: MODES,
  isUsedIn: hasAnyOf("CLAUDE.md", "CLAUDE.local.md", ".claude"),
  ownPaths: /(^|\/)(\.claude[\w-]*(\/|$)|CLAUDE[\w.]*\.md$|\.mcp\.json$)/,
  instructionPlaces: [
    [/(?:^|\/)\.claude\/rules\/.+\.md$/, "rule"],
    [/(?:^|\/)\.claude\/agents\/.+\.md$/, "subagent"],
    [/(?:^|\/)\.claude\/commands\/.+\.md$/, "command"],
    [/(?:^|\/)\.claude\/skills\/[^/]+\/SKILL\.md$/, "skill"],
    [/(?:^|\/)(?:\.claude\/CLAUDE|CLAUDE|CLAUDE\.local)\.md$/, "instructions"],
  ],
  writtenSettings: claudeWrittenSettings,
  context: claudeContext,
  showsSubagentsAndCompaction: true,
  loadLog: claudeLoadLog,
  decide: claudeDecide,
  callFor: claudeCallFor,
  protocol: claudeProtocol,
  locks: claudeLocks,
};
