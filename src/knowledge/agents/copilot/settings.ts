import { type Host, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { basename, dirname, join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import type { Session } from "../session.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  folderInHome,
  json,
  markedFolder,
  readConfig,
  readConfigsIn,
} from "../shared/config-file.ts";
import type { HookDialect } from "../shared/handlers.ts";
import { words } from "../shared/words.ts";

const DIALECT: HookDialect = {
  // Its own names, then those of Claude Code that it also takes.
  events: words(`sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure permissionRequest
    agentStop subagentStart subagentStop errorOccurred preCompact notification preMcpToolCall userPromptTransformed
    postResult prePRDescription SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure
    PermissionRequest Stop SubagentStart SubagentStop ErrorOccurred PreCompact Notification`),
  types: ["command", "http", "prompt"],
  needsType: false,
  // The last three are VS Code's.
  commandKeys: ["bash", "command", "powershell", "exec", "linux", "osx", "windows"],
  systemKeys: { unix: ["bash", "command"], windows: ["powershell", "command"] },
  layout: "either",
  dropsFileFor: ["no-list"],
  ifBadHandler: "skips this hook",
  ifNoList: "runs none of this file's hooks",
};

export const HOOKS: ConfigFormat = { parse: json(), ifBroken: "runs none of its hooks", hooks: DIALECT };
const SETTINGS: ConfigFormat = { ...HOOKS, ifBroken: "ignores all of it" };
const USER_SETTINGS: ConfigFormat = { ...SETTINGS, parse: json({ comments: true }) };
const BORROWED: ConfigFormat = { ...SETTINGS, hooks: undefined };

export const copilotFolders = memoize((session: Session): { user: string | undefined; root: string } => ({
  user: folderInHome(session, ".copilot", "COPILOT_HOME"),
  root: markedFolder(session.host, session.cwd) ?? session.cwd,
}));

export const userFile = (session: Session, name: string): ConfigFile[] =>
  readConfig(session.host, below(copilotFolders(session).user, name), "user", USER_SETTINGS);

export const isBorrowed = ({ format }: ConfigFile): boolean => format === BORROWED;

/** Copilot also runs the hook files in subfolders. Other JSON there, such as a script's own settings, is left out. */
const hookFilesBelow = (host: Host, folder: string): string[] =>
  [...walk(host, folder, { enter: (path) => basename(path) !== "node_modules" })].filter(
    (path) => path.endsWith(".json") && (dirname(path) === folder || readText(host, path)?.includes('"hooks"')),
  );

/** Hook files and settings, in the order in which their hooks run. Claude Code's settings are among them. */
export const copilotFiles = memoize((session: Session): readonly ConfigFile[] => {
  const { host } = session;
  const { user, root } = copilotFolders(session);
  const settingsIn = (folder: string, format: ConfigFormat): ConfigFile[] => [
    ...readConfig(host, join(root, folder, "settings.json"), "project", format),
    ...readConfig(host, join(root, folder, "settings.local.json"), "local", format),
  ];
  const own = [
    ...userFile(session, "settings.json"),
    ...readConfigsIn(host, below(user, "hooks"), ".json", "user", HOOKS),
  ];
  if (session.untrusted) return own;
  return [
    ...own,
    ...hookFilesBelow(host, join(root, ".github/hooks")).flatMap((path) => readConfig(host, path, "project", HOOKS)),
    ...settingsIn(".claude", BORROWED),
    ...settingsIn(".github/copilot", SETTINGS),
  ];
});
