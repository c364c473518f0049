import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import type { Session } from "../session.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  filesIn,
  folderInHome,
  json,
  markedFolder,
  readConfig,
} from "../shared/config-file.ts";
import { misreadings } from "./misreadings.ts";

const HOOKS: ConfigFormat = { parse: json(), ifBroken: "runs none of its hooks", misreadings };
const SETTINGS: ConfigFormat = { ...HOOKS, ifBroken: "ignores all of it" };
const USER_SETTINGS: ConfigFormat = { ...SETTINGS, parse: json({ comments: true }) };
const BORROWED: ConfigFormat = { ...SETTINGS, misreadings: undefined };

export const copilotFolders = memoize((session: Session): { user: string | undefined; root: string } => ({
  user: folderInHome(session, ".copilot", "COPILOT_HOME"),
  root: markedFolder(session.host, session.cwd) ?? session.cwd,
}));

export const userFile = (session: Session, name: string): ConfigFile[] =>
  readConfig(session.host, below(copilotFolders(session).user, name), "user", USER_SETTINGS);

export const isBorrowed = ({ format }: ConfigFile): boolean => format === BORROWED;

/** Hook files and settings, in the order in which their hooks run. Claude Code's settings are among them. */
export const copilotFiles = memoize((session: Session): readonly ConfigFile[] => {
  const { host } = session;
  const { user, root } = copilotFolders(session);
  const hooksIn = (folder: string | undefined, scope: ConfigFile["scope"]): ConfigFile[] =>
    filesIn(host, folder, ".json").flatMap((path) => readConfig(host, path, scope, HOOKS));
  const settingsIn = (folder: string, format: ConfigFormat): ConfigFile[] => [
    ...readConfig(host, join(root, folder, "settings.json"), "project", format),
    ...readConfig(host, join(root, folder, "settings.local.json"), "local", format),
  ];
  const own = [...userFile(session, "settings.json"), ...hooksIn(below(user, "hooks"), "user")];
  if (session.untrusted) return own;
  return [
    ...own,
    ...hooksIn(join(root, ".github/hooks"), "project"),
    ...settingsIn(".claude", BORROWED),
    ...settingsIn(".github/copilot", SETTINGS),
  ];
});
