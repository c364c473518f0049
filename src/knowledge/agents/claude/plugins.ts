import { type Host, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { basename, isInside, join, resolve } from "../../../host/paths.ts";
import { isRecord, type JsonDocument, parseJson, stringsOf, valueAt } from "../../../syntax/formats/json.ts";
import type { KeyPath, Place } from "../../../syntax/formats/place.ts";
import { fieldsOf } from "../../../syntax/formats/record.ts";
import type { Scope } from "../context.ts";
import type { Session } from "../session.ts";
import { joinHooks, type RegisteredHooks, registerHooks } from "./hooks/handlers.ts";
import { BUILT_IN_SUBAGENTS } from "./names.ts";
import { isTrusted } from "./settings/client-state.ts";
import { setting, settingValues, usesSource } from "./settings/files.ts";
import { userFolder } from "./settings/folders.ts";
import { commandsIn, type Skill, skillsIn } from "./skills.ts";
import { claudeSubagents, type Subagent, subagentNamed, subagentsIn } from "./subagents.ts";

/** A plugin that loads in a session. */
export interface Plugin {
  /** The prefix of its subagents and skills. */
  readonly name: string;
  readonly root: string;
  /** Where it lies, or the settings that enable it. */
  readonly scope: Scope;
  readonly hooks: RegisteredHooks;
  /** For a mod: the line that names the code which runs inside the client. */
  readonly modules?: Place;
}

export const MANIFEST = ".claude-plugin/plugin.json";

function readJson(host: Host, path: string): JsonDocument | undefined {
  const text = readText(host, path);
  const document = text === undefined ? undefined : parseJson(text);
  return document?.error ? undefined : document;
}

/** Any folder, read as the client would read it as a plugin. */
export function readPlugin(session: Session, root: string, scope: Scope, fallbackName = basename(root)): Plugin {
  const manifest = readJson(session.host, join(root, MANIFEST))?.value;
  const [name, named] = [valueAt(manifest, ["name"]), valueAt(manifest, ["hooks"])];
  const paths = ["hooks/hooks.json", ...(isRecord(named) ? [MANIFEST] : stringsOf([named].flat()))];
  const files = [...new Set(paths.map((path) => resolve(root, path)))].flatMap((file) => {
    const document = readJson(session.host, file);
    const placeOf = (path: KeyPath): Place => ({ file, line: document?.lineOf(path) ?? 1 });
    return document ? { value: document.value, placeOf } : [];
  });
  const registered = files.map(({ value, placeOf }) =>
    registerHooks(session, valueAt(value, ["hooks"]), {
      ...{ kind: "plugin", scope, pluginRoot: root },
      placeOf: (path) => placeOf(["hooks", ...path]),
    }),
  );
  return {
    ...{ name: typeof name === "string" ? name : fallbackName, root, scope },
    hooks: joinHooks(registered),
    modules: files.find(({ value }) => stringsOf(valueAt(value, ["modules"])).length > 0)?.placeOf(["modules"]),
  };
}

function amongSkills(session: Session, scope: Scope, folder: string | undefined): Plugin[] {
  if (folder === undefined || !usesSource(session, scope)) return [];
  return session.host
    .list(join(folder, "skills"))
    .map(({ name }) => join(folder, "skills", name))
    .filter((root) => session.host.stat(join(root, MANIFEST)))
    .map((root) => readPlugin(session, root, scope))
    .filter(({ name }) => setting(session, ["enabledPlugins", `${name}@skills-dir`])?.value !== false);
}

function installed(session: Session): Plugin[] {
  const user = userFolder(session);
  const record = user && readJson(session.host, join(user, "plugins/installed_plugins.json"))?.value;
  const ids = settingValues(session, ["enabledPlugins"]).flatMap(({ value }) => Object.keys(fieldsOf(value)));
  return [...new Set(ids)].flatMap((id) => {
    const enabled = setting(session, ["enabledPlugins", id]);
    const root = [valueAt(record, ["plugins", id])]
      .flat()
      .filter(isRecord)
      .find(({ projectPath }) => typeof projectPath !== "string" || isInside(projectPath, session.cwd))?.installPath;
    if (!enabled?.value || typeof root !== "string") return [];
    return readPlugin(session, root, enabled.file.scope, id.split("@")[0]);
  });
}

/** Those in the user's or a trusted starting folder's `skills`, and those that are installed and enabled. */
export const claudePlugins = memoize((session: Session): readonly Plugin[] => {
  const [user, project] = [userFolder(session), join(session.cwd, ".claude")];
  return [
    ...amongSkills(session, "user", user),
    ...amongSkills(session, "project", isTrusted(session) && project !== user ? project : undefined),
    ...installed(session),
  ];
});

const scopeOf = ({ scope }: Plugin): Subagent["scope"] => (scope === "local" ? "project" : scope);

/** Named `plugin:name`. A plugin's subagent cannot choose its own mode, hooks or servers. */
export const pluginSubagents = memoize((session: Session): readonly Subagent[] =>
  claudePlugins(session).flatMap((plugin) =>
    subagentsIn(session.host, join(plugin.root, "agents"), scopeOf(plugin)).flatMap((found) => {
      if ("reason" in found) return [];
      const fields = { ...found.fields, permissionMode: undefined, hooks: undefined, mcpServers: undefined };
      return { ...found, name: `${plugin.name}:${found.name}`, fields };
    }),
  ),
);

/** The name of the subagent that the client starts when asked for `typed`, which may be in another letter case. */
export function subagentNameFor(session: Session, typed: string): string {
  const files = [...claudeSubagents(session).active, ...pluginSubagents(session)];
  const names = [...files.map(({ name }) => name), ...BUILT_IN_SUBAGENTS];
  return names.includes(typed) ? typed : (names.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed);
}

export const subagentOrPluginSubagent = (session: Session, name: string): Subagent | undefined =>
  subagentNamed(session, name) ?? pluginSubagents(session).find((one) => one.name === name);

/** The file of the session's subagent. A built-in one has none. */
export const subagentAtWork = (session: Session): Subagent | undefined =>
  session.subagent === undefined
    ? undefined
    : subagentOrPluginSubagent(session, subagentNameFor(session, session.subagent));

/** Skills and commands, named `plugin:name`. */
export const pluginSkills = memoize((session: Session): readonly Skill[] =>
  claudePlugins(session).flatMap((plugin) =>
    [skillsIn, commandsIn]
      .flatMap((find) => find(session.host, plugin.root, scopeOf(plugin)))
      .flatMap((found) => ("reason" in found ? [] : { ...found, name: `${plugin.name}:${found.name}` })),
  ),
);
