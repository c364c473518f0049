import { memoize } from "../../../host/lazy.ts";
import { ancestors, dirname, foldersDown, join } from "../../../host/paths.ts";
import type { SystemFolder } from "../../../host/system-folder.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import type { Scope } from "../context.ts";
import type { Session } from "../session.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  folderInHome,
  managedFolderOf,
  markedFolder,
  readConfig,
  type Setting,
  setting,
  toml,
} from "../shared/config-file.ts";
import { folderKey } from "../shared/folder-names.ts";
import type { HookDialect } from "../shared/handlers.ts";
import { words } from "../shared/words.ts";
import { misreadings } from "./misreadings.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/codex",
  macos: "/etc/codex",
  windows: "/C:/ProgramData/OpenAI/Codex",
};

/** One malformed hook costs the whole file. `ifMalformed` says so, and follows the client's name. */
export const hookDialect = (ifMalformed: string): HookDialect => ({
  events: words(`SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
    SubagentStart SubagentStop Stop SessionEnd Interrupt PreModelRequest PostModelRequest`),
  types: ["command", "prompt", "agent", "mcp_tool"],
  needsType: true,
  commandKeys: ["command"],
  systemKeys: { unix: ["command"], windows: ["commandWindows", "command_windows", "command"] },
  layout: "grouped",
  setsNoVariable: true,
  dropsFileFor: ["bad-handler", "no-list"],
  ifBadHandler: ifMalformed,
  ifNoList: ifMalformed,
});

const IN_RULES = "Write it as a `prefix_rule` in a file in .codex/rules/.";
const CONFIG: ConfigFormat = {
  parse: toml,
  ifBroken: "does not start",
  hooks: hookDialect("does not start"),
  serversKey: "mcp_servers",
  misreadings,
  strayKeys: ["deny", "allow", "ask"].map((list) => [["permissions", list], IN_RULES]),
};

interface CodexSetup {
  readonly user: string | undefined;
  /** From the project's root down to the start folder. */
  readonly folders: readonly string[];
  /** The line with which the user marked the folder as untrusted. */
  readonly distrust: Setting | undefined;
  readonly isTrusted: boolean;
  /** The folders whose configuration, rules and hooks count, the weakest first. */
  readonly layers: readonly (readonly [folder: string, scope: Scope])[];
  readonly config: readonly ConfigFile[];
}

export const codexHome = (session: Session): string | undefined => folderInHome(session, ".codex", "CODEX_HOME");

export const codexSetup = memoize((session: Session): CodexSetup => {
  const { host, cwd } = session;
  const [user, managed] = [codexHome(session), managedFolderOf(session, MANAGED)];
  const configIn = (folder: string | undefined, scope: Scope): ConfigFile[] =>
    readConfig(host, below(folder, "config.toml"), scope, CONFIG);
  const own = [...configIn(managed, "managed"), ...configIn(user, "user")];
  const markers = setting(own, "project_root_markers");
  const root = markedFolder(host, cwd, markers && stringsOf(markers.value)) ?? cwd;
  const folders = foldersDown(root, cwd);

  const repository = host.repository(cwd);
  const trustOf = (folder: string): Setting | undefined =>
    setting(own, "projects", folderKey(folder, ...own.map(({ value }) => value?.projects)), "trust_level");
  const covering = [cwd, root, ...(repository ? [repository.root, dirname(repository.commonDir)] : [])];
  const answer = covering.map(trustOf).find(Boolean);
  // Trust in a folder above the project does not reach down into it.
  const isTrusted = answer ? answer.value === "trusted" : !session.untrusted && !ancestors(root).some(trustOf);
  const project = folders.map((folder) => join(folder, ".codex")).filter((folder) => isTrusted && folder !== user);
  return {
    user,
    folders,
    distrust: answer?.value === "untrusted" ? answer : undefined,
    isTrusted,
    layers: [
      [managed, "managed"],
      ...(user ? [[user, "user"] as const] : []),
      ...project.map((folder) => [folder, "project"] as const),
    ],
    config: [...own, ...project.flatMap((folder) => configIn(folder, "project"))],
  };
});
