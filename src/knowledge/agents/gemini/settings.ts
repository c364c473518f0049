import { absolutePath } from "../../../host/home.ts";
import { memoize } from "../../../host/lazy.ts";
import { dirname, foldersDown, isInside, join, relative, resolve } from "../../../host/paths.ts";
import type { SystemFolder } from "../../../host/system-folder.ts";
import { type Place, startOf } from "../../../syntax/formats/place.ts";
import type { Session } from "../session.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  folderInHome,
  isListedIn,
  json,
  managedFolderOf,
  markedFolder,
  pooled,
  readConfig,
  setting,
} from "../shared/config-file.ts";
import type { Message } from "../shared/message.ts";
import { says } from "./messages.ts";
import { HOOKS, misreadings } from "./misreadings.ts";

/** Where an organisation's files are. */
export const MANAGED: SystemFolder = {
  linux: "/etc/gemini-cli",
  macos: "/Library/Application Support/GeminiCli",
  windows: "/C:/ProgramData/gemini-cli",
};

const IN_POLICY = "Write it as a rule in a policy file, and name that file's folder in `policyPaths`.";
/** Keys of the flat format that early versions had, and a common slip. */
const FORMER_KEYS = {
  contextFileName: "context.fileName",
  "context.filename": "context.fileName",
  coreTools: "tools.core",
  allowedTools: "tools.allowed",
  excludeTools: "tools.exclude",
  allowMCPServers: "mcp.allowed",
  excludeMCPServers: "mcp.excluded",
};
const SETTINGS: ConfigFormat = {
  parse: json({ comments: true }),
  ifBroken: "does not start",
  hooks: HOOKS,
  serversKey: "mcpServers",
  misreadings,
  strayKeys: [
    [["permissions"], IN_POLICY],
    ...Object.entries(FORMER_KEYS).map(([key, now]) => [key.split("."), `Move it to \`${now}\`.`] as const),
  ],
};

interface GeminiSetup {
  readonly user: string | undefined;
  readonly managed: string;
  readonly isTrusted: boolean;
  /** The weakest first. */
  readonly settings: readonly ConfigFile[];
  /** The start folder, and those that the settings add. */
  readonly workspace: readonly string[];
}

/** The longest entry that covers the folder decides. */
function isTrustedBy(session: Session, user: string | undefined, own: readonly ConfigFile[]): boolean {
  const { host, cwd } = session;
  const forced = host.env.GEMINI_CLI_TRUST_WORKSPACE;
  if (forced === "true" || forced === "false") return forced === "true";
  if (setting(own, "security", "folderTrust", "enabled")?.value === false) return true;
  const [answers] = readConfig(host, below(user, "trustedFolders.json"), "user", SETTINGS);
  const [, answer] =
    Object.entries(answers?.value ?? {})
      .filter(([path, level]) => isInside(resolve(cwd, path, level === "TRUST_PARENT" ? ".." : "."), cwd))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return answer === undefined ? !session.untrusted : answer !== "DO_NOT_TRUST";
}

/** A project's settings are read from the start folder only. */
export const geminiSetup = memoize((session: Session): GeminiSetup => {
  const { host, cwd } = session;
  const user = below(folderInHome(session, ".", "GEMINI_CLI_HOME"), ".gemini");
  const managed = managedFolderOf(session, MANAGED);
  const system = host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(managed, "settings.json");
  const under = [
    ...readConfig(host, join(dirname(system), "system-defaults.json"), "managed", SETTINGS),
    ...readConfig(host, below(user, "settings.json"), "user", SETTINGS),
  ];
  const over = readConfig(host, resolve(cwd, system), "managed", SETTINGS);
  const isTrusted = isTrustedBy(session, user, [...under, ...over]);
  const isOwn = isTrusted && join(cwd, ".gemini") !== user;
  const project = isOwn ? readConfig(host, join(cwd, ".gemini/settings.json"), "project", SETTINGS) : [];
  const settings = [...under, ...project, ...over];
  const added = pooled(settings, "context", "includeDirectories").map(({ text }) => absolutePath(host, cwd, text));
  return { user, managed, isTrusted, settings, workspace: [cwd, ...added] };
});

const CLOSED_NAME = /^(?:\.git|\.env|node_modules)$/i;

/** Why the file tools refuse a path whatever the policy says. */
export function pathRefusal(
  session: Session,
  path: string,
  forRead: boolean,
): { why: Message; at?: Place } | undefined {
  const { host, cwd } = session;
  const { workspace, settings } = geminiSetup(session);
  const real = host.realPath(path) ?? path;
  const home = workspace.find((folder) => isInside(folder, real));
  if (home === undefined) return { why: says.outsideWorkspace };
  const closed = relative(home, real)
    .split("/")
    .find((name) => CLOSED_NAME.test(name));
  if (closed) return { why: says.closedName(closed) };
  if (!forRead) return undefined;

  const respects = (key: string): boolean => setting(settings, "context", "fileFiltering", key)?.value !== false;
  const usesGit = respects("respectGitIgnore") && markedFolder(host, cwd) !== undefined;
  const lists = [
    ...(usesGit ? foldersDown(cwd, dirname(path)).map((folder) => join(folder, ".gitignore")) : []),
    ...(respects("respectGeminiIgnore") ? [join(cwd, ".geminiignore")] : []),
  ];
  const list = lists.find((file) => isListedIn(host, file, path));
  return list === undefined ? undefined : { why: says.ignored, at: startOf(list) };
}
