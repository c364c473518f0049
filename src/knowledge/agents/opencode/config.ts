import { type Host, isFolder } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { ancestors, foldersDown, join, relative, resolve } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { readFrontmatter } from "../../../syntax/markdown/frontmatter.ts";
import type { Scope } from "../context.ts";
import type { Session } from "../session.ts";
import { below, type ConfigFile, type ConfigFormat, folderInHome, json, readConfig } from "../shared/config-file.ts";
import { type Generation, installedGeneration } from "./generation.ts";
import { misreadings } from "./misreadings.ts";
import { blocksOf } from "./rules.ts";

const lenientJson = json({ comments: true, trailingCommas: true, byteOrderMark: true });

const SETTINGS: ConfigFormat = {
  // The client fills these in before it parses, so they may stand without quotes.
  parse: (text) => lenientJson(text.replace(/(?<="\s{0,9}:\s{0,9})\{(?:env|file):[^}\n]+\}/g, "0")),
  ifBroken: "does not start (version 1), or goes on without its rules (version 2)",
  strayKeys: [
    ...["mcpServers", "mcp_servers", "servers"].map(
      (key) => [[key], "Put the servers under `mcp`, each with a `type`."] as const,
    ),
    [["hooks"], "Write a plugin in .opencode/plugins/."],
  ],
  misreadings,
};

const AGENT: ConfigFormat = {
  parse(text) {
    const { fields, lineOf } = readFrontmatter(text);
    return { value: fields, lineOf };
  },
  ifBroken: "goes on without it",
  misreadings,
};

export interface Setup {
  /** The top of the repository. Outside one, version 1 takes the whole disk for it. */
  readonly top: string | undefined;
  readonly userFolder: string | undefined;
  /** The folders that may hold agents and plugins. */
  readonly folders: readonly string[];
  /** Later files win. */
  readonly settings: readonly ConfigFile[];
  readonly agentFiles: readonly (ConfigFile & { readonly subagent: string })[];
}

export const xdgFolder = (session: Session, usual: string, variable: string): string | undefined =>
  below(folderInHome(session, usual, variable), "opencode");

const agentsIn = (host: Host, folder: string, scope: Scope): Setup["agentFiles"] =>
  ["agent", "agents", "mode", "modes"].flatMap((name) =>
    [...walk(host, join(folder, name), { followLinks: true })]
      .flatMap((path) => (path.endsWith(".md") ? readConfig(host, path, scope, AGENT) : []))
      .map((file) => ({ ...file, subagent: relative(join(folder, name), file.path).slice(0, -".md".length) })),
  );

export const setupOf = memoize((session: Session) =>
  memoize((generation: Generation): Setup => {
    const { host, cwd } = session;
    const top = host.repository(cwd)?.root;
    const userFolder = xdgFolder(session, ".config", "XDG_CONFIG_HOME");
    const above = generation === 1 && top ? foldersDown(top, cwd) : ancestors(cwd).toReversed();
    const nested = above.map((folder) => join(folder, ".opencode"));
    const inHome = below(host.home, ".opencode");
    const own = [...new Set(generation === 1 ? [...nested.toReversed(), inHome ?? []].flat() : nested)].filter(
      (folder) => isFolder(host, folder),
    );
    const scopeOf = (folder: string): Scope => (folder === userFolder || folder === inHome ? "user" : "project");
    const settingsIn = (folder: string | undefined, scope = scopeOf(folder ?? "")): ConfigFile[] =>
      ["opencode.json", "opencode.jsonc"].flatMap((name) => readConfig(host, below(folder, name), scope, SETTINGS));
    const named = host.env.OPENCODE_CONFIG && resolve(cwd, host.env.OPENCODE_CONFIG);
    const settings = [
      ...(generation === 1 ? readConfig(host, below(userFolder, "config.json"), "user", SETTINGS) : []),
      ...settingsIn(userFolder),
      ...readConfig(host, named || undefined, "user", SETTINGS),
      ...[...above, ...own].flatMap((folder) => settingsIn(folder)),
      ...(generation === 1 ? settingsIn(session.managedDir ?? "/etc/opencode", "managed") : []),
    ];
    const folders = [userFolder ?? [], own].flat();
    const agentFiles = folders.flatMap((folder) => agentsIn(host, folder, scopeOf(folder)));
    return { top, userFolder, folders, settings, agentFiles };
  }),
);

/** The versions that may be in use here. Version 1 refuses to start on a list of `permissions` in its settings. */
export const generationsOf = memoize((session: Session): readonly [Generation, ...Generation[]] => {
  const installed = installedGeneration(session);
  if (installed) return [installed];
  const blocks = setupOf(session)(1).settings.flatMap(blocksOf);
  return blocks.some(({ fields }) => Array.isArray(fields.permissions)) ? [2] : [1, 2];
});

export function opencodeFiles(session: Session): ConfigFile[] {
  const { settings, agentFiles } = setupOf(session)(generationsOf(session)[0]);
  return [...settings, ...agentFiles];
}
